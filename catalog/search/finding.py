"""The one service behind the listing and the tools that search, filter and sort."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from catalog import normalize, shelf
from catalog.search import filters, matching
from catalog.search.filters import FACETS, Filters, askable_sizes, values
from catalog.search.query import Query, bare_size, understand
from catalog.search.words import words
from catalog.shelf import Piece
from catalog.shelf.index import Index


@dataclass(frozen=True)
class Found:
    query: Query  # the filters in force, with those of the phrase, and the words that remain
    pieces: list[Piece]
    total: int


def find(query: Query, *, offset: int = 0, limit: int = 24) -> Found:
    """Return one page of the pieces that a query finds."""

    def ask(index: Index) -> tuple[Query, list[int], int]:
        search = _Search(index, query)
        return search.query, search.page(offset, limit), len(search.ids)

    understood, ids, total = shelf.look_up(("find", query, offset, limit), ask)
    return Found(understood, shelf.current().pieces(ids), total)


def counts(query: Query, facets: Iterable[str] = FACETS) -> dict[str, dict[str, int]]:
    """Return how many pieces each value of each facet would give, with the other filters kept."""
    wanted, unsorted = tuple(facets), replace(query, sort_by="")

    def ask(index: Index) -> dict[str, dict[str, int]]:
        search = _Search(index, unsorted)
        return {facet: search.filters.counts(facet, search.words) for facet in wanted}

    found = shelf.look_up(("counts", unsorted, wanted), ask)
    return {facet: dict(numbers) for facet, numbers in found.items()}


class _Search:
    def __init__(self, index: Index, query: Query) -> None:
        self.index = index
        self.query = query = understand(query, askable_sizes()) if query.text else query
        readings = (each for sized in self._size_readings(query) for each in self._readings(sized))
        for reading in readings:
            self.by_name = self.of_kind = self.words = index.everything
            self.query, found = reading, reading.text and matching.match(index, reading.text)
            self.filters = Filters(index, reading)
            allowed = self.filters.passing()
            if found:
                self.by_name, self.of_kind = found.by_name, found.of_kind
                self.words = found.close if found.close.intersect(allowed) else found.loose
            self.ids = allowed & self.words
            if self.ids:
                break

    def _size_readings(self, query: Query) -> list[Query]:
        """The size is tried first in "medium dress", and last in "501 jeans" or "shoes 38"."""
        sized = bare_size(query, askable_sizes()) if query.text and not query.size else None
        if sized is None:
            return [query]
        return [sized, query] if sized.size[0] in normalize.LETTER_SIZES else [query, sized]

    def _readings(self, query: Query) -> Iterator[Query]:
        """A colour word is tried first as the filter, which holds size and colour together."""
        if query.text and not query.color:
            typed, families = words(query.text), {name.lower(): name for name in values("color")}
            if len(named := [word for word in typed if word in families]) == 1:
                rest = " ".join(word for word in typed if word != named[0])
                yield replace(query, text=rest, color=families[named[0]])
        yield query

    def page(self, offset: int, limit: int) -> list[int]:
        ranks = [self.of_kind & self.by_name, self.of_kind, self.by_name]
        return filters.page(self.index, self.ids, self.query.sort_by, offset, limit, ranks)
