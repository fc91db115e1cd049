"""Turns what happens to orders and stock into events.

Each is written last in the transaction of its change, so it tells how that change ended.
"""

from collections.abc import Collection
from functools import partial
from typing import Any

from agentia.webhooks import endpoints, payloads
from agentia.webhooks.models import Topic
from orders.models import Order, OrderEvent, Refund, ReturnRequest, Shipment
from shop import changelog

Kind = OrderEvent.Kind

#: By the kind of a timeline's entry.
EVENTS = {
    Kind.PLACED: "order.placed",
    Kind.PAID: "order.paid",
    Kind.CHANGED: "order.updated",
    Kind.READY: "order.ready",
    Kind.DELIVERED: "order.delivered",
    Kind.CANCELLED: "order.cancelled",
    Kind.WITHDRAWAL: "order.withdrawn",
    Kind.TRACKING: "shipment.updated",
    Kind.REFUNDED: "refund.created",
    Kind.PAYOUT: "refund.updated",
}
#: A change of more variants than this is announced, and not listed.
MAX_LISTED = 250


def on_timeline(event: OrderEvent, subject: Any, **kwargs: Any) -> None:
    if event.kind == Kind.PAYOUT and not isinstance(subject, Refund):
        return  # money that the order could not take: its refund is an event
    topics = (Topic.ORDERS, Topic.SHIPMENTS, Topic.REFUNDS)
    if event.kind in EVENTS and any(map(endpoints.is_wanted, topics)):
        changelog.before_logging(_publish_entries, [event.pk])


def on_order(instance: Order, update_fields: Collection[str] | None, **kwargs: Any) -> None:
    """A last parcel makes an order shipped, and so does the refund of what was left to send."""
    is_shipped = "status" in (update_fields or ()) and instance.status == Order.Status.SHIPPED
    if is_shipped and endpoints.is_wanted(Topic.ORDERS):
        changelog.before_logging(_publish_shipped, [instance.pk])


def on_parcel(
    instance: Shipment, created: bool, update_fields: Collection[str] | None, **kwargs: Any
) -> None:
    is_news = created or "delivered_at" in (update_fields or ())
    if is_news and endpoints.is_wanted(Topic.SHIPMENTS):
        step = _publish_new_parcels if created else _publish_arrived_parcels
        changelog.before_logging(step, [instance.pk])


def on_return(instance: ReturnRequest, created: bool, **kwargs: Any) -> None:
    if endpoints.is_wanted(Topic.RETURNS):
        step = _publish_new_returns if created else _publish_changed_returns
        changelog.before_logging(step, [instance.pk])


def on_stock(variant_ids: Collection[int], **kwargs: Any) -> None:
    if variant_ids and endpoints.is_wanted(Topic.STOCK):
        changelog.before_logging(_publish_stock, variant_ids)


def _publish_entries(ids: set[int]) -> None:
    entries = OrderEvent.objects.filter(pk__in=ids, kind__in=EVENTS).order_by("pk")
    for entry in entries.select_related("order__adds_to").prefetch_related("order__lines"):
        event, order = EVENTS[Kind(entry.kind)], entry.order
        if event.startswith(Topic.ORDERS):
            _publish(event, order)
        elif event.startswith(Topic.REFUNDS):
            for refund in Refund.objects.filter(pk=entry.subject_id or 0):
                _publish(event, order, refund=payloads.refund(refund, order.currency))
        elif parcel := Shipment.objects.filter(pk=entry.subject_id or 0).first():
            _publish(event, order, shipment=payloads.shipment(parcel))


def _publish_shipped(ids: set[int]) -> None:
    for order in Order.objects.filter(pk__in=ids, status__in=Order.SENT).order_by("pk"):
        _publish("order.shipped", order)


def _publish_parcels(event: str, ids: set[int]) -> None:
    rows = Shipment.objects.filter(pk__in=ids).order_by("pk")
    for parcel in rows.select_related("order").prefetch_related("lines", "order__lines"):
        _publish(event, parcel.order, shipment=payloads.shipment(parcel))


def _publish_returns(event: str, ids: set[int]) -> None:
    rows = ReturnRequest.objects.filter(pk__in=ids).order_by("pk")
    for asked in rows.select_related("line__order").prefetch_related("line__order__lines"):
        _publish(event, asked.line.order, **{"return": payloads.return_request(asked)})


_publish_new_parcels = partial(_publish_parcels, "shipment.created")
_publish_arrived_parcels = partial(_publish_parcels, "shipment.delivered")
_publish_new_returns = partial(_publish_returns, "return.created")
_publish_changed_returns = partial(_publish_returns, "return.updated")


def _publish(event: str, order: Order, **more: payloads.Json) -> None:
    def describe(client_details: bool) -> payloads.Json:
        return {**more, "order": payloads.order(order, client_details=client_details)}

    endpoints.publish(event, describe, subject=order.number, email=order.email)


def _publish_stock(ids: set[int]) -> None:
    if len(ids) > MAX_LISTED:
        endpoints.publish("stock.bulk_changed", lambda details: {"variantCount": len(ids)})
    elif variants := payloads.stock(ids):
        subject = variants[0]["productId"] if len(ids) == 1 else f"{len(ids)} variants"
        endpoints.publish("stock.changed", lambda details: {"variants": variants}, subject=subject)
