"""An order after its checkout: reading it, and the webhooks that follow it."""

import json

import pytest
from django.test import Client

from agentia.agents.ucp import upkeep
from agentia.webhooks.models import Delivery
from agentia.webhooks.sender import Sender
from orders.models import Order
from orders.services import cancelling, fulfilment, paying, refunds
from shop.models import WaysIn
from tests.helpers import BLOUSE, Agent
from tests.orders.conftest import boutique, stripe  # noqa: F401
from tests.orders.stripe_server import COMPLETED, deliver
from tests.ucp.platform import (
    Platform,
    digest_of,
    is_the_shops,
    place,
    shipped,
    signature_base,
    validate,
    variant,
)
from tests.webhooks.conftest import server  # noqa: F401

HOOK = "https://platform.example/orders"


def ordered(platform, *variants, typed=(), **more):
    checkout = platform.checkout(*variants, **more)
    order = Order.objects.get(number=place(Agent(), checkout["continue_url"], **dict(typed)))
    return order, platform.call("get_checkout", checkout["id"])


def queued():
    bodies = Delivery.objects.order_by("pk").values_list("body", flat=True)
    return [validate("get_order", json.loads(body)) for body in bodies]


def progress(snapshot):
    lines = snapshot["line_items"]
    return [(x["quantity"]["total"], x["quantity"]["fulfilled"], x["status"]) for x in lines]


@pytest.fixture
def committed(django_capture_on_commit_callbacks):
    def run(action, *args, **kwargs):
        with django_capture_on_commit_callbacks(execute=True):
            return action(*args, **kwargs)

    return run


def test_a_webhook_follows_each_parcel_and_refund(either, coats, committed):
    either.publish(webhook_url=HOOK)
    order, checkout = committed(ordered, either, (coats["Black", "M"], 2), coats["Black", "S"])
    first, second = order.lines.all()
    committed(paying.mark_paid, order)
    committed(fulfilment.ship, order, {first.pk: 1}, carrier="DHL", tracking_number="123")
    committed(fulfilment.ship, order, None, carrier="UPS", tracking_number="456")
    committed(fulfilment.deliver, order)
    committed(refunds.by_line, order, {second.pk: 1}, shipping=False, restock=True)

    placed, *_, in_part, whole, delivered, refunded = queued()
    assert (placed["id"], placed["checkout_id"]) == (checkout["order"]["id"], checkout["id"])
    assert placed["totals"] == checkout["totals"]
    assert progress(placed) == [(2, 0, "processing"), (1, 0, "processing")]
    assert progress(in_part) == [(2, 1, "partial"), (1, 0, "processing")]
    [parcel] = in_part["fulfillment"]["events"]
    assert parcel["line_items"] == [{"id": str(first.pk), "quantity": 1}]
    assert (parcel["carrier"], parcel["tracking_number"]) == ("DHL", "123")
    assert progress(whole) == [(2, 2, "fulfilled"), (1, 1, "fulfilled")]
    events = [event["type"] for event in delivered["fulfillment"]["events"]]
    assert events == ["shipped", "shipped", "delivered", "delivered"]
    [refund] = refunded["adjustments"]
    assert (refund["type"], refund["totals"][0]["amount"]) == ("refund", -61000)
    assert refund["line_items"] == [{"id": str(second.pk), "quantity": -1}]
    assert progress(refunded)[1] == (0, 0, "removed")
    assert either.call("get_order", placed["id"]).items() <= refunded.items()


def test_a_change_whose_process_died_is_reported_by_the_upkeep_once_while_ucp_is_on(platform, coat):
    platform.publish(webhook_url=HOOK)
    order, _ = ordered(platform, coat)
    cancelling.cancel(order)
    switched_off = WaysIn.objects.create(ucp=False)
    upkeep.run()
    assert queued() == []
    switched_off.delete()
    upkeep.run()
    upkeep.run()
    [cancelled] = queued()
    assert [each["type"] for each in cancelled["adjustments"]] == ["cancellation"]
    assert progress(cancelled) == [(0, 0, "removed")]


def test_a_webhook_is_signed_with_the_key_in_the_shops_profile(
    platform,
    coat,
    server,  # noqa: F811
    settings,
    committed,
):
    url = f"http://127.0.0.1:{server.server_port}/hook?shop=1"
    platform.publish(webhook_url=url)
    committed(ordered, platform, coat)
    Sender().run()
    assert server.seen == []  # a real shop calls no private address
    settings.DEMO = True
    committed(cancelling.cancel, Order.objects.get())
    Sender().run()

    [sent] = server.seen
    assert sent.headers["UCP-Agent"] == 'profile="http://testserver/.well-known/ucp"'
    assert sent.headers["Content-Digest"] == digest_of(sent.body)
    assert sent.headers["Webhook-Id"] == json.loads(sent.body)["event_id"]
    parameters = sent.headers["Signature-Input"].removeprefix("sig1=")
    for needed in ("@method", "@authority", "@path", "@query", "ucp-agent", "content-digest"):
        assert f'"{needed}"' in parameters
    assert is_the_shops(signature_base(parameters, "POST", url, sent.headers), sent.headers)


@pytest.mark.parametrize("typed", [{}, {"street": "9 Other Lane"}, {"email": "her@example.com"}])
def test_a_platform_learns_no_address_or_key_that_it_did_not_have(platform, coat, typed):
    _, checkout = ordered(platform, coat, typed=typed)
    order = platform.call("get_order", checkout["order"]["id"])
    [parcel] = order["fulfillment"]["expectations"]
    assert parcel["destination"].get("street_address") == (None if typed else "1 Example Street")
    opened = Client().get(order["permalink_url"], follow=True).request["PATH_INFO"]
    assert (opened == "/account/login/") == bool(typed)
    assert not any(value in str([checkout, order]) for value in typed.values())


def test_a_card_checkout_completes_once_paid_and_reopens_if_she_turns_back(
    stripe,  # noqa: F811
    profiles,
):
    platform, shopper = Platform(webhook_url=HOOK), Agent()
    new_york = {"address_country": "US", "postal_code": "10001"}
    begun = platform.checkout(variant(BLOUSE), fulfillment=shipped(new_york))

    def go_to_pay():
        number = place(shopper, "/checkout/")
        shopper.client.get(f"/account/orders/{number}/pay/")
        paying = platform.call("get_checkout", begun["id"])
        assert paying["status"] == "complete_in_progress" and "order" not in paying
        return number

    shopper.client.get(begun["continue_url"])
    go_to_pay()
    shopper.client.get(stripe.sessions["cs_0"]["cancel_url"], follow=True)
    assert platform.call("get_checkout", begun["id"]) == begun
    number = go_to_pay()
    assert queued() == []
    deliver(COMPLETED, stripe.pay("cs_1"))
    assert platform.call("get_checkout", begun["id"])["order"]["label"] == number
    assert [each["label"] for each in queued()] == [number]
