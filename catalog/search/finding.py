"""The one service behind the listing and the tools that search, filter and sort."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pyroaring import BitMap

from catalog import shelf
from catalog.search import codes, collection_order, filters, ranking
from catalog.search.filters import FACETS, Filters
from catalog.search.loosening import best_match
from catalog.search.parts import Part
from catalog.search.query import Query
from catalog.services import showcases
from catalog.shelf import Piece
from catalog.shelf.index import Index


@dataclass(frozen=True)
class Found:
    query: Query  # the filters in force, with those of the phrase, and the words that remain
    pieces: list[Piece]
    total: int
    parts: tuple[Part, ...] = ()  # how the phrase was understood
    relaxed: tuple[Part, ...] = ()  # what was left out of it, as nothing met everything
    close: int = 0  # how many of the total are only kindred in kind, colour or material
    close_ids: frozenset[int] = frozenset()  # those of them that are on this page

    @property
    def exact(self) -> int:
        return self.total - self.close


def find(query: Query, *, offset: int = 0, limit: int = 24) -> Found:
    """Return one page of the pieces that a query finds."""
    code, coded = codes.products_with(query.text)

    def ask(index: Index) -> tuple[Found, list[int]]:
        close = BitMap()
        if coded or not query.text:
            ids, ranks = Filters(index, query).passing(_among(index, coded)), []
            if query.size:
                ranks = [Filters(index, query).exactly_sized(ids)]
            found = Found(query, [], len(ids), (Part("code", code, code, ""),) if coded else ())
        else:
            match = best_match(index, query)
            ids, ranks = match.ids, [] if match.query.sort_by else ranking.ranks(match)
            found = Found(match.understood, [], len(ids), match.parts, match.relaxed)
            close = ids - match.exact
        shown = showcases.of_query(query) if query.collection else None
        if shown and not (query.text or query.sort_by):
            return found, collection_order.page(index, shown.id, ids, offset, limit)
        page = filters.page(index, ids, found.query.sort_by, offset, limit, ranks)
        close_ids = frozenset(filter(close.__contains__, page))
        return replace(found, close=len(close), close_ids=close_ids), page

    found, ids = shelf.look_up(("find", query, coded, offset, limit), ask)
    return replace(found, pieces=shelf.current().pieces(ids))


def counts(query: Query, facets: Iterable[str] = FACETS) -> dict[str, dict[str, int]]:
    """Return how many pieces each value of each facet would give, with the other filters kept."""
    wanted, unsorted = tuple(facets), replace(query, sort_by="")
    _, coded = codes.products_with(query.text)

    def ask(index: Index) -> dict[str, dict[str, int]]:
        if coded or not query.text:
            passing, among = Filters(index, unsorted), _among(index, coded)
        else:
            match = best_match(index, unsorted)
            passing, among = match.filters, match.among
        return {facet: passing.counts(facet, among) for facet in wanted}

    found = shelf.look_up(("counts", unsorted, coded, wanted), ask)
    return {facet: dict(numbers) for facet, numbers in found.items()}


def _among(index: Index, coded: tuple[int, ...]) -> BitMap:
    return index.everything & BitMap(coded) if coded else index.everything
