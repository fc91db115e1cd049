"""What a shopper can do to a bag."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext as _

from cart import guesses, places
from cart.bags import bag_of, editing, fill
from cart.gates import empty_bag
from cart.models import Bag
from cart.priced import Line, Quote
from cart.quotes import quote
from catalog.services import choosing
from catalog.shelf import Item, Piece
from shop.actors import Actor
from webmcp.errors import Refusal

MAX_QUANTITY = 99
MAX_LINES = 100


def quote_for(actor: Actor) -> Quote:
    return quote(bag_of(actor), place=places.default_for(actor.market), email=actor.email)


def choose(wanted: Mapping[str, Any]) -> tuple[Piece, Item, int]:
    """Return the piece, variant and quantity that a cleaned `AddForm` names."""
    piece = choosing.get_piece(wanted["product_id"])
    options = {key: wanted[key] for key in ("size", "color", "variant_id")}
    return piece, choosing.choose_item(piece, **options), wanted["quantity"] or 1


def put(bag: Bag, piece: Piece, item: Item, quantity: int) -> None:
    """Add to a bag that is being edited, or to one that will never be saved."""
    row = next((row for row in bag.lines if row["variant"] == item.id), None)
    if row is None:
        check_room(len(bag.lines) + 1)
        names = {"slug": piece.slug, "name": piece.name, "label": item.label}
        bag.lines.append(row := {"variant": item.id, "product": piece.id, "quantity": 0, **names})
    _check_quantity(piece, item, row["quantity"] + quantity, held=row["quantity"])
    row["quantity"] += quantity


def check_room(lines: int) -> None:
    if lines > MAX_LINES:
        message = _("A bag holds %(most)s lines. Order or remove some.") % {"most": MAX_LINES}
        raise Refusal("INVALID_INPUT", message)


def _check_quantity(piece: Piece, item: Item, quantity: int, *, held: int) -> None:
    if item.stock is not None and quantity > item.stock:
        note = " " + _("The bag has %(held)s.") % {"held": held} if held else ""
        message = choosing.shortage_text(piece, item) + note
        raise Refusal("INSUFFICIENT_STOCK", message, available=item.stock)
    if quantity > MAX_QUANTITY:
        message = _("A bag holds at most %(most)s of one piece, and has %(held)s.")
        message %= {"most": MAX_QUANTITY, "held": held}
        raise Refusal("INVALID_INPUT", message, field="quantity")


def add(actor: Actor, wanted: Iterable[Mapping[str, Any]]) -> list[tuple[Piece, Item, int]]:
    """Add all the wanted pieces to her bag, or none of them."""
    chosen = [choose(one) for one in wanted]

    def add_lines(bag: Bag) -> None:
        for piece, item, quantity in chosen:
            put(bag, piece, item, quantity)
        bag.removed = None

    fill(actor, add_lines)
    return chosen


def find_line(bag: Bag, *, product_id: str = "", size: str = "", line_id: str = "") -> Line:
    lines = [
        line
        for line in quote(Bag(lines=bag.lines)).lines
        if product_id.lower() in ("", line.slug.lower(), line.name.lower())
        and line_id in ("", str(line.id))
        and (not size or _has_size(line, size))
    ]
    if not lines:
        raise Refusal(
            "ITEM_NOT_IN_CART", _("That is not in the bag."), advice="Call get_cart to see what is."
        )
    if len(lines) > 1:
        choices = [{"lineId": str(line.id), "label": line.label} for line in lines[:12]]
        raise Refusal(
            "VARIANT_REQUIRED",
            _("The bag has several of that piece."),
            advice="Give size or lineId.",
            lines=choices,
        )
    return lines[0]


def _has_size(line: Line, size: str) -> bool:
    if line.piece and line.item:
        return choosing.is_size(line.piece, line.item, size)
    return size.casefold() in line.label.casefold().split(" / ")


def set_quantity(actor: Actor, quantity: int, **which: str) -> Line:
    """Set a line's quantity, or remove it at 0. Lowering is allowed even on a flagged line."""
    with editing(actor) as bag:
        line = find_line(bag, **which)
        row = next(row for row in bag.lines if row["variant"] == line.id)
        if quantity > line.quantity:
            if not (line.piece and line.item):
                raise Refusal("INSUFFICIENT_STOCK", line.problem, available=0)
            _check_quantity(line.piece, line.item, quantity, held=line.quantity)
        bag.removed = None if quantity else row
        if quantity:
            row["quantity"] = quantity
        else:
            bag.lines.remove(row)
    return line


def undo_removal(actor: Actor) -> None:
    with editing(actor) as bag:
        row, bag.removed = bag.removed, None
        if row and all(other["variant"] != row["variant"] for other in bag.lines):
            bag.lines.append(row)


def empty(bag: Bag) -> None:
    bag.lines, bag.coupon_code, bag.gift_cards, bag.removed = [], "", [], None


def clear(actor: Actor) -> None:
    with editing(actor) as bag:
        empty(bag)


def apply_coupon(actor: Actor, code: str) -> None:
    """Apply a coupon, or take it off if the code is empty. A refused one changes nothing."""
    with editing(actor) as bag:
        if code and not bag.lines:
            raise empty_bag()
        bag.coupon_code = code and try_coupon(actor, bag, code).coupon_code


def try_coupon(actor: Actor, bag: Bag, code: str, **options: Any) -> Quote:
    """Return the quote with a code that the shopper has typed. Wrong guesses are limited."""
    guesses.screen(actor, code)
    priced = quote(bag, coupon_code=code, **{"email": actor.email, **options})
    if priced.coupon_refusal:
        raise priced.coupon_refusal
    return priced
