"""The ways to divide a report into rows, and what each row is called."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.dateformat import format as written
from django_countries import countries

from agentia.staff.reports.models import Entry, EntryLine
from agentia.staff.reports.services import sums
from agentia.staff.reports.services.journal import Journal
from agentia.staff.reports.services.sums import DELETED, Key, Span, Sums
from catalog.bulk.batches import MAX_ROWS
from catalog.models import Product

CHANNELS = {
    "page": "Website",
    "browser": "Agent in the browser",
    "stylist": "Stylist",
    "mcp": "Assistant, by MCP",
    "ucp": "Platform, by UCP",
    "api": "API",
    "counter": "Counter",
    "phone": "Telephone",
}
#: Those in which an AI agent acts for the shopper.
AGENT_CHANNELS = ("browser", "stylist", "mcp", "ucp")


class Name(NamedTuple):
    value: str  # for programs
    label: str
    url: str = ""


@dataclass(frozen=True)
class Grouping:
    title: str
    count: Callable[[Journal, Span], dict[Any, Sums]]
    names: Callable[[Sequence[Any]], list[Name]]
    #: For rows of goods, the field of a variant that has their key.
    variant_field: str = ""
    #: For rows of time, the first day of the row that a day is in.
    start_of: Callable[[date], date] | None = None


def _each(name: Callable[[Any], Name]) -> Callable[[Sequence[Any]], list[Name]]:
    return lambda keys: list(map(name, keys))


def _of_time(title: str, start_of: Callable[[date], date], pattern: str) -> Grouping:
    def count(journal: Journal, span: Span) -> dict[date, Sums]:
        return fold(sums.by_day(journal, span), start_of)

    names = _each(lambda day: Name(day.isoformat(), written(day, pattern)))
    return Grouping(title, count, names, start_of=start_of)


def fold(days: dict[date, Sums], start_of: Callable[[date], date]) -> dict[date, Sums]:
    """Add days up into weeks or months."""
    groups = defaultdict(list)
    for day, own in days.items():
        groups[start_of(day)].append(own)
    return {start: sums.add(parts) for start, parts in groups.items()}


def _by(title: str, key: Key, label: Callable[[str], str], variant_field: str = "") -> Grouping:
    def count(journal: Journal, span: Span) -> dict[str, Sums]:
        return sums.grouped(journal, span, key)

    return Grouping(title, count, _each(lambda value: Name(value, label(value))), variant_field)


def _count_products(journal: Journal, span: Span) -> dict[int | str, Sums]:
    """Return products by id, and deleted ones by the name that they had."""
    found: dict[int | str, Sums] = dict(sums.by_product(journal, span).items())
    if found.pop(DELETED, None):
        found |= sums.grouped(journal, span, sums.column(EntryLine, "name"), products=[DELETED])
    return found


def _name_products(keys: Sequence[int | str]) -> list[Name]:
    products = Product.objects.filter(pk__in=[key for key in keys if isinstance(key, int)])
    address = reverse("admin:catalog_product_change", args=["ID"])
    known: dict[int | str, Name] = {
        pk: Name(slug, name, address.replace("ID", str(pk)))
        for pk, slug, name in products.values_list("pk", "slug", "name")
    }
    return [known.get(key) or Name("", f"{key} (deleted)") for key in keys]


def _count_brands(journal: Journal, span: Span) -> dict[str, Sums]:
    """A product's sales follow it to another brand, as when a misspelt one is corrected."""
    sold = sums.by_product(journal, span)
    brands: dict[str, list[Sums]] = defaultdict(list)
    if sold.pop(DELETED, None):
        former = sums.grouped(journal, span, sums.column(EntryLine, "brand"), products=[DELETED])
        brands.update({name: [own] for name, own in former.items()})
    products = Product.objects.filter(pk__in=sold) if len(sold) <= MAX_ROWS else Product.objects
    names = dict(products.values_list("pk", "brand__name"))
    for pk, own in sold.items():
        brands[names.get(pk) or ""].append(own)
    return {name: sums.add(parts) for name, parts in brands.items()}


GROUPINGS = {
    "day": _of_time("Day", lambda day: day, "D j M Y"),
    "week": _of_time("Week", lambda day: day - timedelta(days=day.weekday()), r"\F\r\o\m j M Y"),
    "month": _of_time("Month", lambda day: day.replace(day=1), "F Y"),
    "product": Grouping("Product", _count_products, _name_products, "product_id"),
    "brand": Grouping(
        "Brand",
        _count_brands,
        _each(lambda name: Name(name, name or "No brand")),
        "product__brand__name",
    ),
    "size": _by("Size", sums.column(EntryLine, "size"), lambda size: size or "No size", "size"),
    "country": _by(
        "Country", sums.column(Entry, "country"), lambda code: countries.name(code) or "Unknown"
    ),
    "channel": _by("Channel", sums.column(Entry, "channel"), lambda way: CHANNELS.get(way, way)),
    "agent": _by("Agent", sums.column(Entry, "agent"), lambda name: name or "No remote agent"),
}
