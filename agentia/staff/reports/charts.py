"""Where a chart's marks go. Positions are percentages, so that an SVG fits any width unscaled."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from math import ceil, floor, log10
from typing import NamedTuple

from babel.numbers import format_compact_decimal
from django.utils.dateformat import format as written

from agentia.staff.reports.services.groupings import GROUPINGS, Grouping, fold
from agentia.staff.reports.services.report import DELIVERY, Measure, Report, Row
from agentia.staff.reports.services.sums import Sums
from shop import money

MAX_COLUMNS, MAX_BARS, MAX_LABELS, STEPS = 100, 10, 4, 4
MAX_EMPTY = timedelta(days=370)  # that a chart shows before or after the days that had sales
FILLED = 0.62  # of a column's slot
TIMES = ("day", "week", "month")


class Mark(NamedTuple):
    label: str
    value: str
    start: str  # along the axis of values
    length: str
    negative: bool
    at: str = ""  # a column's left edge
    orders: int = 0

    @property
    def sign(self) -> str:
        return "negative" if self.negative else "positive"


class Tick(NamedTuple):
    label: str
    at: str


class Columns(NamedTuple):
    title: str
    summary: str
    marks: list[Mark]
    width: str
    levels: list[Tick]
    dates: list[Tick]


def _percent(share: float) -> str:
    return f"{100 * share:.3f}%"


def _shown(value: int, measure: Measure) -> str:
    return money.display(value) if measure.is_money else f"{value:,}"


def bars(rows: Sequence[Row], measure: Measure) -> list[Mark]:
    """Return a bar for each of the first rows, from a common zero."""
    shown = [row for row in rows if row.name is not DELIVERY][:MAX_BARS]
    values = [measure.of(row.sums) for row in shown]
    low, high = min([0, *values]), max([0, *values])
    reach = high - low or 1
    return [
        Mark(
            *(row.name.label, _shown(value, measure)),
            *(_percent((min(value, 0) - low) / reach), _percent(abs(value) / reach)),
            negative=value < 0,
            orders=row.sums.orders,
        )
        for row, value in zip(shown, values, strict=True)
    ]


def columns(report: Report) -> Columns | None:
    """Return a column for every day, week or month. Too many for a screen are added up."""
    if not report.groups:
        return None
    grouping, slots = _slots(report)
    measure = report.measure
    values = [measure.of(own) for own in slots.values()]
    labels = [name.label for name in grouping.names(list(slots))]
    levels = _levels(min(0, *values), max(0, *values))
    top, height, count = levels[-1], levels[-1] - levels[0], len(values)
    width = min(FILLED / count, 0.08)
    marks = [
        Mark(
            *(label, _shown(value, measure)),
            *(_percent((top - max(value, 0)) / height), _percent(abs(value) / height)),
            *(value < 0, _percent((n + 0.5) / count - width / 2)),
        )
        for n, (label, value) in enumerate(zip(labels, values, strict=True))
    ]
    best = marks[values.index(max(values))]
    pattern, every = "M Y" if grouping is GROUPINGS["month"] else "j M", ceil(count / MAX_LABELS)
    return Columns(
        title=f"{measure.title} by {grouping.title.lower()}",
        summary=f"The highest is {best.value}: {best.label}. The table below has the figures.",
        marks=marks,
        width=_percent(width),
        levels=[Tick(_short(level, measure), _percent((top - level) / height)) for level in levels],
        dates=[
            Tick(written(day, pattern), _percent((n + 0.5) / count))
            for n, day in list(enumerate(slots))[every // 2 :: every]
        ],
    )


def _slots(report: Report) -> tuple[Grouping, dict[date, Sums]]:
    found = dict(report.groups)
    first, last = (
        max(report.first, min(found) - MAX_EMPTY),
        min(report.last, max(found) + MAX_EMPTY),
    )
    coarser = [GROUPINGS[name] for name in TIMES]
    for grouping in coarser[coarser.index(report.grouping) :]:
        assert grouping.start_of
        slots = dict.fromkeys(map(grouping.start_of, _days(first, last)), Sums())
        slots |= fold(found, grouping.start_of)
        if len(slots) <= MAX_COLUMNS or report.grouping is not coarser[0]:  # weeks straddle months
            break
    return grouping, slots


def _days(first: date, last: date) -> Iterator[date]:
    return (first + timedelta(days=n) for n in range((last - first).days + 1))


def _levels(low: int, high: int) -> list[int]:
    """Return round values, zero among them, that span the range."""
    rough = max((high - low) / STEPS, 1)
    power = 10 ** floor(log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    return [n * step for n in range(floor(low / step), max(ceil(high / step), low == high) + 1)]


def _short(value: int, measure: Measure) -> str:
    number = money.to_major(value) if measure.is_money else value
    return format_compact_decimal(number, locale="en", fraction_digits=2)
