"""Pieces and variants as results show them."""

from collections.abc import Sequence

from catalog.search import sizes
from catalog.services.choosing import describe_choice, listed_colors
from catalog.shelf import Item, Piece
from shop import money
from webmcp.errors import Result


def price_of(item: Item) -> Result:
    return {"price": money.plain(item.price)} | ({"was": money.plain(item.was)} if item.was else {})


def brief(piece: Piece, *, rating: bool = False) -> Result:
    entry = {"productId": piece.slug, "name": piece.name, **price_of(piece.cheapest)}
    if piece.brand:
        entry["brand"] = piece.brand
    if piece.price_varies:
        entry["priceVaries"] = True
    if piece.colors:
        entry["color"] = listed_colors(piece)
    if piece.sizes:
        entry["sizes"] = piece.sizes_in_stock
    if not piece.in_stock:
        entry["soldOut"] = True
    if rating:
        entry["rating"] = piece.rating
    return entry


def approximate_size(piece: Piece, asked: Sequence[str]) -> Result:
    """Name the piece's own size, where only a standard conversion makes it the one asked for."""
    own = sizes.converted(piece, asked).own
    return {"approximateSize": own} if own else {}


def variant(item: Item) -> Result:
    """Describe a variant. A stock of None means that it can always be ordered."""
    entry: Result = {**describe_choice(item), "price": money.plain(item.price), "stock": item.stock}
    return entry | ({"inStock": True} if item.stock is None else {})
