"""Dates, numbers, lists and countries as the language in use writes them."""

import datetime as dt
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from babel import Locale, dates, lists, numbers
from django.utils import timezone
from django_countries import countries

from shop import languages

# Unicode date patterns. Italian and French order a date as English does here.
DATE_PATTERNS = {
    "long": "d MMMM y",
    "day": "d MMMM",
    "month": "MMMM y",
    "weekday": "EEEE",
    "weekday_day": "EEEE d MMMM",
    "full": "EEEE d MMMM y",
    "numeric": "dd/MM/y",
}
OWN_DATE_PATTERNS = {
    "en": {"numeric": "y-MM-dd"},  # Britons and Americans would read any other order two ways
    "de": {
        "numeric": "dd.MM.y",
        "long": "d. MMMM y",
        "day": "d. MMMM",
        "weekday_day": "EEEE, d. MMMM",
        "full": "EEEE, d. MMMM y",
    },
    "es": {
        "long": "d 'de' MMMM 'de' y",
        "day": "d 'de' MMMM",
        "month": "MMMM 'de' y",
        "weekday_day": "EEEE, d 'de' MMMM",
        "full": "EEEE, d 'de' MMMM 'de' y",
    },
}


def locale() -> Locale:
    """Return Babel's data for the language in use."""
    return locale_of(languages.active())


@lru_cache
def locale_of(code: str) -> Locale:
    return Locale.parse("en_US" if code == "en" else code)


def date(value: dt.date, style: str = "long") -> str:
    """Write a day in one of the `DATE_PATTERNS`. A moment is first put in the shop's time zone."""
    day = timezone.localdate(value) if isinstance(value, dt.datetime) else value
    return _date(day, style, languages.active())


@lru_cache(maxsize=1024)
def _date(day: dt.date, style: str, code: str) -> str:
    pattern = OWN_DATE_PATTERNS.get(code, {}).get(style) or DATE_PATTERNS[style]
    return dates.format_date(day, pattern, locale_of(code))


def days(span: tuple[dt.date, dt.date]) -> str:
    """Write a first and a last day: "7 – 11 January"."""
    return _days(span, languages.active())


@lru_cache(maxsize=1024)
def _days(span: tuple[dt.date, dt.date], code: str) -> str:
    first, last = span
    if first == last:
        return _date(last, "day", code)
    start = _date(first, "day", code)
    if (first.year, first.month) == (last.year, last.month):
        start = start.split()[0]
    return f"{start} – {_date(last, 'day', code)}"


def moment(value: dt.datetime, style: str = "long") -> str:
    """Write a day with its time and zone: "4 January 2027, 14:00 CET"."""
    return f"{date(value, style)}, {timezone.localtime(value):%H:%M %Z}"


def number(value: float | Decimal, places: int | None = None) -> str:
    """Write "1,234.5" or "1.234,5": with so many decimals, or else with up to three."""
    return _number(value, places, languages.active())


@lru_cache(maxsize=4096, typed=True)
def _number(value: float | Decimal, places: int | None, code: str) -> str:
    pattern = "#,##0.###" if places is None else f"#,##0.{'0' * places}".rstrip(".")
    return numbers.format_decimal(value, pattern, locale_of(code))


def percent(value: float | Decimal) -> str:
    """Write 22 as "22%" or "22 %", with up to three decimals."""
    suffix = locale().percent_formats[None].suffix[0]
    return f"{number(value)}{suffix}"


def country(code: str) -> str:
    """Return a country's name as an address has it. English keeps the ISO names."""
    own = languages.active() != "en" and locale().territories.get(code)
    return own or str(countries.name(code))


def listed(items: Iterable[object], joint: Literal["and", "or"] = "and") -> str:
    """Write "S, M and L" or "S, M o L"."""
    code = languages.active()
    style: Literal["standard", "or"] = "or" if joint == "or" else "standard"
    # The shop's English has no comma before the last item.
    return lists.format_list(list(map(str, items)), style, "en_GB" if code == "en" else code)
