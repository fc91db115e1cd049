"""Pieces and variants as results show them."""

from collections.abc import Sequence

from catalog.search import sizes
from catalog.services.choosing import describe_choice, listed_colors
from catalog.shelf import Item, Piece
from shop import market_choice, money
from webmcp import page
from webmcp.errors import Result


def price_of(item: Item) -> Result:
    return {"price": money.plain(item.price)} | ({"was": money.plain(item.was)} if item.was else {})


def _ships_on(items: list[Item]) -> Result:
    """Return the day by which all of these pre-orders ship. None means that it is not known."""
    days = [item.ships_on for item in items if item.ships_on]
    return {"shipsOn": max(days) if len(days) == len(items) else None}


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
    if preorders := [item for item in piece.items if item.is_preorder]:
        sizes = list(dict.fromkeys(item.size for item in preorders if item.size))
        entry["preorder"] = _ships_on(preorders) | ({"sizes": sizes} if sizes else {})
    if not piece.in_stock:
        entry["soldOut"] = True
    if rating:
        entry["rating"] = piece.rating
    return entry | remote_links(piece)


def remote_links(piece: Piece, color: str = "") -> Result:
    """Return a piece's page and picture for a remote caller, which has no page that shows them."""
    if not page.current_remote():
        return {}
    pictures = piece.pictures_of(color) if color else piece.pictures
    image = {"image": page.address(pictures[0].url)} if pictures else {}
    return {"url": page.address(market_choice.in_market(piece.url)), **image}


def approximate_size(piece: Piece, asked: Sequence[str]) -> Result:
    """Name the piece's own size, where only a standard conversion makes it the one asked for."""
    own = sizes.converted(piece, asked).own
    return {"approximateSize": own} if own else {}


def variant(item: Item) -> Result:
    """Describe a variant. A stock of None means that it can always be ordered."""
    entry: Result = {**describe_choice(item), "price": money.plain(item.price), "stock": item.stock}
    if item.on_hand is not None and item.in_stock:
        limit = {} if item.stock is None else {"available": item.stock}
        preorder = _ships_on([item]) | limit
        return entry | {"stock": item.on_hand, "inStock": item.ships_now, "preorder": preorder}
    return entry | ({"inStock": True} if item.stock is None else {})
