"""The figures and short lists of the admin's home. Sales are the reports' own."""

from datetime import date, timedelta
from typing import Any, NamedTuple

from django.utils import timezone

from agentia.staff.merchandising.models import Rules
from agentia.staff.merchandising.services import summary
from agentia.staff.reports import charts
from agentia.staff.reports.services import journal, sums
from agentia.staff.reports.services.groupings import AGENT_CHANNELS, GROUPINGS
from agentia.staff.reports.services.report import MEASURES, Row
from agentia.staff.reports.services.sums import Span, Sums
from catalog.models.products import SCARCEST_FIRST
from orders.models import Order, Withdrawal
from orders.services import fulfilment, withdrawals
from shop.current import get_shop

DAYS = 30
LISTED = 6


class Trade(NamedTuple):
    today: Sums
    #: The rest is of the last `DAYS` days, from this one.
    since: date
    recent: Sums
    by_agents: int  # orders
    channels: list[charts.Mark]
    agents: list[charts.Mark]


class LowStock(NamedTuple):
    total: int
    first: list[Any]


def trade() -> Trade:
    today = timezone.localdate()
    since = today - timedelta(days=DAYS - 1)
    read = journal.read(since=sums.midnight(since))
    channels, agents = (
        GROUPINGS[name].count(read, Span.of(since, today)) for name in ("channel", "agent")
    )
    agents.pop("", None)
    return Trade(
        today=sums.total(read, Span.of(today, today)),
        since=since,
        recent=sums.add(channels.values()),
        by_agents=sum(own.orders for way, own in channels.items() if way in AGENT_CHANNELS),
        channels=_bars("channel", channels),
        agents=_bars("agent", agents),
    )


def _bars(group_by: str, groups: dict[str, Sums]) -> list[charts.Mark]:
    keys = sorted(groups, key=lambda key: (-groups[key].net, key))
    names = GROUPINGS[group_by].names(keys)
    rows = [Row(name, groups[key], None) for key, name in zip(keys, names, strict=True)]
    return charts.bars(rows, MEASURES["net"])


def next_to_ship() -> list[Order]:
    return list(fulfilment.to_ship(Order.objects.order_by("placed_at"))[:LISTED])


def next_to_refund() -> list[Withdrawal]:
    """Return the withdrawals that are owed a refund, the most urgent first."""
    return list(withdrawals.unsettled().select_related("order")[:LISTED])


def low_stock() -> LowStock:
    low = summary.tracked_variants().filter(stock__lte=get_shop().low_stock)
    first = low.select_related("product").order_by(*SCARCEST_FIRST)[:LISTED]
    return LowStock(summary.current(Rules.current()).totals.low_variants, list(first))
