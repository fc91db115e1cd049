"""A query's filters as bitmaps of products: which pass, how many for each value, in what order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from pyroaring import BitMap

from catalog import normalize, shelf
from catalog.search import categories, membership, size_groups, sizes
from catalog.search.query import Query
from catalog.search.words import terms
from catalog.shelf.index import Index

FACETS = ("gender", "category", "color", "size", "material", "brand")
SIZE_CHOICES = "size choices"  # counted like a facet: the sizes within each scale
OF_PRODUCTS = ("category", "brand", "material")  # a colour and a size are a variant's
SORT_FIELDS = {
    "price_asc": "shown_price",
    "price_desc": "shown_price",
    "rating": "rating",
    "popularity": "sold",
    "discount": "percent_off",
}


def values(facet: str) -> list[str]:
    """Return every gender, category, colour family, size, material or brand that is on sale."""

    def ask(index: Index) -> list[str]:
        names = [name for name in index.postings[facet] if name]
        if facet == "gender":
            return sorted(names, reverse=True)
        return sorted(names, key=normalize.size_order if facet == "size" else str.lower)

    return shelf.look_up(("values", facet), ask)


def holders(index: Index, facet: str, names: Iterable[str]) -> BitMap:
    """Return the products that have any of these genders, categories, brands or materials."""
    if facet == "gender":
        names = (*names, "")  # a piece without one is for everyone
    if facet == "category":
        return BitMap.union(BitMap(), BitMap(), *(categories.holders(index, n) for n in names))
    return index.union(facet, names)


def _named(facet: str, word: str) -> str | None:
    by_terms = shelf.look_up(
        ("by terms", facet), lambda _: {tuple(terms(name)): name for name in values(facet)}
    )
    return by_terms.get(tuple(terms(word)))


class Filters:
    """All of a query but its text and its order. Make and use it inside `shelf.look_up`."""

    def __init__(self, index: Index, query: Query) -> None:
        self.index, self.query = index, query
        self._prices = index.price_range(query.min_price, query.max_price)
        self._unwanted, self._unwanted_colors = BitMap(), set[str]()
        for word in filter(terms, query.exclude):
            self._exclude(word)

    def _exclude(self, word: str) -> None:
        """Rule out a colour, a category, a brand or a material, or else pieces with those words."""
        if color := _named("color", word):
            self._unwanted_colors.add(color)  # the piece stays, if it comes in another
            return
        for facet in OF_PRODUCTS:
            if name := _named(facet, word):
                self._unwanted |= holders(self.index, facet, [name])
                return
        having = (self.index.get("name", t) | self.index.get("about", t) for t in terms(word))
        self._unwanted |= BitMap.intersection(self.index.everything, *having)

    def passing(self, among: BitMap | None = None) -> BitMap:
        """Return the products that meet every filter."""
        ids = self._products(self.query, self.index.everything if among is None else among)
        return self._variants(ids, self.query.color, self.query.size)

    def counts(self, facet: str, among: BitMap) -> dict[str, int]:
        """Return how many products each value of a facet gives alone, with the other filters."""
        if facet == SIZE_CHOICES:
            ids = self._products(self.query, among)
            return size_groups.counts(self.index, ids, self._with_label(ids, self.query.color))
        query, names = self.query, values(facet)
        if getattr(query, facet):
            query = replace(query, **{facet: ""})  # type: ignore[arg-type]
        ids = self._products(query, among)
        if facet == "color":
            names = [name for name in names if ids.intersect(self.index.get("color", name))]
            numbers = [len(self._variants(ids, [name], query.size)) for name in names]
        elif facet == "size":
            with_label = self._with_label(ids, query.color)
            numbers = [len(sizes.holders(name, with_label)) for name in names]
        else:
            ids = self._variants(ids, query.color, query.size)
            numbers = list(map(ids.intersection_cardinality, self._holders_of_each(facet, names)))
        return {name: number for name, number in zip(names, numbers, strict=True) if number}

    def _holders_of_each(self, facet: str, names: list[str]) -> Iterable[BitMap]:
        if facet in ("brand", "material"):  # there may be thousands, so none is copied
            return map(self.index.postings[facet].__getitem__, names)
        if facet == "category":
            return (categories.holders(self.index, name) for name in names)
        return (holders(self.index, facet, [name]) for name in names)

    def _products(self, query: Query, ids: BitMap) -> BitMap:
        index, ids = self.index, membership.within(self.index, query, ids - self._unwanted)
        if query.gender:
            ids &= holders(index, "gender", [query.gender])
        for facet in OF_PRODUCTS:
            if names := getattr(query, facet):
                ids &= holders(index, facet, names)
        if query.min_rating:
            good = (rating for rating in index.postings["rating"] if rating >= query.min_rating)
            ids &= index.union("rating", good)
        if query.reduced:
            ids -= index.get("percent_off", 0)
        return ids

    def exactly_sized(self, among: BitMap) -> BitMap:
        """Return those of the products whose size in stock needs no conversion."""
        with_label = self._with_label(among, self.query.color)
        found = (sizes.holders(size, with_label, exact=True) for size in self.query.size)
        return BitMap.union(BitMap(), BitMap(), *found) if self.query.size else among

    def _variants(self, ids: BitMap, colors: Sequence[str], wanted: Sequence[str]) -> BitMap:
        """Return the products with one variant that has a colour, a size, the price and stock."""
        if not wanted:
            return self._labelled(ids, colors, "", stocked=self.query.in_stock_only)
        with_label = self._with_label(ids, colors)
        return BitMap.union(BitMap(), BitMap(), *(sizes.holders(s, with_label) for s in wanted))

    def _with_label(self, ids: BitMap, colors: Sequence[str]) -> sizes.WithLabel:
        return cache(lambda label: self._labelled(ids, colors, label, stocked=True))

    def _labelled(self, ids: BitMap, colors: Sequence[str], label: str, *, stocked: bool) -> BitMap:
        found = BitMap()
        for color in self._colors(colors):
            found |= self.index.with_variant(ids, color, label, stocked, self._prices)
        return found

    def _colors(self, wanted: Sequence[str]) -> Sequence[str | None]:
        """Return the colour families to look in, where None is any and "" is having no colour."""
        if not self._unwanted_colors:
            return wanted or [None]
        names = wanted or self.index.postings["color"]
        return [name for name in names if name not in self._unwanted_colors]


def _groups(index: Index, ids: BitMap, sort_by: str, ranks: Sequence[BitMap]) -> Iterator[BitMap]:
    """Yield `ids` in groups from first to last. What is sold out comes after all the rest."""
    for stocked in (True, False):
        left = ids & index.get("in_stock", stocked)
        if sort_by in SORT_FIELDS:
            postings = index.postings[SORT_FIELDS[sort_by]]
            keys = sorted(postings, reverse=sort_by != "price_asc")
            yield from (left & postings[key] for key in keys if left.intersect(postings[key]))
        elif sort_by == "newest":
            yield left
        else:
            for rank in (*ranks, ids):
                if part := left & rank:
                    yield part & index.get("featured", True)
                    yield part & index.get("featured", False)
                    left -= part


def page(
    index: Index, ids: BitMap, sort_by: str, offset: int, limit: int, ranks: Sequence[BitMap] = ()
) -> list[int]:
    """Return one page of `ids`. Within a group ids decide, so pages never overlap.

    With no `sort_by`, a product stands in the first of `ranks` that holds it, or else after them.
    """
    found: list[int] = []
    for group in _groups(index, ids, sort_by, ranks) if offset < len(ids) else ():
        count = len(group)
        if offset < count:
            end = min(offset + limit - len(found), count)
            if sort_by == "newest":
                found += list(group[count - end : count - offset])[::-1]
            else:
                found += group[offset:end]
            if len(found) == limit:
                break
        offset = max(offset - count, 0)
    return found


def page_led_by(
    index: Index, ids: BitMap, first: Sequence[int], offset: int, limit: int
) -> list[int]:
    """Return one page of `ids`, where those that are in `first` lead in its order."""
    rest = ids - BitMap(first)
    found = list(islice(filter(ids.__contains__, first), offset, offset + limit))
    if len(found) == limit:
        return found
    return found + page(index, rest, "", max(offset - len(ids) + len(rest), 0), limit - len(found))
