"""Pieces that are one design in other colours, though they are separate products."""

import re
import secrets
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import QuerySet
from pyroaring import BitMap

from catalog import bulk, normalize, shelf
from catalog.models import Product
from catalog.search.words import terms, text_of
from catalog.shelf import Piece
from catalog.shelf.index import Index
from catalog.translations import translated
from catalog.vocabulary import colors, kinds, materials
from catalog.vocabulary.entries import ancestry, listed, load, tokens

#: Among more pieces that share a name's words, the name says too little.
MAX_CANDIDATES = 30
MAX_PRICE_RATIO = 1.4
MAX_COLOR_WORDS = 3
SUFFIX = re.compile(r"(.+)(?: (?:in|en|colore?|farbe) | [-–—|/] |, | \()(.+?)\)?", re.IGNORECASE)
#: The tags by which Shopify's themes tie such products together.
GROUP_TAG = re.compile(
    r"(?:ygroup|siblings?|colou?r[ _-]?(?:way[ _-]?)?group)[:_-].+", re.IGNORECASE
)
SKU_STEM = re.compile(r"((?=[A-Za-z]*\d)[A-Za-z\d]{5,})[-_./ ]")
SCENTED = ("beauty", "home")  # "Candle in Amber" names no colour


class Design(NamedTuple):
    """A piece's name without its colour, and the colour."""

    stem: str
    color: str
    #: Whether only the SKU can show that the end of the name is a colour.
    is_doubtful: bool = False


def design_of(piece: Piece) -> Design:
    return shelf.remembered_for(piece, "design", lambda: _design(piece))


def _design(piece: Piece) -> Design:
    own = " / ".join(piece.colors)
    if (match := SUFFIX.fullmatch(piece.own_name)) and (found := _suffixed(piece, *match.groups())):
        return found._replace(color=own or found.color)
    words = piece.own_name.split()
    for n in range(min(MAX_COLOR_WORDS, len(words) - 1), 0, -1):
        for color, stem in ((words[-n:], words[:-n]), (words[:n], words[n:])):
            text = " ".join(color)
            if tokens(text) == tokens(own) if own else _is_wearable_color(piece, text):
                return Design(" ".join(stem), own or text)
    return Design(piece.own_name, own)


def _suffixed(piece: Piece, stem: str, suffix: str) -> Design | None:
    if set(tokens(suffix)) & set(tokens(" ".join(piece.colors))) or _is_wearable_color(
        piece, suffix
    ):
        return Design(stem, suffix)
    if piece.colors or materials.named(suffix) or kinds.department(piece.kind) in SCENTED:
        return None
    is_said = re.search(rf"\bcolou?r:? {re.escape(suffix)}", text_of(piece.own_description), re.I)
    return Design(stem, suffix, is_doubtful=not (is_said or colors.family(suffix)))


def _is_wearable_color(piece: Piece, text: str) -> bool:
    return colors.is_color(text) and kinds.department(piece.kind) not in SCENTED


def color_of(piece: Piece) -> str:
    """Return the name by which a piece is offered among its colourways."""
    return translated(design_of(piece).color) or piece.name


def others(piece: Piece) -> list[Piece]:
    """Return the piece's other colours that are on sale.

    Staff's group decides where there is one. Else pieces are linked by a tag that groups them, or
    by brand, gender, kind and name, if their colours differ and their prices and fabrics agree.
    """
    if group := piece.colorway_group:
        return _besides(piece, shelf.look_up(("colorways", group), lambda i: _group(i, group)))
    tags = tuple(tag.casefold() for tag in listed(piece.tags) if GROUP_TAG.fullmatch(tag))
    design = design_of(piece)
    if not (tags or design.color):
        return []
    filing = (("brand", piece.brand), ("gender", piece.gender), ("colorway_group", ""))
    words = () if tags else tuple(terms(design.stem))
    ids = shelf.look_up(
        ("colorways", filing, tags, words), lambda i: _alike(i, filing, tags, words)
    )
    found = _besides(piece, ids)
    if tags:
        return found
    return _distinct(design, [other for other in found if _is_same_design(piece, other)])


def _group(index: Index, group: str) -> list[int]:
    return list(index.get("colorway_group", group)[:MAX_CANDIDATES])


def _alike(
    index: Index, filing: Iterable[tuple[str, str]], tags: Iterable[str], words: Iterable[str]
) -> list[int]:
    ids = index.union("tag", tags) if tags else index.everything
    postings = (*filing, *(("name", word) for word in words))
    ids = BitMap.intersection(ids, *(index.get(*posting) for posting in postings))
    return list(ids) if len(ids) <= MAX_CANDIDATES else []


def _besides(piece: Piece, ids: list[int]) -> list[Piece]:
    return shelf.current().pieces(pk for pk in ids if pk != piece.id)


def _is_same_design(one: Piece, other: Piece) -> bool:
    first, second = design_of(one), design_of(other)
    if "".join(tokens(first.stem)) != "".join(tokens(second.stem)) or not second.color:
        return False
    if kinds.department(one.kind) != kinds.department(other.kind):
        return False
    if (stem := _sku_stem(one)) and stem == _sku_stem(other):
        return True
    if first.is_doubtful or second.is_doubtful:
        return False
    low, high = sorted(map(_full_price, (one, other)))
    fibres = set(map(_main_fibre, (one, other))) - {""}
    return low == high or (bool(one.brand) and high <= low * MAX_PRICE_RATIO and len(fibres) < 2)


def _main_fibre(piece: Piece) -> str:
    key = materials.named(piece.own_facts.get("fabric", ""))
    return key and ancestry(load("materials")[key])[-1].key


def _sku_stem(piece: Piece) -> str:
    """Return what all of a piece's SKUs start with: AB1234 for "AB1234-BLK-S"."""
    stems = {match[1] if (match := SKU_STEM.match(item.sku)) else "" for item in piece.items}
    return stems.pop().upper() if len(stems) == 1 else ""


def _full_price(piece: Piece) -> int:
    return min(item.was or item.price for item in piece.items)


def _distinct(design: Design, found: list[Piece]) -> list[Piece]:
    """Leave out two that have one colour: they are two designs, and either may be the wrong one."""
    keys = [normalize.name_key(color) for color in (design.color, *map(color_of, found))]
    if keys.count(keys[0]) > 1:
        return []
    return [other for other, key in zip(found, keys[1:], strict=True) if keys.count(key) == 1]


def link(ids: Collection[int]) -> int:
    """Make these products and their present colourways one group, and return its size."""
    linked = {other.id for piece in shelf.current().pieces(ids) for other in others(piece)}
    products = Product.objects.filter(pk__in={*ids, *linked})
    return bulk.update("Linking colours", products, colorway_group=_new_group())


def unlink(products: QuerySet[Product]) -> None:
    """Give each product a group of its own."""
    with bulk.Job("Unlinking colours") as job:
        for product in bulk.in_batches(products):
            job.set(product, colorway_group=_new_group())


def _new_group() -> str:
    return secrets.token_hex(6)
