"""What the cards need beside a tool's result: amounts and labels as the shop's pages write them.

It goes in the result's `_meta`, which a host gives to the cards and keeps from the model.
"""

from collections.abc import Callable
from decimal import Decimal
from typing import Any
from urllib.parse import urljoin

from django.utils.translation import gettext as _

from cart.priced import Line
from cart.services import quote_for
from catalog.services.choosing import get_piece
from catalog.services.labels import label_of
from catalog.shelf import Item, Piece
from catalog.translations import translated
from shop import languages, markets, money
from shop.actors import Actor
from webmcp.errors import Result

Json = dict[str, Any]
#: A piece with more is chosen on its own page.
MAX_VARIANTS = 120


def of(tool: str, result: Result, actor: Actor, origin: str) -> Json:
    """Return the display of one of `VIEWS`' results."""
    view = VIEWS[tool](result, actor, origin) if result["success"] else {"view": "failure"}
    return {"language": languages.active(), **view}


def _products(result: Result, actor: Actor, origin: str) -> Json:
    currency = result.get("currency") or markets.current().currency
    amounts = (entry.get(key) for entry in result["products"] for key in ("price", "was"))
    prices = {
        amount: money.display(money.to_minor(Decimal(amount), currency), currency)
        for amount in dict.fromkeys(amounts)
        if amount
    }
    return {"view": "products", "prices": prices}


def _piece(result: Result, actor: Actor, origin: str) -> Json:
    piece = get_piece(result["product"]["productId"])
    by_color: dict[str, list[Item]] = {}
    for item in piece.items if len(piece.items) <= MAX_VARIANTS else ():
        by_color.setdefault(item.color, []).append(item)
    colors = [
        {
            "name": label_of("color", color),
            "image": _image(piece, color, origin),
            "options": list(map(_option, items)),
        }
        for color, items in by_color.items()
    ]
    price = _price(piece.cheapest) | {"varies": piece.price_varies}
    return {"view": "piece", "price": price, "colors": colors}


def _option(item: Item) -> Json:
    name = " / ".join(filter(None, map(translated, (item.style, item.size))))
    state = "preorder" if item.is_preorder else "in-stock" if item.in_stock else "sold-out"
    return {"variantId": str(item.id), "name": name, "state": state, **_price(item)}


def _price(item: Item) -> Json:
    was = {"was": money.display(item.was)} if item.was else {}
    return {"price": money.display(item.price), **was}


def _bag(result: Result, actor: Actor, origin: str) -> Json:
    quote = quote_for(actor)
    return {
        "view": "bag",
        "lines": [_line(line, quote.currency, origin) for line in quote.lines],
        "totals": quote.totals,
        "notes": quote.notes,
    }


def _line(line: Line, currency: str, origin: str) -> Json:
    each = _("%(price)s each") % {"price": money.display(line.unit_price, currency)}
    details = [line.label, each if line.item and line.quantity > 1 else ""]
    return {
        "lineId": str(line.id),
        "productId": line.slug,
        "name": line.name,
        "details": " · ".join(filter(None, details)),
        "image": line.piece and _image(line.piece, line.item.color if line.item else "", origin),
        "quantity": line.quantity,
        "amount": money.display(line.amount, currency) if line.item else "",
        "problem": line.problem,
    }


def _image(piece: Piece, color: str, origin: str) -> str:
    return urljoin(origin, piece.pictures_of(color)[0].url) if piece.pictures else ""


LISTS = """
    search_products filter_apparel filter_products sort_products get_product_recommendations
    get_wishlist
"""
BAGS = "get_cart add_to_cart add_items_to_cart update_cart_quantity remove_from_cart apply_coupon"
#: The tools whose results show as cards.
VIEWS: dict[str, Callable[[Result, Actor, str], Json]] = {
    **dict.fromkeys(LISTS.split(), _products),
    **dict.fromkeys(BAGS.split(), _bag),
    "get_product_details": _piece,
}
