"""What sold in the desk's window of weeks, and the band that this puts a piece in."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import F, IntegerField, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone
from pyroaring import BitMap

from agentia.backoffice.tally import MOST_IDS, Entry, Tally, among, amounts
from agentia.merchandising.models import Rules
from catalog.models import Product
from orders.models import Order, OrderLine

BANDS = SLOW, STEADY, STRONG = ("slow", "steady", "strong")
DELETED = 0  # stands for every product that is gone. Their sales still count in the totals


class Takings(NamedTuple):
    units: int
    revenue: int


def band_of(sold: int, rules: Rules) -> str:
    return STRONG if sold >= rules.strong_from else SLOW if sold <= rules.slow_up_to else STEADY


def band_rule(rules: Rules) -> str:
    return (
        f"Units sold in the last {rules.weeks} weeks, cancelled orders apart: slow up to "
        f"{rules.slow_up_to}, strong from {rules.strong_from}, steady between."
    )


def _start(rules: Rules) -> datetime:
    return timezone.now() - timedelta(weeks=rules.weeks)


def _products(lines: QuerySet[OrderLine]) -> QuerySet[Any, Any]:
    # Grouping by the bare column would lead SQLite through every line ever sold.
    return lines.order_by().values_list(Coalesce("product", DELETED, output_field=IntegerField()))


def _by_product(lines: QuerySet[OrderLine], start: datetime) -> Iterator[tuple[int, int, int]]:
    """Each product's id, units and revenue."""
    counted = lines.filter(order__placed_at__gte=start).exclude(
        order__status=Order.Status.CANCELLED
    )
    net = F("unit_price") * F("quantity") - F("discount")
    return _products(counted).annotate(units=Sum("quantity"), net=Sum(net)).iterator()


class _Sales(Tally):
    """Its basis is the start of the window."""

    def entries(self, ids: set[int] | None) -> Iterator[Entry]:
        parts = [OrderLine.objects.filter(among(ids))]
        if ids and DELETED in ids:
            parts.append(OrderLine.objects.filter(product=None))
        for lines in parts:
            for pk, units, revenue in _by_product(lines, self.basis):
                yield pk, "units", units
                yield from amounts(pk, revenue=revenue)

    def outdated(self, logged: set[int], basis: datetime) -> set[int] | None:
        """The clock, or a new number of weeks, also moves orders across the window's start."""
        crossed = OrderLine.objects.filter(order__placed_at__range=sorted([self.basis, basis]))
        stale = logged | {pk for (pk,) in _products(crossed).distinct()[: MOST_IDS + 1]}
        if len(stale) > MOST_IDS:
            return None
        if stale and Product.objects.filter(pk__in=stale).count() < len(stale):
            stale.add(DELETED)
        return stale


_sales = _Sales()


def units(ids: Iterable[int], rules: Rules) -> dict[int, int]:
    """For those of a few products that sold any. A commit relies on it, so it asks the database."""
    lines = OrderLine.objects.filter(product__in=ids)
    return {pk: sold for pk, sold, _ in _by_product(lines, _start(rules))}


def ranked(ids: BitMap, rules: Rules) -> dict[int, BitMap]:
    """The products by the units that each sold, fewest first."""
    with _sales.current(_start(rules)) as sales:
        groups = {
            sold: ids & products for sold, products in sorted(sales.postings["units"].items())
        }
    return {0: ids - BitMap.union(BitMap(), BitMap(), *groups.values())} | groups


def takings(rules: Rules) -> Takings:
    with _sales.current(_start(rules)) as sales:
        return Takings(*map(sales.total, Takings._fields))
