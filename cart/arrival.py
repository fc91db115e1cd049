"""When an order would arrive, or be ready to collect."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache
from typing import Any

import holidays
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from catalog.shelf import Item
from shop import formats
from shop.current import get_shop

Span = tuple[date, date]
MAX_NAME = 60  # in a note, since a result keeps all its warnings


def is_awaited(item: Item, quantity: int) -> bool:
    """Tell whether the shop has fewer than that now, so that they are a pre-order."""
    return item.on_hand is not None and quantity > item.on_hand


def start(awaited: Iterable[Item]) -> date | None:
    """Return the day from which delivery is counted, unless a pre-order has no date."""
    days = [timezone.localdate(), *(item.ships_on for item in awaited)]
    return None if None in days else max(day for day in days if day)


def span(way: Any, since: date | None, country: str) -> Span | None:
    """Return the first and the last day of arrival there, by a rate's or an order's days."""
    if since is None:
        return None
    first, last = (_after(since, count, country) for count in (way.min_days, way.max_days))
    return first, last


def _after(day: date, working_days: int, country: str) -> date:
    """Count on by the days on which both the shop's country and that one work."""
    countries = {str(get_shop().country), country} - {""}
    while working_days:
        day += timedelta(days=1)
        is_holiday = any(day in _public_holidays(code, day.year) for code in countries)
        working_days -= day.weekday() < 5 and not is_holiday
    return day


@cache
def _public_holidays(country: str, year: int) -> frozenset[date]:
    try:
        return frozenset(holidays.country_holidays(country, years=year))
    except NotImplementedError:  # a territory with no calendar
        return frozenset()


def promise(days: Span | None, *, collected: bool = False) -> str:
    """Return a span as the shopper reads it."""
    if days is None:
        return _("No date yet")
    words = _("Ready on %(days)s") if collected else _("Arrives %(days)s")
    return words % {"days": formats.days(days)}


def preorder_note(name: str, item: Item) -> str:
    name = Truncator(name).chars(MAX_NAME)
    if item.ships_on is None:
        return _("%(name)s is a pre-order with no date yet. Your order waits for it.") % {
            "name": name
        }
    words = _("%(name)s is a pre-order that ships on %(day)s. Your order waits for it.")
    return words % {"name": name, "day": formats.date(item.ships_on)}


def preorder_status(ships_on: date | None) -> str:
    if ships_on is None:
        return _("Pre-order: no date yet")
    return _("Pre-order: ships on %(day)s") % {"day": formats.date(ships_on)}
