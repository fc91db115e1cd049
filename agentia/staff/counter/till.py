"""Changing the sale in progress on one device. `actor` is the member of staff."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from cart import bags, coupons
from cart import services as cart
from cart.models import Bag
from catalog import shelf
from catalog.models import Variant
from catalog.services import lookup
from catalog.shelf import Item, Piece
from orders.giftcards import wallet
from orders.services.staff_sales import till
from shop.actors import Actor
from webmcp.errors import Refusal

MAX_FOUND = 12


class Found(NamedTuple):
    pieces: list[Piece]
    #: The names of those that match, but are not on sale.
    drafts: list[str]
    has_more: bool


def find(text: str) -> Found:
    rows = list(lookup.products(text).values_list("pk", "name", "published")[: MAX_FOUND + 1])
    listed = rows[:MAX_FOUND]
    pieces = shelf.current().pieces([pk for pk, _, published in listed if published])
    drafts = [name for _, name, published in listed if not published]
    return Found(pieces, drafts, len(rows) > MAX_FOUND)


def _on_sale(variants: list[Variant]) -> Iterable[tuple[Piece, Item]]:
    pieces = {p.id: p for p in shelf.current().pieces({each.product_id for each in variants})}
    for variant in variants:
        piece = pieces.get(variant.product_id)
        if not (piece and (item := piece.item(variant.pk))):
            message = f"{variant.product} is a draft. Publish it to sell it."
            raise Refusal("PRODUCT_NOT_FOUND", message)
        yield piece, item


def bag_with(items: list[dict[str, Any]]) -> Bag:
    """Return a bag of variants by id, which is never saved."""
    bag = Bag()
    for (piece, item), wanted in zip(_on_sale(lookup.named(items)), items, strict=True):
        cart.put(bag, piece, item, wanted["quantity"] or 1)
    return bag


def add(actor: Actor, variant: Variant) -> None:
    [(piece, item)] = _on_sale([variant])
    with bags.editing(till(actor)) as bag:
        cart.put(bag, piece, item, 1)


def scan(actor: Actor, text: str) -> bool:
    """Add the one variant that has this code, and tell whether there was one."""
    variants = lookup.by_code(text)
    variants = [each for each in variants if each.product.published] or variants
    if len(variants) == 1:
        add(actor, variants[0])
    elif not variants and lookup.is_barcode(text):
        raise Refusal("PRODUCT_NOT_FOUND", f"No piece has the barcode {text}.")
    return len(variants) == 1


def take_one_off(actor: Actor, variant_id: int) -> None:
    with bags.editing(till(actor)) as bag:
        for row in bag.lines:
            row["quantity"] -= row["variant"] == variant_id
        bag.lines = [row for row in bag.lines if row["quantity"]]


def enter_code(actor: Actor, code: str) -> None:
    """Apply a coupon or a gift card, whichever has the code."""
    if coupons.lookup(code):
        cart.apply_coupon(till(actor), code)
        return
    try:
        wallet.find(till(actor), code)
    except Refusal as refusal:
        if refusal.code == "INVALID_INPUT":
            raise Refusal("INVALID_COUPON", "No coupon or gift card has that code.") from None
        raise
    wallet.apply(till(actor), code)
