"""Adding up the journal. The reports, the admin's home and the desk all do it here."""

from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from django.db.models import BigIntegerField, Case, F, Max, Q, Sum, Value, When
from django.utils import timezone

from agentia.staff.reports.models import MEASURES, Entry, EntryLine
from agentia.staff.reports.services.journal import Journal

DAY = 24 * 3600
EPOCH = date(1970, 1, 1)
DELETED = 0  # stands for the id of a product that is gone


class Sums(NamedTuple):
    """Sums of the journal's columns. Lines have only the first ones, their `MEASURES`."""

    net: int = 0
    tax: int = 0
    refunds: int = 0
    units: int = 0
    tracked_units: int = 0
    returned: int = 0
    cost: int = 0
    uncosted: int = 0
    orders: int = 0
    delivery_net: int = 0
    delivery_tax: int = 0
    delivery_refunds: int = 0
    gift_cards: int = 0

    @property
    def total(self) -> int:
        """What was taken less what went back, with tax."""
        return self.net + self.tax

    @property
    def sales(self) -> int:
        """What was taken, with tax."""
        return self.total + self.refunds

    @property
    def goods(self) -> int:
        return self.net - self.delivery_net

    @property
    def delivery(self) -> "Sums":
        """The part that was charged for delivery."""
        charges = {name: getattr(self, f"delivery_{name}") for name in ("net", "tax", "refunds")}
        return Sums(**charges, **{f"delivery_{name}": value for name, value in charges.items()})

    @property
    def margin(self) -> int | None:
        """The net of the goods whose cost is known, less that cost. None if there are none."""
        costed = self.goods - self.uncosted
        return costed - self.cost if costed or self.cost else None

    @property
    def margin_percent(self) -> float | None:
        return None if self.margin is None else percent(self.margin, self.goods - self.uncosted)

    @property
    def return_rate(self) -> float | None:
        """The share of what left that came back. There is none where more came back than left."""
        return percent(self.returned, self.units + self.returned) if self.units >= 0 else None


COLUMNS = {Entry: Sums._fields, EntryLine: MEASURES}


def percent(part: float, whole: float) -> float | None:
    return round(100 * part / whole, 1) if whole > 0 else None


def add(parts: Iterable[Iterable[int]]) -> Sums:
    return Sums(*map(sum, zip(*parts, strict=True)))


class Span(NamedTuple):
    """Unix times, from `start` and before `end`."""

    start: int = 0
    end: int = 2**62

    @classmethod
    def of(cls, first: date, last: date) -> "Span":
        """Return those days of the shop's time zone, both included."""
        return cls(midnight(first), midnight(last + timedelta(days=1)))

    @classmethod
    def last_days(cls, days: int) -> "Span":
        """Return today and the days before it."""
        return cls(midnight(timezone.localdate() - timedelta(days=days - 1)))


def midnight(day: date) -> int:
    return int(datetime.combine(day, time(), timezone.get_current_timezone()).timestamp())


class Key(NamedTuple):
    """What to group by: as SQL for the stored rows, and as a function of an unsaved one."""

    model: Any
    sql: Any
    of: Callable[[Any], Any]


def column(model: Any, name: str) -> Key:
    return Key(model, F(name), lambda row: getattr(row, name))


def _unsaved(journal: Journal, model: Any, span: Span) -> Iterator[Any]:
    rows = (row for row in journal.unsaved if isinstance(row, model))
    return (row for row in rows if span.start <= row.second < span.end)


def _stored(journal: Journal, model: Any, span: Span) -> Any:
    return journal.stored(model).filter(second__gte=span.start, second__lt=span.end)


def _sums_of(row: Any) -> Sums:
    return Sums(*(getattr(row, name) for name in COLUMNS[type(row)]))


def total(journal: Journal, span: Span) -> Sums:
    sums = {f"sum_{name}": Sum(name, default=0) for name in Sums._fields}
    stored = _stored(journal, Entry, span).aggregate(**sums).values()
    return add([stored, *map(_sums_of, _unsaved(journal, Entry, span))])


def grouped(
    journal: Journal, span: Span, key: Key, *, products: Collection[int] | None = None
) -> dict[Any, Sums]:
    """Return the sums for each value of a key. Lines may be narrowed to some `products`."""
    stored, unsaved = _stored(journal, key.model, span), _unsaved(journal, key.model, span)
    if products is not None:
        gone = Q(product=None) if DELETED in products else Q()
        stored = stored.filter(Q(product__in=products) | gone)
        unsaved = (line for line in unsaved if (line.product_id or DELETED) in products)
    rows = stored.values_list(key.sql).annotate(*(Sum(name) for name in COLUMNS[key.model]))
    found = {value: Sums(*sums) for value, *sums in rows}
    for row in unsaved:
        value = key.of(row)
        found[value] = add([found.get(value, Sums()), _sums_of(row)])
    return found


def by_product(
    journal: Journal, span: Span, products: Collection[int] | None = None
) -> dict[int, Sums]:
    """Return the sums of those products or of all. Deleted ones are together under `DELETED`."""
    found = grouped(journal, span, column(EntryLine, "product_id"), products=products)
    return {pk or DELETED: own for pk, own in found.items()}


def products_between(journal: Journal, span: Span, *, limit: int) -> set[int]:
    """Return the products that have a line in the span, or at least `limit` of them."""
    stored = _stored(journal, EntryLine, span).values_list("product", flat=True).distinct()
    unsaved = (line.product_id for line in _unsaved(journal, EntryLine, span))
    return {pk or DELETED for pk in (*stored[:limit], *unsaved)}


def units_sold(journal: Journal, span: Span) -> dict[int, tuple[int, int]]:
    """Return the units of each variant that sold any, and the Unix time of its last sale."""
    rows = _stored(journal, EntryLine, span).values_list("variant_id")
    rows = rows.annotate(Sum("units"), last=Max("second", filter=Q(units__gt=0), default=0))
    found = {pk: (units, last) for pk, units, last in rows}
    for line in _unsaved(journal, EntryLine, span):
        units, last = found.get(line.variant_id, (0, 0))
        found[line.variant_id] = units + line.units, max(last, line.second * (line.units > 0))
    return {pk: sold for pk, sold in found.items() if pk and sold[0] > 0}


def by_product_and_size(journal: Journal) -> dict[tuple[Any, str], tuple[int, int]]:
    """Return the units kept and the units returned of each size of each product, over all time."""
    rows = journal.stored(EntryLine).values_list("product", "size")
    rows = rows.annotate(Sum("units"), Sum("returned"))
    found = {(product, size): (units, returned) for product, size, units, returned in rows}
    for line in _unsaved(journal, EntryLine, Span()):
        units, returned = found.get(key := (line.product_id, line.size), (0, 0))
        found[key] = units + line.units, returned + line.returned
    return found


def by_day(journal: Journal, span: Span) -> dict[date, Sums]:
    """Return the sums of each of the shop's days that has an entry, in order."""
    stored = _stored(journal, Entry, span).values_list("second", flat=True)
    seconds = [*stored.order_by("second")[:1], *stored.order_by("-second")[:1]] or [0]
    sql = _day_number(day_of(seconds[0]), day_of(seconds[-1]))
    found = grouped(journal, span, Key(Entry, sql, lambda row: (day_of(row.second) - EPOCH).days))
    return {EPOCH + timedelta(days=number): found[number] for number in sorted(found)}


def moment(second: int) -> datetime:
    return datetime.fromtimestamp(second, timezone.get_current_timezone())


def day_of(second: int) -> date:
    return moment(second).date()


def _day_number(first: date, last: date) -> Case:
    """Return SQL for the days from 1970 to `second` by the shop's clock, between those dates.

    It is arithmetic, since Django converts zones on SQLite by calling Python for each row.
    """
    cases, usual = [], False
    for number in range((first - EPOCH).days, (last - EPOCH).days + 1):
        start, end = Span.of(*[EPOCH + timedelta(days=number)] * 2)
        if end - start != DAY:  # the clocks change
            cases.append(When(second__gte=start, then=Value(number)))
        elif not usual:
            cases.append(When(second__gte=start, then=(F("second") - start) / DAY + number))
        usual = end - start == DAY
    return Case(*reversed(cases), output_field=BigIntegerField())
