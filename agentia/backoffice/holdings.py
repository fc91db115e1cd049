"""The tracked stock of published products, added up."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet, Sum

from agentia.backoffice.tally import Entry, Tally, among, amounts
from catalog.models import Variant
from catalog.models.products import SCARCEST_FIRST
from catalog.shelf import shop


class Holdings(NamedTuple):
    units: int
    at_cost: int
    low: int  # variants that are running out or sold out


def _held() -> QuerySet[Variant]:
    return Variant.objects.filter(tracked=True, product__published=True)


class _Stock(Tally):
    """Its basis is the shop's level of low stock."""

    def entries(self, ids: set[int] | None) -> Iterator[Entry]:
        stocked = Q(stock__gt=0)
        products = _held().filter(among(ids)).order_by().values_list("product_id")
        rows = products.annotate(
            units=Sum("stock", filter=stocked, default=0),
            at_cost=Sum(F("stock") * F("cost"), filter=stocked, default=0),
            low=Count("pk", filter=Q(stock__lte=self.basis)),
        )
        for pk, units, at_cost, low in rows.iterator():
            yield from amounts(pk, units=units, at_cost=at_cost, low=low)


_stock = _Stock()


def totals() -> Holdings:
    with _stock.current(shop().low_stock) as stock:
        return Holdings(*map(stock.total, Holdings._fields))


def running_low() -> QuerySet[Variant]:
    return _held().filter(stock__lte=shop().low_stock).order_by(*SCARCEST_FIRST)
