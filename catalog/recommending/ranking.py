"""Chooses recommendations from the index alone, so that their cost does not grow with the shop."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from math import log
from typing import NamedTuple

from pyroaring import BitMap

from catalog import shelf
from catalog.search.filters import Filters
from catalog.search.query import Query
from catalog.shelf.index import Index
from catalog.vocabulary import kinds, materials, outfits

PRICE_STEP = 1.5  # from one band of prices to the next
#: What nests under these is too varied to be alike: a skirt is not like trousers.
BROAD_KINDS = (*kinds.DEPARTMENTS, "bottoms", "jewelry", "underwear", "hosiery")


class Seed(NamedTuple):
    """What is known of the piece that recommendations are for."""

    id: int
    kind: str
    category: str
    brand: str
    gender: str
    color: str
    material: str  # the key of its main one
    price: int
    colorways: tuple[int, ...]


def similar(index: Index, seed: Seed, query: Query, limit: int) -> list[int]:
    """Return pieces of the seed's kind, or the nearest: first those most like it."""
    allowed, exact = _allowed(seed, query)
    kin = [index.get("kind", kind) for kind in _kin(seed.kind)]
    if not seed.kind or seed.kind in BROAD_KINDS:
        kin = [index.get("category", seed.category) & index.get("kind", seed.kind or None)]
        kin += [index.get("category", seed.category)] if seed.category and not seed.kind else []
    ids = allowed & BitMap.union(BitMap(), BitMap(), *kin)
    steps = _by_formality()
    preferences = [
        exact,
        *kin,
        steps.get(outfits.formality(seed.kind), BitMap()),
        ids - _out_of_season(seed),
        _priced_near(seed.price, below=2, above=1),
        _priced_near(seed.price, below=4, above=2),
        index.get("main_material", seed.material and materials.label(seed.material)),
        index.get("color", seed.color or None),
        index.get("brand", seed.brand or None),
        index.get("gender", seed.gender),
        _priced_near(seed.price, below=1, above=0),
    ]
    return list(islice(_ranked(ids, preferences, seed.id), limit))


def going_with(index: Index, seed: Seed, query: Query, limit: int) -> list[int]:
    """Return a piece for each place in an outfit around the seed, then a second for each."""
    allowed, exact = _allowed(seed, query)
    own, as_formal = outfits.formality(seed.kind), BitMap()
    for step, ids in _by_formality().items():
        if abs(step - own) > outfits.MAX_FORMALITY_GAP:
            allowed -= ids
        elif abs(step - own) < outfits.MAX_FORMALITY_GAP:
            as_formal |= ids
    allowed -= _out_of_season(seed) | index.union("kind", outfits.never_worn())
    colors = outfits.colors_with(seed.color)
    suited, best_suited = index.union("color", colors), index.union("color", colors[:3])
    affordable = _priced_near(seed.price, below=5, above=1)
    as_dear, season = _priced_near(seed.price, below=2, above=1), _season_of(seed)
    in_season = _by_season().get(season, BitMap())
    places = []
    for place in outfits.partners(seed.kind, season):
        ids = allowed & index.union("kind", place)
        allowed -= ids
        preferences = [
            exact,
            as_formal,
            suited,
            index.get("gender", seed.gender) if not seed.gender else ids,
            affordable,
            *(index.get("kind", kind) for kind in place[:-1]),
            index.get("brand", seed.brand or None),
            in_season,
            as_dear,
            best_suited,
        ]
        places.append(_ranked(ids, preferences, seed.id))
    found: list[int] = []
    while len(found) < limit and (more := [pk for each in places for pk in islice(each, 1)]):
        found += more
    return found[:limit]


def _allowed(seed: Seed, query: Query) -> tuple[BitMap, BitMap]:
    """Return the other pieces that meet the query, and those that need no size converted."""

    def ask(index: Index) -> tuple[BitMap, BitMap]:
        filters = Filters(index, query)
        return (ids := filters.passing()), filters.exactly_sized(ids)

    ids, exact = shelf.look_up(("may be recommended", query), ask)
    own = BitMap([seed.id, *seed.colorways])
    return ids - own, exact - own


def _kin(kind: str) -> list[str]:
    """Return a kind, those that stand in for it, and those that it nests under."""
    if not kind:
        return []
    lineage = [each for each in kinds.lineage(kind) if each not in BROAD_KINDS]
    wider = lineage[1:] or [each for each in kinds.lineage(kind) if each in ("shoes", "bags")]
    return [kind, *kinds.entry(kind)["near"], *wider]


def _ranked(ids: BitMap, preferences: Sequence[BitMap], after: int) -> Iterator[int]:
    """Yield ids by the first preference, then the second, and so on.

    Equals start after the seed's own id, so that not every page ends up with the same few.
    """
    for n, preferred in enumerate(preferences):
        if 0 < ids.intersection_cardinality(preferred) < len(ids):
            yield from _ranked(ids & preferred, preferences[n + 1 :], after)
            yield from _ranked(ids - preferred, preferences[n + 1 :], after)
            return
    start = ids.rank(after)
    yield from (ids[n] for n in chain(range(start, len(ids)), range(start)))


def _band(price: int) -> int:
    return int(log(max(price, 1), PRICE_STEP))


def _priced_near(price: int, *, below: int, above: int) -> BitMap:
    def ask(index: Index) -> BitMap:
        prices = index.postings["shown_price"]
        return index.union("shown_price", (p for p in prices if -below <= _band(p) - band <= above))

    band = _band(price)
    return shelf.look_up(("priced near", band, below, above), ask)


def _by_formality() -> dict[float, BitMap]:
    def ask(index: Index) -> dict[float, BitMap]:
        steps: dict[float, BitMap] = defaultdict(BitMap)
        left = index.everything
        for kind in outfits.graded_kinds():
            steps[outfits.formality(kind)] |= left & index.get("kind", kind)
            left = left - index.get("kind", kind)
        steps[outfits.formality("")] |= left
        return dict(steps)

    return shelf.look_up("by formality", ask)


def _by_season() -> dict[str, BitMap]:
    """Return each season's pieces. One that is for both is for neither."""

    def ask(index: Index) -> dict[str, BitMap]:
        seasons = outfits.seasons().values()
        by_kind = [index.union("kind", names) for names, _ in seasons]
        by_material = [
            index.union("main_material", map(materials.label, keys)) for _, keys in seasons
        ]
        settled = BitMap.union(BitMap(), *by_kind) | BitMap.intersection(*by_material)
        rows = zip(outfits.seasons(), by_kind, by_material, strict=True)
        return {name: own | (made - settled) for name, own, made in rows}

    return shelf.look_up("by season", ask)


def _season_of(seed: Seed) -> str:
    return next((name for name, ids in _by_season().items() if seed.id in ids), "")


def _out_of_season(seed: Seed) -> BitMap:
    season = _season_of(seed)
    others = (ids for name, ids in _by_season().items() if season and name != season)
    return BitMap.union(BitMap(), BitMap(), *others)
