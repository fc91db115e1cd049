"""Bitmaps of product ids, by everything that can be filtered, sorted or searched."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import product as combinations
from typing import Any, NamedTuple

from pyroaring import BitMap

from catalog.search.postings import FIELDS, word_postings, wording
from catalog.shelf import pricing
from catalog.shelf.pieces import DETAILS, Piece
from catalog.shelf.price_postings import OF_THE_CARD, PricePostings, source_of
from catalog.shelf.pricing import Basis

NOTHING = BitMap()
MAX_TIERS = 12
UNTIERED = -1  # stands for the tier, in a product with more prices than MAX_TIERS

Posting = tuple[Any, Any]  # a field and a key
VariantKey = tuple[int, str | None, str | None, bool | None]  # tier, colour, size, in stock


class Offer(NamedTuple):
    """What the filters know of a variant."""

    basis: Basis
    color: str
    size: str
    in_stock: bool


class Record(NamedTuple):
    """What a product is indexed under, so that a change edits only the postings that differ."""

    gender: str
    category: str
    brand: str
    origin: str
    size_system: str
    colorway_group: str
    featured: bool
    in_stock: bool
    rating: float
    sold: int
    shown: tuple[Basis, ...]  # of the variants whose price the card may show
    offers: tuple[Offer, ...]
    wording: int  # a hash, since the words would take more memory than all the rest


SINGLE_FIELDS = Record._fields[:-2]


class PriceRange(NamedTuple):
    """Two limits, and for each tier the products whose price in that tier is within them."""

    low: int | None
    high: int | None
    tiers: dict[int, BitMap]

    def holds_any(self, bases: list[Basis], priced_by: pricing.Pricing) -> bool:
        """Return whether any of them has a price within the limits."""
        low, high = self.low or 0, math.inf if self.high is None else self.high
        return any(low <= priced_by.prices(basis)[0] <= high for basis in bases)


class _Postings(dict[Any, dict[Any, BitMap]]):
    """Each field's bitmaps by key. It notes which fields are read."""

    def __init__(self) -> None:
        self.read: set[Any] = set()
        self.prices = PricePostings()

    def __getitem__(self, field: Any) -> dict[Any, BitMap]:
        if field in OF_THE_CARD:
            return self.by_price(field)
        self.read.add(field)
        return self.get(field) or {}

    def by_price(self, field: Any) -> dict[int, BitMap]:
        """Return a field whose keys are those of the market in force."""
        return self.prices.get(pricing.current(), field, self[source_of(field)])


class Index:
    """`postings[field][key]` holds the products that have that key.

    Colour, size, stock and price must hold for one variant together. So a product's variants are
    grouped into tiers by the basis of their price, and both "variant" keys
    (tier, colour, size, in stock) and ("basis", tier) fields name the tier. None stands for any.
    Every search visits every tier, so a product with very many prices keeps them in lists.
    Prices, "shown_price" and "percent_off" are those of the market in force.
    """

    def __init__(self) -> None:
        self.postings = _Postings()
        #: Counts the changes.
        self.version = 0
        self._changed_at: dict[Any, int] = {}
        self._records: dict[int, Record] = {}
        self._untiered: dict[int, dict[VariantKey, list[Basis]]] = {}

    @property
    def everything(self) -> BitMap:
        return self.get("on_sale", True)

    def get(self, field: Any, key: Any) -> BitMap:
        return self.postings[field].get(key, NOTHING)

    def union(self, field: Any, keys: Iterable[Any]) -> BitMap:
        postings = self.postings[field]
        return BitMap.union(BitMap(), NOTHING, *(postings.get(key, NOTHING) for key in keys))

    def has_changed(self, fields: Iterable[Any], since: int) -> bool:
        """Return whether any of the fields has changed since that version."""
        return any(self._changed_at.get(field, 0) > since for field in fields)

    def note_change(self, field: Any) -> None:
        """Count a field as changed whose data is kept elsewhere."""
        self.version += 1
        self._changed_at[field] = self.version

    def price_range(self, low: int | None, high: int | None) -> PriceRange:
        """Return the limits in the form that `with_variant` takes."""
        tiers = {}
        for tier in self.postings["tier"]:
            if tier == UNTIERED or (low is None and high is None):
                tiers[tier] = self.everything
            else:
                prices = self.postings.by_price(("price", tier))
                within = (p for p in prices if p >= (low or 0) and (high is None or p <= high))
                tiers[tier] = BitMap.union(BitMap(), NOTHING, *(prices[p] for p in within))
        return PriceRange(low, high, tiers)

    def with_variant(
        self, among: BitMap, color: str | None, size: str, in_stock: bool, prices: PriceRange
    ) -> BitMap:
        """Return the products that have one variant with all of these. Colour None is any."""
        found, variants = BitMap(), self.postings["variant"]
        for tier, priced in prices.tiers.items():
            key = (tier, color, size or None, in_stock or None)
            if not (holders := variants.get(key)):
                continue
            if tier != UNTIERED or (prices.low is None and prices.high is None):
                found |= holders & priced & among
            else:
                self.postings.read.add(("price", UNTIERED))
                bases, priced_by = self._untiered, pricing.current()
                found.update(
                    p for p in holders & among if prices.holds_any(bases[p][key], priced_by)
                )
        return found

    def copy(self) -> "Index":
        other = Index()
        for field, postings in self.postings.items():
            other.postings[field] = {key: ids.copy() for key, ids in postings.items()}
        other._records, other._untiered = self._records.copy(), self._untiered.copy()
        return other

    def replace(self, ids: Collection[int], pieces: Collection[Piece]) -> None:
        """Index `pieces` as they now are, and forget those of `ids` that are not among them."""
        self.version += 1
        by_id = {piece.id: piece for piece in pieces}
        added: dict[Posting, list[int]] = defaultdict(list)
        removed: dict[Posting, list[int]] = defaultdict(list)
        reworded = BitMap()
        for pk in ids:
            old, new = self._records.get(pk), _record(by_id[pk]) if pk in by_id else None
            if old == new:
                continue
            before, after = _postings(old), _postings(new)
            if not (old and new and old.wording == new.wording):
                reworded.update([pk] if old else [])
                after.update(word_postings(wording(by_id[pk])) if new else ())
            for posting in before - after:
                removed[posting].append(pk)
            for posting in after - before:
                added[posting].append(pk)
            self._keep(pk, new)
        self._remove_words(reworded)
        for (field, key), holders in removed.items():
            self._remove(field, key, BitMap(holders))
        for (field, key), holders in added.items():
            self.postings.setdefault(field, {}).setdefault(key, BitMap()).update(holders)
            self._changed_at[field] = self.version
        self.postings.prices.follow(removed, added)

    def _keep(self, pk: int, record: Record | None) -> None:
        self._records.pop(pk, None)
        if self._untiered.pop(pk, None):
            self._changed_at["price", UNTIERED] = self.version
        if record:
            self._records[pk] = record
            if len({offer.basis for offer in record.offers}) > MAX_TIERS:
                self._untiered[pk] = _bases_by_variant(record.offers)

    def _remove(self, field: Any, key: Any, ids: BitMap) -> None:
        postings = self.postings[field]
        postings[key] -= ids
        if not postings[key]:
            del postings[key]
        self._changed_at[field] = self.version

    def _remove_words(self, ids: BitMap) -> None:
        """Take products out of the postings of all words, since records do not list theirs."""
        for field in FIELDS if ids else ():
            for key in [key for key, held in self.postings[field].items() if held.intersect(ids)]:
                self._remove(field, key, ids)


#: Many products have the same offers, and these let them share one object.
_offer = lru_cache(maxsize=16_384)(Offer)


@lru_cache(maxsize=4096)
def _shared(values: tuple[Any, ...]) -> tuple[Any, ...]:
    return values


def _record(piece: Piece) -> Record:
    offers = (_offer(i.basis, i.color_family, i.size, i.ships_now) for i in piece.items)
    shown = [item.basis for item in piece.items if item.in_stock] or [i.basis for i in piece.items]
    return Record(
        gender=piece.gender,
        category=piece.category,
        brand=piece.brand,
        origin=piece.details[DETAILS.index("origin")],
        size_system=piece.size_system,
        colorway_group=piece.colorway_group,
        featured=piece.featured,
        in_stock=piece.in_stock,
        rating=piece.rating or 0,
        sold=piece.sold,
        shown=_shared(tuple(dict.fromkeys(shown))),
        offers=_shared(tuple(offers)),
        wording=hash(wording(piece)),
    )


def _postings(record: Record | None) -> set[Posting]:
    """Return all that a product is indexed under, except for its words."""
    if record is None:
        return set()
    postings: set[Posting] = {("on_sale", True), *zip(SINGLE_FIELDS, record, strict=False)}
    bases = list(dict.fromkeys(offer.basis for offer in record.offers))
    for basis, color, size, in_stock in record.offers:
        tier = bases.index(basis) if len(bases) <= MAX_TIERS else UNTIERED
        if tier != UNTIERED:
            postings.add((("basis", tier), basis))
        postings |= _variant_postings(tier, color, size, in_stock)
    return postings


def _variant_keys(tier: int, color: str, size: str, in_stock: bool) -> Iterator[VariantKey]:
    return combinations((tier,), (color, None), (size, None), (True, None) if in_stock else (None,))


@lru_cache(maxsize=4096)
def _variant_postings(tier: int, color: str, size: str, in_stock: bool) -> frozenset[Posting]:
    variants = (("variant", key) for key in _variant_keys(tier, color, size, in_stock))
    return frozenset({("tier", tier), ("color", color), ("size", size), *variants})


def _bases_by_variant(offers: Iterable[Offer]) -> dict[VariantKey, list[Basis]]:
    bases: dict[VariantKey, dict[Basis, None]] = defaultdict(dict)
    for basis, color, size, in_stock in offers:
        for key in _variant_keys(UNTIERED, color, size, in_stock):
            bases[key][basis] = None
    return {key: list(distinct) for key, distinct in bases.items()}
