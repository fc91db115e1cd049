"""What sold in the desk's window of weeks, and the band that this puts a piece in."""

from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, F, IntegerField, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from agentia.staff.merchandising.models import Rules
from catalog.models import Product
from orders.models import OrderLine, Refund, RefundLine
from orders.models.orders import in_shop_currency
from orders.services.refunds import PAID

BANDS = SLOW, STEADY, STRONG = ("slow", "steady", "strong")
DELETED = 0  # stands for every product that is gone. Their sales still count in the totals

# Grouping by the bare column would lead SQLite through every line ever sold.
_PRODUCT = Coalesce("product", DELETED, output_field=IntegerField())
_EXCHANGE = ("order__currency", "order__exchange_rate")
_CHARGED = F("unit_price") * F("quantity") - F("discount")
_KEPT_UNITS = F("quantity") - F("refunded")
_KEPT_REVENUE = _CHARGED - _CHARGED * F("refunded") / F("quantity")


def band_of(sold: int, rules: Rules) -> str:
    return STRONG if sold >= rules.strong_from else SLOW if sold <= rules.slow_up_to else STEADY


def band_rule(rules: Rules) -> str:
    return (
        f"Units paid for in orders of the last {rules.weeks} weeks, less refunds: slow up to "
        f"{rules.slow_up_to}, strong from {rules.strong_from}, steady between."
    )


def window_start(rules: Rules) -> datetime:
    return timezone.now() - timedelta(weeks=rules.weeks)


def products_of(order_id: int) -> list[int]:
    return list(OrderLine.objects.filter(order=order_id).values_list(_PRODUCT, flat=True))


def products_ordered_between(one: datetime, other: datetime) -> QuerySet[Any, int]:
    lines = OrderLine.objects.filter(order__placed_at__range=sorted([one, other]))
    return lines.order_by().values_list(_PRODUCT, flat=True).distinct()


def by_product(ids: Collection[int] | None, start: datetime) -> dict[int, tuple[int, int]]:
    """Return the units and revenue of those products, or of all, in paid orders less refunds.

    Revenue is in the shop's currency, at each order's rate. A gift card counts when it is spent.
    """
    paid = OrderLine.objects.filter(order__placed_at__gte=start, order__status__in=PAID).order_by()
    paid = paid.exclude(product__in=Product.objects.filter(gift_card=True).values("pk"))
    parts = [paid if ids is None else paid.filter(product__in=ids)]
    if ids and DELETED in ids:
        parts.append(paid.filter(product=None))
    found: dict[int, tuple[int, int]] = {}
    for lines in parts:
        alike = lines.values_list(_PRODUCT, *_EXCHANGE)
        sums = alike.annotate(units=Sum(_KEPT_UNITS), net=Sum(_KEPT_REVENUE))
        for pk, currency, rate, units, revenue in sums.iterator():
            sold, taken = found.get(pk, (0, 0))
            found[pk] = sold + units, taken + in_shop_currency(int(revenue), currency, rate)
        for pk, units, revenue in _refunded_by_amount(lines):
            if pk in found:  # unless its order was paid between the two queries
                found[pk] = found[pk][0] - units, found[pk][1] - revenue
    return found


def _refunded_by_amount(lines: QuerySet[OrderLine]) -> Iterator[tuple[int, int, int]]:
    """Yield each line's product, and the units and revenue that it loses to refunds of no line.

    A gesture, or a refund in Stripe's dashboard, falls on what is left of its order in proportion.
    Units go only when all of the money has gone.
    """
    refunds = Refund.objects.filter(payment__accepted=True).order_by()
    itemised = Exists(RefundLine.objects.filter(refund=OuterRef("pk")))
    by_amount = Q(gesture=True) | Q(~itemised, shipping=0)
    affected = lines.filter(Exists(refunds.filter(by_amount, order=OuterRef("order"))))
    columns = (_PRODUCT, _KEPT_UNITS, _KEPT_REVENUE, "order", "order__total", *_EXCHANGE)
    rows = list(affected.values_list(*columns))
    if not rows:
        return
    theirs = refunds.filter(order__in={row[3] for row in rows})
    whole, loose = (
        dict(found.values_list("order").annotate(Sum("amount")))
        for found in (theirs, theirs.filter(by_amount))
    )
    for pk, units, charged, order, total, *exchange in rows:
        revenue = in_shop_currency(int(charged), *exchange)
        if whole[order] >= total:
            yield pk, units, revenue
        else:
            yield pk, 0, revenue * loose[order] // (total - whole[order] + loose[order])
