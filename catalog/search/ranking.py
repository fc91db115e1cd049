"""The order of what a phrase finds. Each sign of a good match is worth some points."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from pyroaring import BitMap

from catalog import meaning
from catalog.search.conditions import Boost
from catalog.search.evidence import union
from catalog.search.matching import Match

MEETS, PAIRED, EXACT_SIZE, HOLDS, WHOLE_NAME, FAVOURED, OWN_DEPARTMENT = 60, 50, 30, 20, 8, 5, 4
#: To vary the first row, a piece of another kind may lead from so many points behind.
MAX_BEHIND = 4
#: The model's share of the products that are nearest in meaning, and their points.
NEAREST = ((0.03, 1), (0.1, 1), (0.3, 1))
#: Bitmaps answer the other wishes exactly, so the model could only disturb their order.
VAGUE_TOPICS = ("needs", "word", "attributes", "mention")


def _boosts(match: Match) -> Iterator[Boost]:
    index, reading = match.index, match.reading
    for condition in match.conditions.values():
        if condition.firmness:
            yield condition.met_by, MEETS
            yield condition.holders, HOLDS
        yield condition.favoured, FAVOURED
        yield from condition.boosts
    yield _as_paired(match), PAIRED
    if match.query.size:
        yield match.filters.exactly_sized(match.ids), EXACT_SIZE
    if len(reading.described) > 1:
        is_plain = all(unit.topic in ("kinds", "colors") for unit in reading.described)
        yield match.by_name, 1 if is_plain else WHOLE_NAME
    if reading.filters.gender:
        yield index.get("gender", reading.filters.gender), OWN_DEPARTMENT
    if target := reading.target_price:
        close = (p for p in index.postings["shown_price"] if abs(p - target) * 10 <= target)
        yield index.union("shown_price", close), 2
    yield from _by_meaning(match)


def _as_paired(match: Match) -> BitMap:
    """Return the red dresses and the blue skirts of "red dress or blue skirt"."""
    by_topic = {wish.topic: wish.options for wish in match.conditions}
    kinds, shades = by_topic.get("kinds", []), by_topic.get("colors", [])
    if len(kinds) < 2 or len(kinds) != len(shades):
        return BitMap()
    topics = [unit.topic for unit in sorted(kinds + shades, key=lambda unit: unit.start)]
    if any(one == other for one, other in pairwise(topics)):
        return BitMap()
    return union(
        match.index.get("kind", kind.entry.key) & match.index.get("shade", shade.entry.key)
        for kind, shade in zip(kinds, shades, strict=True)
        if kind.entry and shade.entry
    )


def _by_meaning(match: Match) -> Iterator[Boost]:
    wishes = list(match.conditions)
    if len(match.ids) < 2 or not any(wish.topic in VAGUE_TOPICS for wish in wishes):
        return
    words = " ".join(match.reading.part_of[wish].value for wish in wishes)
    if nearest := list(meaning.scores(words, match.ids) or ()):
        for share, points in NEAREST:
            yield BitMap(nearest[: max(round(len(match.ids) * share), 1)]), points


def _grouped(ids: BitMap, boosts: Iterable[Boost]) -> dict[int, BitMap]:
    groups = {0: ids}
    for gaining, points in boosts:
        if not 0 < gaining.intersection_cardinality(ids) < len(ids):
            continue
        after: dict[int, list[BitMap]] = defaultdict(list)
        for score, group in groups.items():
            if inside := group & gaining:
                after[score + points].append(inside)
            if len(inside) < len(group):
                after[score].append(group - inside)
        groups = {score: union(each) if each[1:] else each[0] for score, each in after.items()}
    return {score: groups[score] for score in sorted(groups, reverse=True)}


def _one_of_each(match: Match, groups: dict[int, BitMap]) -> list[BitMap]:
    """Return the best of each kind that suits a need, so that a gift is not five bracelets."""
    binding = (wish for wish, condition in match.conditions.items() if condition.firmness)
    keys = [
        key for wish in binding if wish.topic == "needs" for e in wish.entries for key in e["best"]
    ]
    stocked, leaders = match.index.get("in_stock", True), []
    scores = [score for score, ids in groups.items() if keys and ids.intersect(stocked)]
    for score in (each for each in scores if each >= scores[0] - MAX_BEHIND):
        for key in list(keys):
            if ids := groups[score] & stocked & match.index.get("kind", key):
                leaders.append(ids[:1])
                keys.remove(key)
    return leaders


def _nearest_in_price(match: Match, price: int) -> list[BitMap]:
    postings = match.index.postings["shown_price"]
    prices = [each for each in postings if match.ids.intersect(postings[each])]
    prices.sort(key=lambda each: abs(each - price))
    return [ids & postings[each] for ids in (match.exact, match.ids) for each in prices]


def ranks(match: Match) -> list[BitMap]:
    """Return the products in groups, the best first."""
    if (price := match.reading.unmet_price) is not None:
        return _nearest_in_price(match, price)
    groups = _grouped(match.ids, _boosts(match))
    return [*_one_of_each(match, groups), *groups.values()]
