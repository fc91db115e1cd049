"""The sales report, which the page, its CSV and the tool all show."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from agentia.staff.reports.services import journal, stock, sums
from agentia.staff.reports.services.groupings import GROUPINGS, Grouping, Name
from agentia.staff.reports.services.sums import Span, Sums
from catalog.bulk.batches import MAX_ROWS, batched

DELIVERY = Name("", "Delivery charges")


class Measure(NamedTuple):
    title: str
    of: Callable[[Sums], int]
    is_money: bool = True


MEASURES = {
    "net": Measure("Net sales", lambda own: own.net),
    "tax": Measure("Tax", lambda own: own.tax),
    "margin": Measure("Margin", lambda own: own.margin or 0),
    "units": Measure("Units", lambda own: own.units, is_money=False),
    "returned": Measure("Returns", lambda own: own.returned, is_money=False),
}


class Row(NamedTuple):
    name: Name
    sums: Sums
    sell_through: float | None


@dataclass(frozen=True)
class Report:
    first: date
    last: date
    grouping: Grouping
    measure: Measure
    totals: Sums
    #: Each row's key and sums, in order. The rows add up to the totals.
    groups: list[tuple[Any, Sums]]

    @property
    def span(self) -> Span:
        return Span.of(self.first, self.last)

    @cached_property
    def _stock(self) -> dict[Any, int]:
        """The closing stock by brand or size, or else whole. Products are read a page at a time."""
        field = self.grouping.variant_field
        return stock.at_end(self.span, "" if field == "product_id" else field)

    @property
    def sell_through(self) -> float | None:
        return self._share_of_stock(self.totals)

    def _share_of_stock(self, own: Sums) -> float | None:
        sold, left = self.totals.tracked_units, sum(self._stock.values())
        return stock.sell_through(own.tracked_units, sold=sold, left=left)

    def rows(self, start: int, stop: int) -> list[Row]:
        return self._rows(self.groups[start:stop])

    def all_rows(self) -> Iterator[Row]:
        for groups in batched(self.groups, MAX_ROWS):
            yield from self._rows(groups)

    def _rows(self, groups: Sequence[tuple[Any, Sums]]) -> list[Row]:
        keys = [key for key, _ in groups if key is not DELIVERY]
        names = dict(zip(keys, self.grouping.names(keys), strict=True))
        left, field = self._stock, self.grouping.variant_field
        if field == "product_id":
            left = stock.at_end(self.span, field, [key for key in keys if isinstance(key, int)])

        def sell_through(key: Any, own: Sums) -> float | None:
            if not field:  # a day or a country has no stock of its own
                return self._share_of_stock(own)
            units = own.tracked_units
            return stock.sell_through(units, sold=units, left=left[key]) if key in left else None

        return [Row(names.get(key, DELIVERY), own, sell_through(key, own)) for key, own in groups]


def sales_report(*, first: date, last: date, group_by: str, measure: str) -> Report:
    """Return the report on those days of the shop's time zone, both included."""
    grouping, ranked_by, span = GROUPINGS[group_by], MEASURES[measure], Span.of(first, last)
    read = journal.read(since=span.start)
    groups = list(grouping.count(read, span).items())
    if not grouping.start_of:
        groups.sort(key=lambda group: (-ranked_by.of(group[1]), str(group[0])))
    if not grouping.variant_field:
        return Report(first, last, grouping, ranked_by, sums.add(s for _, s in groups), groups)
    whole = sums.total(read, span)
    if any(delivery := whole.delivery):
        groups.append((DELIVERY, delivery))
    totals = sums.add(own for _, own in groups)
    totals = totals._replace(orders=whole.orders, gift_cards=whole.gift_cards)
    return Report(first, last, grouping, ranked_by, totals, groups)
