"""The order of what a phrase finds. Each sign of a good match is worth some points."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pyroaring import BitMap

from catalog import meaning
from catalog.search.conditions import Boost
from catalog.search.evidence import union
from catalog.search.matching import Match
from catalog.search.words import terms

MEETS, EXACT_SIZE, HOLDS, WHOLE_NAME = 60, 30, 20, 8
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
        yield from condition.boosts
    if match.query.size:
        yield match.filters.exactly_sized(match.ids), EXACT_SIZE
    if len(terms(reading.rest)) > 1:
        is_plain = all(unit.topic in ("kinds", "colors") for unit in reading.described)
        yield match.by_name, 1 if is_plain else WHOLE_NAME
    if reading.filters.gender:
        yield index.get("gender", reading.filters.gender), 1
    if target := reading.target_price:
        close = (p for p in index.postings["shown_price"] if abs(p - target) * 10 <= target)
        yield index.union("shown_price", close), 2
    yield from _by_meaning(match)


def _by_meaning(match: Match) -> Iterator[Boost]:
    wishes = list(match.conditions)
    if len(match.ids) < 2 or not any(wish.topic in VAGUE_TOPICS for wish in wishes):
        return
    words = " ".join(wish.part.value for wish in wishes if wish.part)
    if nearest := list(meaning.scores(words, match.ids) or ()):
        for share, points in NEAREST:
            yield BitMap(nearest[: max(round(len(match.ids) * share), 1)]), points


def _grouped(ids: BitMap, boosts: Iterable[Boost]) -> list[BitMap]:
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
    return [groups[score] for score in sorted(groups, reverse=True)]


def ranks(match: Match) -> list[BitMap]:
    """Return the products in groups of equal points, the best first."""
    return _grouped(match.ids, _boosts(match))
