"""What the admin's home shows. Each figure is one query."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from catalog.models import Variant
from catalog.shelf import shop
from orders.models import Order

DAYS = 30
LISTED = 6


class Queue(NamedTuple):
    total: int
    first: list[Any]


def _queue(rows: QuerySet[Any]) -> Queue:
    return Queue(rows.count(), list(rows[:LISTED]))


def trade() -> dict[str, Any]:
    """Sales are the totals of paid orders, by the day on which they were placed."""
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    today, unpaid = Q(placed_at__gte=midnight), Q(status=Order.Status.PENDING)
    recent = Order.objects.filter(placed_at__gte=midnight - timedelta(days=DAYS - 1))
    found = recent.exclude(status=Order.Status.CANCELLED).aggregate(
        sales=Sum("total", filter=today & ~unpaid, default=0),
        paid=Count("pk", filter=today & ~unpaid),
        unpaid=Count("pk", filter=today & unpaid),
        orders=Count("pk"),
        by_agents=Count("pk", filter=~Q(channel="page")),
        samples=Count("pk", filter=Q(is_sample=True)),
    )
    return {**found, "days": DAYS}


def to_ship() -> Queue:
    return _queue(Order.objects.filter(status=Order.Status.PROCESSING).order_by("placed_at"))


def low_stock() -> Queue:
    """The scarcest first, and of those the best sellers."""
    low = Variant.objects.filter(tracked=True, stock__lte=shop().low_stock, product__published=True)
    return _queue(low.select_related("product").order_by("stock", "-sold", "pk"))
