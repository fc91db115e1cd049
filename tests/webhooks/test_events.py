import json

import pytest
from django.contrib.auth import get_user_model
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agentia.accounts.services import personal_data
from agentia.webhooks.models import Delivery, Endpoint
from catalog import bulk
from catalog.models import Variant
from orders.models import Order
from orders.services import fulfilment, returns, withdrawals
from tests.helpers import BLOUSE, Agent
from tests.orders.counter import blouse, buy, refund, set_stock


def heard(endpoint):
    """Return the events queued for the endpoint since the last look."""
    events = [json.loads(each.body) for each in endpoint.deliveries.order_by("pk")]
    endpoint.deliveries.all().delete()
    return events


def types(events):
    return [event["type"] for event in events]


def test_an_orders_life_is_told_as_each_step_ended(staff, endpoint):
    warehouse = Endpoint.objects.create(
        name="Warehouse", url=endpoint.url, topics=["order"], client_details=True
    )
    set_stock(S=5, M=5)
    heard(endpoint)
    order = buy(Agent(), "SM")
    events = {event["type"]: event["data"] for event in heard(endpoint)}
    assert set(events) == {"order.placed", "order.paid", "stock.changed"}
    assert [(v["productId"], v["stock"]) for v in events["stock.changed"]["variants"]] == [
        (BLOUSE, 4)
    ] * 2
    paid = events["order.paid"]["order"]
    assert (paid["orderId"], paid["status"], paid["total"]) == (
        order.number,
        "PROCESSING",
        "399.60",
    )
    assert "Sample Shopper" not in str(events) and "guest@" not in str(events)
    told = heard(warehouse)
    assert types(told) == ["order.placed", "order.paid"]
    assert told[1]["data"]["order"]["client"]["street"] == "1 Example Street"

    small, _ = order.lines.all()
    fulfilment.ship(order, {small.pk: 1}, carrier="DHL", tracking_number="T1")
    fulfilment.deliver(order)
    fulfilment.ship(order)
    events = heard(endpoint)
    assert types(events) == [
        "shipment.created",
        "shipment.delivered",
        "shipment.created",
        "order.shipped",
    ]
    first = events[0]["data"]
    assert first["shipment"]["lines"] == [
        {"lineId": str(small.pk), "sku": small.sku, "quantity": 1}
    ]
    assert [line["toShip"] for line in first["order"]["lines"]] == [0, 1]

    refund(staff, order, **{f"line{small.pk}": 1})
    (made,) = (event["data"] for event in heard(endpoint) if event["type"] == "refund.created")
    assert made["refund"]["amount"] == "199.80"
    assert made["order"]["lines"][0]["refunded"] == 1


def test_an_order_is_told_as_shipped_when_its_rest_is_refunded(staff, endpoint):
    order = buy(Agent(), "SM")
    small, medium = order.lines.all()
    fulfilment.ship(order, {small.pk: 1})
    assert "order.shipped" not in types(heard(endpoint))
    refund(staff, order, **{f"line{medium.pk}": 1})
    assert types(heard(endpoint)).count("order.shipped") == 1


def test_delivery_and_returns_are_told_however_they_came_about(agent, endpoint):
    order = buy(agent, "SM")
    small, medium = order.lines.all()
    fulfilment.ship(order, {small.pk: 1})
    fulfilment.ship(order)
    heard(endpoint)
    fulfilment.deliver(order)
    assert types(heard(endpoint)) == ["shipment.delivered"] * 2 + ["order.delivered"]

    Endpoint.objects.filter(pk=endpoint.pk).update(topics=["order", "return"])
    asked = returns.request(small, reason="Too small")
    returns.receive(asked, restock=True)
    returns.refund(asked)
    Order.objects.filter(pk=order.pk).update(country="FR")  # where the right applies
    withdrawals.withdraw(order, {medium.pk: 1}, name="Sample Shopper")
    events = heard(endpoint)
    keys = ("lineId", "status", "isWithdrawal")
    told = [(e["type"], *map(e["data"].get("return", {}).get, keys)) for e in events]
    assert told == [
        ("return.created", str(small.pk), "REQUESTED", False),
        ("return.updated", str(small.pk), "RECEIVED", False),
        ("return.updated", str(small.pk), "REFUNDED", False),
        ("order.withdrawn", None, None, None),
        ("return.created", str(medium.pk), "REQUESTED", True),
    ]
    assert "Too small" not in str(events)


def test_a_shop_without_endpoints_asks_nothing_about_them(agent):
    order = buy(agent, "M")
    with CaptureQueriesContext(connection) as queries:
        fulfilment.ship(order)
        fulfilment.deliver(Order.objects.get(pk=order.pk))
        set_stock(M=3)
    assert sum("webhooks_" in query["sql"] for query in queries) <= 1  # once in a process


@pytest.mark.parametrize("is_large", [False, True])
def test_a_bulk_job_is_one_message(demo, endpoint, monkeypatch, is_large):
    monkeypatch.setattr("agentia.webhooks.events.MAX_LISTED", 3 if is_large else 250)
    with bulk.Job("Restock") as job:
        for variant in Variant.objects.filter(product=blouse("M").product):
            job.set(variant, stock=40)
    (event,) = heard(endpoint)
    if is_large:
        assert (event["type"], event["data"]) == ("stock.bulk_changed", {"variantCount": 5})
    else:
        assert [variant["stock"] for variant in event["data"]["variants"]] == [40] * 5


def test_messages_with_her_details_are_in_her_download_and_go_with_her(member, endpoint):
    Endpoint.objects.update(client_details=True)
    buy(member, email="demo@example.com")
    user = get_user_model().objects.get(email="demo@example.com")
    shared = personal_data.export(user=user)["shared_with_other_systems"]
    assert [(each["to"], each["event"]) for each in shared] == [
        ("Till", "order.paid"),
        ("Till", "order.placed"),
    ]
    Delivery.objects.update(status="sent")
    personal_data.erase(user=user)
    assert types(heard(endpoint)) == ["stock.changed"]
