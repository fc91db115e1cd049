"""Comparisons."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _

from catalog.services.labels import DETAIL_LABELS
from catalog.shelf import Piece
from catalog.shelf.pieces import DETAILS
from shop import formats, money

MAX_COMPARED = 8
MAX_IN_COLUMNS = 3
UNKNOWN = "–"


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
