"""A listing's filters as things to click: options with their counts, each of which toggles."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from heapq import nlargest
from typing import NamedTuple

from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from catalog.forms import FACET_LABELS, MAX_VALUES
from catalog.links import filters_of, listing_url, quoted, with_query
from catalog.search.category_tree import nested
from catalog.search.filters import FACETS, SIZE_CHOICES, values
from catalog.search.finding import counts
from catalog.search.query import SORTS, Query
from catalog.search.size_groups import Group, groups
from catalog.search.words import fold
from catalog.services.labels import label_of
from shop import languages
from shop.current import setting

#: A panel shows up to so many options. The others are found by its search box.
MAX_SHOWN = {"brand": 36, "material": 36, "category": 90}
MAX_SHOWN_OTHERWISE = 150
NAMED_BY_LANGUAGE = ("category", "color", "material")
GAP = "\0"
QUOTED_GAP = quoted(GAP)
MAX_NAMES = 2_000


class Option(NamedTuple):
    value: str
    label: str
    url: str
    chosen: bool
    pieces: int | None = None
    depth: int = 0  # how far a category stands under others


@lru_cache
def _path(prefix: str, facet: str) -> str:
    return reverse("facet", args=[facet])


@setting
def _namers() -> Callable[[str, str, str], Callable[[str], str]]:
    """Return, for a language, its prefix and a facet, a `label_of` that remembers."""
    return lru_cache(lambda code, prefix, facet: lru_cache(MAX_NAMES)(partial(label_of, facet)))


_sort_key = lru_cache(MAX_NAMES)(fold)


class Facet:
    """One filter of a listing, with how many pieces each of its values gives."""

    def __init__(self, name: str, query: Query, numbers: dict[str, int]) -> None:
        self.name, self.label, self.query = name, FACET_LABELS[name], query
        self._label_of = _namers()(languages.active(), languages.active_prefix(), name)
        given = getattr(query, name)
        self.chosen: Sequence[str] = [given] if given and name == "gender" else given or ()
        self.numbers = numbers | {value: 0 for value in self.chosen if value not in numbers}

    @property
    def is_long(self) -> bool:
        return len(self.numbers) > MAX_SHOWN.get(self.name, MAX_SHOWN_OTHERWISE)

    @cached_property
    def path(self) -> str:
        """Return the page that lists and searches all of the facet's values."""
        return _path(languages.active_prefix(), self.name)

    @property
    def url(self) -> str:
        return with_query(self.path, **filters_of(self.query))

    def carried(self) -> Iterator[tuple[str, str]]:
        """Yield the listing's filters, as a form's hidden fields."""
        for name, given in filters_of(self.query).items():
            for value in given if isinstance(given, list) else [given]:
                yield name, "on" if value is True else value

    def shown(self) -> list[Option]:
        """Return the chosen options and, of a long list, those with the most pieces."""
        if not self.is_long:
            return self.options(list(self.numbers))
        most = nlargest(
            MAX_SHOWN.get(self.name, MAX_SHOWN_OTHERWISE), self.numbers, self.numbers.__getitem__
        )
        kept = {*most, *self.chosen}
        return self.options([value for value in self.numbers if value in kept])

    def options(self, names: list[str]) -> list[Option]:
        toggled = self.toggler()
        if self.name in NAMED_BY_LANGUAGE and languages.active() != "en":
            names = sorted(names, key=lambda value: _sort_key(self._label_of(value)))
        depths = nested(names) if self.name == "category" else dict.fromkeys(names, 0)
        return [
            Option(
                value,
                self._label_of(value),
                toggled(value),
                value in self.chosen,
                self.numbers[value],
                depth,
            )
            for value, depth in depths.items()
        ]

    def size_groups(self) -> list[tuple[Group, list[Option]]]:
        """Return the size filter's options by scale. `numbers` must be those of SIZE_CHOICES."""
        toggled = self.toggler()

        def option(value: str, name: str, count: int) -> Option:
            return Option(value, self._label_of(name), toggled(value), value in self.chosen, count)

        return [
            (group, [option(value, *choice) for value, choice in group.choices.items()])
            for group in groups(self.numbers, self.chosen)
        ]

    def toggler(self) -> Callable[[str], str]:
        """Return the listing's address for each value: with it, or without it if it is chosen."""
        name, chosen = self.name, self.chosen

        def url(given: str | list[str]) -> str:
            return listing_url(replace(self.query, **{name: given}))  # type: ignore[arg-type]

        # A facet may have hundreds of values, so their addresses are made from one.
        added = url(GAP if name == "gender" else [*chosen[1 - MAX_VALUES :], GAP])

        def toggled(value: str) -> str:
            if value not in chosen:
                return added.replace(QUOTED_GAP, quoted(value))
            return url([other for other in chosen if other != value] or "")

        return toggled


def facets(query: Query, starting: Callable[[str], Query]) -> Iterator[Facet]:
    """Yield the facets that offer a choice. `starting` gives the query that one's links change."""
    counted = {SIZE_CHOICES if name == "size" else name: name for name in FACETS}
    for key, numbers in counts(query, counted).items():
        name = counted[key]
        if numbers and len(values(name)) > 1 and not (name == "brand" and query.designer):
            yield Facet(name, starting(name), numbers)


def sorts(query: Query) -> list[Option]:
    names = {"": _("Best match") if query.text else _("Featured"), **SORTS}
    unsorted, gap = (listing_url(replace(query, sort_by=key)) for key in ("", GAP))
    urls = {key: gap.replace(QUOTED_GAP, key) if key else unsorted for key in names}
    return [Option(key, str(name), urls[key], key == query.sort_by) for key, name in names.items()]
