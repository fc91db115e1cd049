from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from standardwebhooks import Webhook, WebhookVerificationError

from agentia.operations.queue import drain
from agentia.webhooks import endpoints, queue
from agentia.webhooks.models import Delivery, Endpoint
from agentia.webhooks.sender import Sender
from shop.models import Shop


def publish(number=1):
    endpoints.publish("order.paid", lambda details: {"number": number, "name": "Zoë"})


def send_now():
    Delivery.objects.filter(status="pending").update(due_at=timezone.now())
    Sender().run()


def sign(url, body, event_id, at):
    return {"Signature": f"{event_id} {len(body)}"}


def test_the_library_verifies_each_message_and_they_keep_their_order(endpoint, server):
    for number in range(3):
        publish(number)
    with transaction.atomic():
        publish(99)
        transaction.set_rollback(True)
    Sender().run()
    events = [Webhook(endpoint.secrets[0]).verify(m.body, m.headers) for m in server.seen]
    assert [event["data"] for event in events] == [{"number": n, "name": "Zoë"} for n in range(3)]
    assert set(Delivery.objects.values_list("status", "answer")) == {("sent", "204")}


@pytest.mark.parametrize("news", ["endpoint", "agent"])
def test_the_sender_rests_until_there_is_something_to_send(
    db, server, django_assert_num_queries, django_capture_on_commit_callbacks, news
):
    sender = Sender()
    sender.poll()
    with django_assert_num_queries(0):
        sender.poll()
    with django_capture_on_commit_callbacks(execute=True):
        if news == "endpoint":
            endpoints.send_test(Endpoint.objects.create(name="Till", url=server.url))
        else:
            queue.enqueue(url=server.url, body=b"{}", event_id="1", event="order", signer=sign)
    drain()
    sender.poll()
    assert Delivery.objects.get().attempts == 1


def test_a_replaced_secret_signs_too_for_a_day(endpoint, server):
    (old,) = endpoint.secrets
    endpoints.rotate_secret(endpoint)
    for age in (23, 25):
        Endpoint.objects.update(rotated_at=timezone.now() - timedelta(hours=age))
        publish()
        Sender().run()
    (new,), (during, after) = Endpoint.objects.get().secrets, server.seen
    for secret, message in ((old, during), (new, during), (new, after)):
        assert Webhook(secret).verify(message.body, message.headers)
    with pytest.raises(WebhookVerificationError):
        Webhook(old).verify(after.body, after.headers)


def test_tries_back_off_under_one_id_and_the_owner_is_told_once(endpoint, server, mailoutbox):
    Shop.objects.update_or_create(defaults={"email": "shop@example.com"})
    server.status = 500
    publish()
    for wait in queue.RETRY_WAITS:
        send_now()
        delivery = Delivery.objects.get()
        assert delivery.due_at - delivery.tried_at >= timedelta(seconds=wait)
        Endpoint.objects.update(failing_since=timezone.now() - timedelta(hours=2))
    send_now()
    assert Delivery.objects.get().status == "failed"
    assert len(server.seen) == 11
    assert len({message.headers["webhook-id"] for message in server.seen}) == 1
    drain()
    assert [mail.subject for mail in mailoutbox] == ["Webhooks to Till are failing"]

    server.status = 200
    queue.resend(Delivery.objects.all())
    Sender().run()
    assert (Delivery.objects.get().status, Endpoint.objects.get().failing_since) == ("sent", None)


def test_an_endpoint_may_ask_for_a_pause_or_say_that_it_is_gone(endpoint, server):
    server.status, server.extra_headers = 429, {"Retry-After": "7200"}
    publish()
    Sender().run()
    assert Delivery.objects.get().due_at > timezone.now() + timedelta(hours=1)
    server.status = 410
    send_now()
    publish()
    assert (Delivery.objects.get().status, Endpoint.objects.get().active) == ("failed", False)


def test_a_private_host_is_not_called_once_it_is_no_longer_allowed(endpoint, server, settings):
    settings.PRIVATE_HOSTS = []
    Endpoint.objects.update(url=endpoint.url.replace("http:", "https:"))
    publish()
    Sender().run()
    assert server.seen == []
    assert Delivery.objects.values_list("status", "answer").get() == (
        "failed",
        "The address is not public.",
    )


def test_an_endpoint_that_hangs_holds_up_no_other(endpoint, server):
    Endpoint.objects.create(name="A slow one", url=f"{server.url}/slow", topics=["order"])
    for number in range(3):
        publish(number)
    sender = Sender()
    sender.run(lambda: endpoint.deliveries.filter(status="sent").count() == 3)
    assert [message.path for message in server.seen] == ["/hook"] * 3
    server.released.set()
    sender.run()
    assert len(server.seen) == 6


def test_two_nodes_take_a_message_once_and_a_dead_node_gives_it_up(endpoint, server):
    publish()
    (mine,), (theirs,) = queue.due(), queue.due()
    assert queue.claim(mine) and not queue.claim(theirs)
    Sender().run()
    assert server.seen == []
    send_now()  # the lease has run out
    assert len(server.seen) == 1


def test_an_agents_address_has_its_own_signer_and_none_of_the_owners_allowances(db, server):
    for host in ("localhost", "till.example"):
        url = f"http://{host}:{server.server_port}/{host}"
        queue.enqueue(url=url, body=b"{}", event_id="e1", event="order", signer=sign)
    Sender().run()
    assert [(m.path, m.headers["Signature"]) for m in server.seen] == [("/localhost", "e1 2")]

    Delivery.objects.update(created_at=timezone.now() - timedelta(days=15))
    queue.prune()
    assert not Delivery.objects.exists()
