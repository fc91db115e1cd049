"""What the admin's home shows."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, F, Q
from django.utils import timezone

from agentia.staff.merchandising.models import Rules
from agentia.staff.merchandising.services import summary
from catalog.models.products import SCARCEST_FIRST
from orders.models import Order, Refund, RefundTax
from orders.models.orders import in_shop_currency
from orders.services import fulfilment, withdrawals
from orders.services.reconciliation import sum_of
from shop.current import get_shop

DAYS = 30
LISTED = 6


class Queue(NamedTuple):
    total: int
    first: list[Any]


def trade() -> dict[str, Any]:
    """Return the home's figures. Sales are today's paid orders less their refunds, converted."""
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    standing = ~Q(status=Order.Status.CANCELLED)
    today = dict.fromkeys(("sales", "paid", "unpaid"), 0)
    placed = Order.objects.filter(standing, placed_at__gte=midnight).order_by()
    placed = placed.annotate(sales=F("total") - F("gift_cards_sold"))  # a card counts when spent
    alike = placed.values_list("status", "sales", "currency", "exchange_rate").annotate(Count("pk"))
    for status, total, currency, rate, count in alike:
        if status == Order.Status.PENDING:
            today["unpaid"] += count
        else:
            today["paid"] += count
            today["sales"] += count * in_shop_currency(total, currency, rate)
    refunds = _refunds_since(midnight)
    today["sales"] -= refunds["refunded"]
    start = midnight - timedelta(days=DAYS - 1)
    recent = Order.objects.filter(standing, placed_at__gte=start).aggregate(
        orders=Count("*"),
        by_agents=Count("channel", filter=~Q(channel="page")),
        samples=Count("is_sample", filter=Q(is_sample=True)),
    )
    return {**today, **refunds, **recent, "days": DAYS}


def _refunds_since(start: datetime) -> dict[str, int]:
    """Return what has been refunded of the standing orders placed since then, and of older ones."""
    found = {"refunded": 0, "refunded_earlier": 0}
    of_cards = sum_of(RefundTax.objects.filter(order_tax__gift_cards=True), "refund", "base")
    made = Refund.objects.filter(made_at__gte=start, payment__accepted=True)
    rows = made.annotate(sales=F("amount") - of_cards).values_list(
        "order__placed_at", "order__status", "sales", "order__currency", "order__exchange_rate"
    )
    for placed_at, status, amount, currency, rate in rows:
        if placed_at < start:
            found["refunded_earlier"] += in_shop_currency(amount, currency, rate)
        elif status != Order.Status.CANCELLED:
            found["refunded"] += in_shop_currency(amount, currency, rate)
    return found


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
