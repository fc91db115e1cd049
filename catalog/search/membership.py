"""Which products a collection or a designer's page holds, by the shelf's index."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pyroaring import BitMap

from catalog import shelf
from catalog.models import Collection, CollectionPick, CollectionRule
from catalog.search import categories
from catalog.search.query import Query
from catalog.services import showcases
from catalog.shelf import Piece
from catalog.shelf.index import Index
from shop import markets
from shop.current import setting

Subject = CollectionRule.Subject


class Rule(NamedTuple):
    subject: str
    negated: bool
    value: str


class Definition(NamedTuple):
    rules: Sequence[Rule] = ()
    needs_all: bool = True
    sort_by: str = ""
    name: str = ""


@setting
def definitions() -> dict[int, Definition]:
    """Return every collection by id, published or not."""
    rules = defaultdict(list)
    for pk, subject, negated, *values in CollectionRule.objects.values_list(
        "collection", "subject", "negated", "brand__name", "category__name", "value"
    ):
        rules[pk].append(Rule(subject, negated, next(filter(None, values), "")))
    return {
        pk: Definition(rules[pk], match == Collection.Match.ALL, *rest)
        for pk, match, *rest in Collection.objects.values_list("pk", "match", "sort_by", "name")
    }


def definition(collection_id: int) -> Definition:
    return definitions().get(collection_id, Definition())


@setting
def _picks() -> dict[int, Sequence[int]]:
    return {}


def picked(collection_id: int) -> Sequence[int]:
    """Return the products picked by hand, in their order. They are read when first needed."""
    known = _picks()
    if collection_id not in known:
        rows = CollectionPick.objects.filter(collection=collection_id)
        known[collection_id] = array("I", rows.values_list("product", flat=True))
    return known[collection_id]


def _priced(index: Index, low: int | None, high: int | None) -> BitMap:
    """A rule's price is in the shop's currency, so every market gets the same pieces."""
    with markets.using(markets.home()):
        prices = index.postings["shown_price"]
        within = (p for p in prices if p >= (low or 0) and (high is None or p <= high))
        return index.union("shown_price", within)


def _newest(count: int) -> BitMap:
    return shelf.look_up(("newest", count), lambda index: index.everything[-count:])


def _having(index: Index, subject: str, value: str) -> BitMap:
    match subject:
        case Subject.REDUCED:
            return index.everything - index.get("percent_off", 0)
        case Subject.IN_STOCK | Subject.FEATURED:
            return index.get(subject, True)
        case _ if not value:
            return BitMap()
        case Subject.MIN_PRICE:
            return _priced(index, int(value), None)
        case Subject.MAX_PRICE:
            return _priced(index, None, int(value))
        case Subject.NEWEST:
            return _newest(int(value))
        case Subject.CATEGORY:
            return categories.holders(index, value)
        case Subject.GENDER:
            return index.union("gender", [value, ""])  # a piece without one is for everyone
        case Subject.TAG:
            return index.get("tag", value.casefold())
    return index.get(subject, value)


def meeting(index: Index, wanted: Definition) -> BitMap:
    """Return the products that the rules find. No rules find none."""
    if not wanted.rules:
        return BitMap()
    found = []
    for subject, negated, value in wanted.rules:
        having = _having(index, subject, value)
        found.append(index.everything - having if negated else index.everything & having)
    return (BitMap.intersection if wanted.needs_all else BitMap.union)(found[0], *found)


def members(collection_id: int) -> BitMap:
    """Return a collection's products on sale, whether it is published or not. Do not change it."""

    def ask(index: Index) -> BitMap:
        by_hand = BitMap(picked(collection_id)) & index.everything
        return by_hand | meeting(index, definition(collection_id))

    return shelf.look_up(("collection", collection_id), ask)


def contains(collection_id: int, piece: Piece) -> bool:
    """Return whether a collection holds the piece as it is now, even while the index lags."""
    if not shelf.current().is_behind:
        return piece.id in members(collection_id)
    alone = Index()
    alone.replace([piece.id], [piece])
    return piece.id in picked(collection_id) or bool(meeting(alone, definition(collection_id)))


def within(index: Index, query: Query, ids: BitMap) -> BitMap:
    """Return those of the products that are on the page that a query looks within, if any."""
    if not (query.collection or query.designer):
        return ids
    if not (shown := showcases.of_query(query)):
        return BitMap()
    return ids & (members(shown.id) if query.collection else index.get("brand", shown.own_name))
