"""A listing's filters as things to click: options with their counts, and chips that remove."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote_plus

from catalog.links import listing_url
from catalog.search.filters import values
from catalog.search.finding import counts
from catalog.search.query import LIST_FILTERS, SORTS, Query
from shop import money

LABELS = {
    "gender": "Department",
    "category": "Category",
    "color": "Colour",
    "size": "Size",
    "material": "Material",
    "brand": "Label",
}
WORDING = {
    "text": "“{}”".format,
    "gender": str,
    "category": str,
    "color": str,
    "size": "Size {}".format,
    "brand": str,
    "material": str,
    "exclude": "Not {}".format,
    "min_price": lambda amount: f"From {money.display(amount)}",
    "max_price": lambda amount: f"Up to {money.display(amount)}",
    "min_rating": "Rated {:g} or more".format,
    "in_stock_only": lambda _: "In stock",
    "reduced": lambda _: "Reduced",
}
UNFILTERED = Query()


class Option(NamedTuple):
    name: str
    url: str
    chosen: bool
    pieces: int | None = None


class Facet(NamedTuple):
    name: str
    label: str
    chosen: str
    options: list[Option]


class Chip(NamedTuple):
    label: str
    without: Query

    @property
    def url(self) -> str:
        return listing_url(self.without)


def _addresses(query: Query, name: str) -> Callable[[str], str]:
    """Return the listing's address for each value of one filter. A facet may have hundreds."""
    blank, gap = (listing_url(replace(query, **{name: v})) for v in ("", "\0"))  # type: ignore[arg-type]
    return lambda value: gap.replace("%00", quote_plus(value)) if value else blank


def facets(query: Query) -> Iterator[Facet]:
    """Yield the facets that offer a choice. Clicking the chosen option lets go of it."""
    for name, sizes in counts(query).items():
        chosen, url = (
            "".join(getattr(query, name)[: None if name == "gender" else 1]),
            _addresses(query, name),
        )
        options = [
            Option(value, url("" if value == chosen else value), value == chosen, n)
            for value, n in sizes.items()
        ]
        if options and len(values(name)) > 1:
            yield Facet(name, LABELS[name], chosen, options)


def sorts(query: Query) -> list[Option]:
    names = {"": "Best match" if query.text else "Featured", **SORTS}
    url = _addresses(query, "sort_by")
    return [Option(name, url(key), key == query.sort_by) for key, name in names.items()]


def chips(query: Query) -> Iterator[Chip]:
    for name, word in WORDING.items():
        value, unset = getattr(query, name), getattr(UNFILTERED, name)
        if name in LIST_FILTERS:
            for each in value:
                rest = [other for other in value if other != each]
                yield Chip(word(each), replace(query, **{name: rest}))  # type: ignore[operator, arg-type]
        elif value != unset:
            yield Chip(word(value), replace(query, **{name: unset}))  # type: ignore[operator]
