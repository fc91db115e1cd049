"""What sold in the desk's window of weeks, by the reports' figures, and the band that gives."""

from collections.abc import Collection
from datetime import datetime

from agentia.staff.merchandising.models import Rules
from agentia.staff.reports.services import journal, sums
from agentia.staff.reports.services.sums import DELETED, Span
from orders.models import OrderLine

BANDS = SLOW, STEADY, STRONG = ("slow", "steady", "strong")


def band_of(sold: int, rules: Rules) -> str:
    return STRONG if sold >= rules.strong_from else SLOW if sold <= rules.slow_up_to else STEADY


def band_rule(rules: Rules) -> str:
    return (
        f"Units paid for in the last {rules.weeks} weeks, less refunds: slow up to "
        f"{rules.slow_up_to}, strong from {rules.strong_from}, steady between."
    )


def window_start(rules: Rules) -> datetime:
    return sums.moment(Span.last_days(7 * rules.weeks).start)


def products_of(order_id: int) -> list[int]:
    ids = OrderLine.objects.filter(order=order_id).values_list("product", flat=True)
    return [pk or DELETED for pk in ids]


def products_sold_between(one: datetime, other: datetime, *, limit: int) -> set[int]:
    if one == other:
        return set()
    span = Span(*sorted(int(moment.timestamp()) for moment in (one, other)))
    return sums.products_between(journal.read(since=span.start), span, limit=limit)


def by_product(ids: Collection[int] | None, start: datetime) -> dict[int, tuple[int, int]]:
    """Return the units and net sales of those products, or of all. Refunds can exceed sales."""
    span = Span(int(start.timestamp()))
    found = sums.by_product(journal.read(since=span.start), span, ids)
    return {pk: (own.units, own.net) for pk, own in found.items()}
