"""Recommendations and comparisons."""

from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import NamedTuple

from django.utils.translation import gettext as _

from catalog.search.finding import counts, find
from catalog.search.query import Query
from catalog.services.labels import DETAIL_LABELS
from catalog.shelf import Piece
from catalog.shelf.pieces import DETAILS
from shop import formats, money

MAX_COMPARED = 8
MAX_IN_COLUMNS = 3
UNKNOWN = "–"


def recommend(piece: Piece | None, *, category: str = "", limit: int = 8) -> dict[Piece, str]:
    """Pieces in stock, each with the reason for it."""
    gender = piece.gender if piece else ""

    def best(reason: str, sort_by: str, **filters: str) -> list[tuple[Piece, str]]:
        query = Query(gender=gender, in_stock_only=True, sort_by=sort_by, **filters)  # type: ignore[arg-type]
        return [(other, reason) for other in find(query, limit=limit + 1).pieces]

    if piece is None:
        ranked = best("", "popularity", category=category)
        return {other: _merit(other) for other, _ in ranked[:limit]}
    own, color = category or piece.category, piece.items[0].color_family
    sources = []
    if color:
        sources.append(best(f"Also in {color.lower()}", "rating", category=own, color=color))
    if piece.brand:
        sources.append(
            best(f"Also by {piece.brand}", "popularity", category=category, brand=piece.brand)
        )
    if not category:
        others = counts(Query(gender=gender, in_stock_only=True), ["category"])["category"]
        others.pop(piece.category, None)
        if others:
            other = max(others, key=others.__getitem__)
            sources.append(best("To wear with it", "popularity", category=other))
    sources.append(best(f"More {own.lower() or 'pieces'}", "popularity", category=own))
    chosen: dict[Piece, str] = {}
    for row in zip_longest(*sources):
        for candidate, reason in filter(None, row):
            if candidate.id != piece.id and len(chosen) < limit:
                chosen.setdefault(candidate, reason)
    return chosen


def _merit(piece: Piece) -> str:
    if piece.rating and piece.rating >= 4.5:
        return f"Rated {piece.rating} of 5"
    return "Chosen often" if piece.sold else "In stock now"


class Row(NamedTuple):
    name: str  # in English, for tools
    label: str
    values: list[str]

    @property
    def differs(self) -> bool:
        return len(set(self.values)) > 1


def _rows(pieces: list[Piece], prices: list[str], stars: Callable[[float], str] = str) -> list[Row]:
    return [
        Row("Price", _("Price"), prices),
        *(
            Row(
                name.title(), str(DETAIL_LABELS[name]), [p.facts.get(name, UNKNOWN) for p in pieces]
            )
            for name in DETAILS
        ),
        Row("Rating", _("Rating"), [stars(p.rating) if p.rating else UNKNOWN for p in pieces]),
    ]


def _differences_first(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: not row.differs)


def compare(pieces: list[Piece]) -> list[Row]:
    """Return every attribute of the pieces, differences first."""
    return _differences_first(_rows(pieces, [money.plain(p.cheapest.price) for p in pieces]))


def _sizes_in_stock(piece: Piece) -> str:
    sizes = sorted(piece.sizes_in_stock, key=piece.sizes.index)
    return ", ".join(sizes) or (_("Sold out") if piece.sizes else UNKNOWN)


def _price(piece: Piece) -> str:
    price = money.display(piece.cheapest.price)
    return _("From %(price)s") % {"price": price} if piece.price_varies else price


def compare_for_people(pieces: list[Piece]) -> list[Row]:
    """Return the attributes that any of the pieces has, and the sizes in stock."""
    price, *details = _rows(pieces, list(map(_price, pieces)), lambda n: formats.number(n, 1))
    sizes = Row("Sizes in stock", _("Sizes in stock"), list(map(_sizes_in_stock, pieces)))
    rows = (price, sizes, *details)
    return _differences_first(row for row in rows if set(row.values) - {UNKNOWN})


def layout(view: str, count: int) -> str:
    if view in ("parallel", "serial"):
        return view
    return "parallel" if count <= MAX_IN_COLUMNS else "serial"
