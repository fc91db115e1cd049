"""The orders, lines, parcels and returns that a tool's arguments name."""

from datetime import date

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from orders.documents.ledger import Period
from orders.models import Order, ReturnRequest, Shipment
from orders.services import fulfilment, shipments, status, summaries, waiting
from webmcp.errors import Refusal


def get_order(number: str) -> Order:
    if order := Order.objects.filter(number=number.upper().lstrip("#")).first():
        return order
    advice = "Call list_orders for its orderId."
    raise Refusal("ORDER_NOT_FOUND", "There is no such order.", field="order_id", advice=advice)


def get_parcel(order: Order, parcel_id: int) -> Shipment:
    if parcel := shipments.holding(status.with_additions(order)).filter(pk=parcel_id).first():
        return parcel
    advice = "Call get_order with part parcels."
    raise Refusal(
        "INVALID_INPUT", "The order has no such parcel.", field="parcel_id", advice=advice
    )


def get_return(order: Order, return_id: int) -> ReturnRequest:
    own = ReturnRequest.objects.filter(line__order__in=status.with_additions(order))
    if asked := own.select_related("line__order").filter(pk=return_id).first():
        return asked
    advice = "Call get_order: a line lists its returns."
    raise Refusal(
        "INVALID_INPUT", "The order has no such return.", field="return_id", advice=advice
    )


def matching(
    request: HttpRequest, *, state: str, first: date | None, last: date | None, query: str
) -> QuerySet[Order]:
    """Return the orders that the admin's list would. Work that waits comes oldest first."""
    days = Period(
        first, last and min(last, date.max.replace(year=9998)), timezone.get_current_timezone()
    )
    orders = Order.objects.filter(days.covers("placed_at"))
    if query:
        search = admin.site.get_model_admin(Order).get_search_results
        orders = orders.filter(pk__in=search(request, Order.objects.all(), query)[0].values("pk"))
    queues = {
        "TO_SHIP": fulfilment.to_ship,
        "TO_COLLECT": waiting.to_collect,
        "DISPUTED": summaries.disputed,
    }
    if state in queues:
        return queues[state](orders).order_by("placed_at", "pk")
    if state == "REFUNDED":
        return orders.filter(status__in=summaries.PAID).exclude(summaries.not_refunded())
    return orders.filter(status=state) if state else orders
