"""What the admin's home shows."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Q, Sum
from django.utils import timezone

from agentia.staff.merchandising.models import Rules
from agentia.staff.merchandising.services import summary
from catalog.models.products import SCARCEST_FIRST
from orders.models import Order, Refund
from orders.services import fulfilment, withdrawals
from shop.current import get_shop

DAYS = 30
LISTED = 6


class Queue(NamedTuple):
    total: int
    first: list[Any]


def trade() -> dict[str, Any]:
    """Return the home's figures. Sales are today's paid orders, less what they have refunded."""
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    standing, unpaid = ~Q(status=Order.Status.CANCELLED), Q(status=Order.Status.PENDING)
    today = Order.objects.filter(standing, placed_at__gte=midnight).aggregate(
        sales=Sum("total", filter=~unpaid, default=0),
        paid=Count("pk", filter=~unpaid),
        unpaid=Count("pk", filter=unpaid),
    )
    is_new = Q(order__placed_at__gte=midnight)
    refunds = Refund.objects.filter(made_at__gte=midnight, payment__accepted=True).aggregate(
        refunded=Sum("amount", filter=is_new & ~Q(order__status=Order.Status.CANCELLED), default=0),
        refunded_earlier=Sum("amount", filter=~is_new, default=0),
    )
    today["sales"] -= refunds["refunded"]
    start = midnight - timedelta(days=DAYS - 1)
    recent = Order.objects.filter(standing, placed_at__gte=start).aggregate(
        orders=Count("*"),
        by_agents=Count("channel", filter=~Q(channel="page")),
        samples=Count("is_sample", filter=Q(is_sample=True)),
    )
    return {**today, **refunds, **recent, "days": DAYS}


def to_ship() -> Queue:
    waiting = fulfilment.to_ship(Order.objects.order_by("placed_at"))
    return Queue(waiting.count(), list(waiting[:LISTED]))


def to_refund() -> Queue:
    """Return the withdrawals that are owed a refund, the most urgent first."""
    waiting = withdrawals.unsettled().select_related("order")
    first = list(waiting[:LISTED])
    return Queue(waiting.count() if len(first) == LISTED else len(first), first)


def low_stock() -> Queue:
    low = summary.tracked_variants().filter(stock__lte=get_shop().low_stock)
    first = low.select_related("product").order_by(*SCARCEST_FIRST)[:LISTED]
    return Queue(summary.current(Rules.current()).totals.low_variants, list(first))
