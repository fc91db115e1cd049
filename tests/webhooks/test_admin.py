import pytest
from django.contrib.auth import get_user_model
from django.contrib.auth.models import Permission
from standardwebhooks import Webhook

from agentia.webhooks.models import Delivery, Endpoint
from agentia.webhooks.sender import Sender
from tests.helpers import Agent

ENDPOINTS, DELIVERIES = "/admin/webhooks/endpoint/", "/admin/webhooks/delivery/"
FORM = {"name": "Till", "topics": ["order", "stock"], "active": "on"}


@pytest.fixture
def owner(db):
    get_user_model().objects.create_superuser("owner@example.com", None, name="Sample Owner")
    return Agent().sign_in("owner@example.com").client


def test_she_adds_an_endpoint_tests_it_and_sends_a_message_again(owner, server):
    form = FORM | {"url": f"{server.url}/hook"}
    page = owner.post(f"{ENDPOINTS}add/", form | {"_save": "Save"}, follow=True)
    endpoint = Endpoint.objects.get()
    assert endpoint.secrets[0] in page.text
    server.status = 500
    owner.post(page.request["PATH_INFO"], form | {"_test": "Send"})
    Sender().run()
    assert "Failing for" in owner.get(ENDPOINTS).text

    server.status, delivery = 200, Delivery.objects.get()
    assert "Send again" in owner.get(f"{DELIVERIES}{delivery.pk}/change/").text
    owner.post(DELIVERIES, {"action": "resend", "_selected_action": [delivery.pk]})
    Sender().run()
    failed, arrived = server.seen
    assert failed.headers["webhook-id"] == arrived.headers["webhook-id"]
    assert Webhook(endpoint.secrets[0]).verify(arrived.body, arrived.headers)["type"] == "test"
    assert "Delivered" in owner.get(f"{DELIVERIES}?q={delivery.event_id}").text

    owner.post(page.request["PATH_INFO"], form | {"_rotate": "Replace"})
    assert Endpoint.objects.get().secrets[1:] == endpoint.secrets
    owner.post(f"{ENDPOINTS}{endpoint.pk}/delete/", {"post": "yes"})
    assert not Delivery.objects.exists()


@pytest.mark.parametrize(
    ("url", "problem"),
    [
        ("https://inner.example/hook", "not public"),
        ("http://inner.example/hook", "does not start with https"),
        ("https://me:secret@till.example/", "Leave out the name"),
        ("warehouse", "does not start with https"),
    ],
)
def test_an_address_that_would_never_be_called_is_refused(owner, server, url, problem):
    assert problem in owner.post(f"{ENDPOINTS}add/", FORM | {"url": url}).text
    assert not Endpoint.objects.exists()


def test_who_may_only_look_sees_no_secret_and_sends_nothing(endpoint):
    clerk = get_user_model().objects.create_user("clerk@example.com", None, is_staff=True)
    names = ["view_endpoint", "view_delivery"]
    clerk.user_permissions.set(Permission.objects.filter(codename__in=names))
    client = Agent().sign_in(clerk.email).client
    assert "whsec_" not in client.get(f"{ENDPOINTS}{endpoint.pk}/change/").text
    failed = Delivery.objects.create(endpoint=endpoint, body="{}", status="failed")
    client.post(DELIVERIES, {"action": "resend", "_selected_action": [failed.pk]})
    assert Delivery.objects.get().status == "failed"
