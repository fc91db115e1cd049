"""Why a piece is recommended. Each reason is checked against the two pieces themselves."""

from collections.abc import Iterator
from itertools import islice

from django.utils.translation import gettext as _

from catalog.shelf import Piece
from catalog.vocabulary import colors, kinds, materials
from catalog.vocabulary.entries import Entry, load
from shop import formats, languages, money

MAX_LIKENESSES = 2
WELL_RATED = 4.5


def main_material(piece: Piece) -> str:
    return materials.named(piece.own_facts.get("fabric", ""))


def main_color(piece: Piece) -> str:
    """Return the colour family of the variant that a piece's page opens with."""
    return max(piece.items, key=lambda item: item.in_stock).color_family


def alike(piece: Piece, other: Piece) -> str:
    """Return what the other is and has in common with the piece, and how much less it costs."""
    parts = [_kind(other), *islice(_likenesses(piece, other), MAX_LIKENESSES)]
    if (saving := piece.cheapest.price - other.cheapest.price) > 0 and not other.price_varies:
        parts.append(_("%(amount)s less") % {"amount": money.display(saving)})
    return " · ".join(filter(None, parts))


def worn_with(piece: Piece, other: Piece) -> str:
    reason = _("%(kind)s to wear with it") % {"kind": _kind(other)}
    return f"{reason} · {_('Same label')}" if piece.brand and piece.brand == other.brand else reason


def merit(piece: Piece) -> str:
    if piece.rating and piece.rating >= WELL_RATED:
        return _("Rated %(rating)s of 5") % {"rating": formats.number(piece.rating, 1)}
    return _("Chosen often") if piece.sold else _("In stock now")


def _kind(piece: Piece) -> str:
    return kinds.label(piece.kind, languages.active()) if piece.kind else piece.category


def _likenesses(piece: Piece, other: Piece) -> Iterator[str]:
    if (material := main_material(piece)) and material == main_material(other):
        yield _also_in(load("materials")[material])
    family = main_color(piece)
    is_plain = family in colors.FAMILIES and family not in (colors.MULTICOLOUR, colors.OTHER)
    if is_plain and any(item.in_stock and item.color_family == family for item in other.items):
        yield _also_in(load("colors")[family])
    if piece.brand and piece.brand == other.brand:
        yield _("Same label")


def _also_in(entry: Entry) -> str:
    # Translators: the name of a colour or a material, such as "black" or "silk".
    return _("Also in %(name)s") % {"name": (entry[languages.active()] or entry["en"])[0]}
