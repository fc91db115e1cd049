"""Recommendations: in stock, for one gender, within a budget and a size, each with a reason."""

from dataclasses import replace
from itertools import chain, zip_longest
from typing import NamedTuple

from catalog import shelf
from catalog.recommending import ranking, reasons
from catalog.search.finding import find
from catalog.search.query import Query
from catalog.search.size_runs import scale_of
from catalog.services import colorways
from catalog.shelf import Piece

SIMILAR, GOES_WITH = KINDS = ("similar", "goes_with")
RANKERS = {SIMILAR: ranking.similar, GOES_WITH: ranking.going_with}
REASONS = {SIMILAR: reasons.alike, GOES_WITH: reasons.worn_with}
#: Chosen beyond what is asked for, since only one colour of a design is shown.
SPARE = 3


class Recommendation(NamedTuple):
    piece: Piece
    reason: str
    kind: str = ""


def for_piece(piece: Piece, within: Query, limit: int) -> dict[str, list[Recommendation]]:
    """Return up to `limit` of each kind. `within` may set a category, a size and a budget."""
    seed = _seed(piece)
    query = replace(within, gender=seed.gender, in_stock_only=True)
    ids = shelf.look_up(
        ("recommended", seed, query, limit),
        lambda index: {k: rank(index, seed, query, limit + SPARE) for k, rank in RANKERS.items()},
    )
    found = {other.id: other for other in shelf.current().pieces(chain(*ids.values()))}
    chosen = {}
    for kind, own in ids.items():
        others = _one_of_each([found[pk] for pk in own if pk in found and found[pk].in_stock])
        chosen[kind] = [Recommendation(o, REASONS[kind](piece, o), kind) for o in others[:limit]]
    return chosen


def recommend(piece: Piece | None, kind: str, within: Query, limit: int) -> list[Recommendation]:
    """Return one kind, or both in turn. With no piece, return what is most popular."""
    if piece is None:
        query = replace(within, in_stock_only=True, sort_by="popularity")
        return [Recommendation(p, reasons.merit(p)) for p in find(query, limit=limit).pieces]
    by_kind = for_piece(piece, within, limit)
    if kind:
        return by_kind[kind]
    in_turn = filter(None, chain(*zip_longest(by_kind[GOES_WITH], by_kind[SIMILAR])))
    return list({each.piece: each for each in in_turn}.values())[:limit]


def _seed(piece: Piece) -> ranking.Seed:
    return ranking.Seed(
        id=piece.id,
        kind=piece.kind,
        category=piece.category,
        brand=piece.brand,
        gender=piece.gender or scale_of(piece).gender,
        color=reasons.main_color(piece),
        material=reasons.main_material(piece),
        price=piece.cheapest.price,
        colorways=tuple(other.id for other in colorways.others(piece)),
    )


def _one_of_each(pieces: list[Piece]) -> list[Piece]:
    """Return the first of each design, and after them its other colours."""
    first: dict[tuple[str, str], Piece] = {}
    for piece in pieces:
        first.setdefault((piece.brand, colorways.design_of(piece).stem.casefold()), piece)
    return list(dict.fromkeys([*first.values(), *pieces]))
