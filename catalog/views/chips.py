"""The filters in force on a listing, each as a chip that removes it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from catalog.links import listing_url
from catalog.search import sizes
from catalog.search.parts import Part
from catalog.search.query import LIST_FILTERS, Query
from catalog.services.labels import label_of
from shop import formats, money

UNFILTERED = Query()
ORDER = (
    "text",
    "gender",
    *LIST_FILTERS,
    "min_price",
    "max_price",
    "min_rating",
    "in_stock_only",
    "reduced",
)


class Chip(NamedTuple):
    label: str
    without: Query

    @property
    def url(self) -> str:
        return listing_url(self.without)


def quoted(words: str) -> str:
    return _("“%(words)s”") % {"words": words}


def _label(name: str, value: Any) -> str:
    match name:
        case "text":
            return quoted(value)
        case "size":
            return sizes.title(value)
        case "exclude":
            return _("Not %(words)s") % {"words": value}
        case "min_price":
            return _("From %(price)s") % {"price": money.display(value)}
        case "max_price":
            return _("Up to %(price)s") % {"price": money.display(value)}
        case "min_rating":
            return _("Rated %(stars)s or more") % {"stars": formats.number(value)}
        case "in_stock_only":
            return _("In stock")
        case "reduced":
            return _("Reduced")
    return label_of(name, value)


def chips(query: Query, parts: Sequence[Part]) -> Iterator[Chip]:
    """Yield the parts that the phrase was understood as, then the other filters."""
    for part in parts:
        yield Chip(part.label, replace(query, text=part.without))
    for name in ORDER[bool(parts) :]:
        value, unset = getattr(query, name), getattr(UNFILTERED, name)
        if name in LIST_FILTERS:
            for each in value:
                rest: dict[str, Any] = {name: [other for other in value if other != each]}
                yield Chip(_label(name, each), replace(query, **rest))
        elif value != unset:
            yield Chip(_label(name, value), replace(query, **{name: unset}))
