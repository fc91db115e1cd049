"""Pieces and variants as results show them."""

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


def variant(item: Item) -> Result:
    """Describe a variant. A stock of None means that it can always be ordered."""
    entry: Result = {**describe_choice(item), "price": money.plain(item.price), "stock": item.stock}
    return entry | ({"inStock": True} if item.stock is None else {})
