"""What to order again, size by size, so that the stock covers the coming weeks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from agentia.staff.reports.services import journal, sums
from agentia.staff.reports.services.sums import DAY, Span
from catalog import normalize
from catalog.bulk.batches import MAX_ROWS, batched
from catalog.models import Variant

WEEK = 7 * DAY


class Need(NamedTuple):
    """One variant that will run short."""

    variant_id: int
    sold: int
    stock: int
    quantity: int


class Size(NamedTuple):
    variant: Variant
    sold: int
    stock: int
    weeks_of_cover: int
    quantity: int

    @property
    def cost(self) -> int | None:
        return None if self.variant.cost is None else self.variant.cost * self.quantity


@dataclass(frozen=True)
class Advice:
    weeks: int
    cover_weeks: int
    #: The needs of each product, with the largest sales at stake first.
    needs: list[list[Need]]

    @property
    def units(self) -> int:
        return sum(need.quantity for own in self.needs for need in own)

    def pieces(self, start: int, stop: int) -> list[list[Size]]:
        """Return some of the products, each as its sizes in their usual order."""
        return self._pieces(self.needs[start:stop])

    def all_pieces(self) -> Iterator[list[Size]]:
        for needs in batched(self.needs, MAX_ROWS):
            yield from self._pieces(needs)

    def _pieces(self, needs: Sequence[list[Need]]) -> list[list[Size]]:
        ids = [need.variant_id for own in needs for need in own]
        variants = Variant.objects.select_related("product__brand").in_bulk(ids)
        pieces = [
            [
                Size(variants[pk], sold, stock, weeks_of_cover(stock, sold, self.weeks), quantity)
                for pk, sold, stock, quantity in own
                if pk in variants
            ]
            for own in needs
        ]
        return [sorted(sizes, key=_in_order) for sizes in pieces if sizes]


def _in_order(size: Size) -> tuple[object, ...]:
    return size.variant.color, normalize.size_order(size.variant.size), size.variant.pk


def weeks_of_cover(stock: int, sold: int, weeks: int) -> int:
    """Return how long the stock lasts, if as many go on selling in as many weeks."""
    return round(max(stock, 0) * weeks / sold)


def advise(*, weeks: int, cover_weeks: int, brand: str = "") -> Advice:
    """Return the published, tracked sizes that sell out within `cover_weeks` at their pace."""
    span = Span.last_days(7 * weeks)
    sold = sums.units_sold(journal.read(since=span.start), span)
    on_sale = Variant.objects.filter(tracked=True, product__published=True).order_by()
    if brand:
        on_sale = on_sale.filter(product__brand__name=brand)
    needs: dict[int, list[Need]] = defaultdict(list)
    at_stake: Counter[int] = Counter()
    for ids in batched(sorted(sold), 10 * MAX_ROWS):
        rows = on_sale.filter(pk__in=ids).values_list(
            "pk", "product", "stock", "backorder", "price"
        )
        for pk, product, stock, backorder, price in rows:
            units, last_sale = sold[pk]
            seconds = weeks * WEEK
            if stock <= 0 and not backorder:  # it could not sell after that
                seconds = min(max(last_sale - span.start, seconds // 2), seconds)
            if (quantity := ceil(units * cover_weeks * WEEK / seconds) - stock) > 0:
                needs[product].append(Need(pk, units, stock, quantity))
                at_stake[product] += quantity * price
    ranked = sorted(needs, key=lambda product: (-at_stake[product], product))
    return Advice(weeks, cover_weeks, [needs[product] for product in ranked])
