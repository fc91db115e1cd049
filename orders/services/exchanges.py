"""Swapping a line for another size or colour of the same piece, at the same price."""

from copy import copy
from dataclasses import replace
from decimal import Decimal

from django.utils.translation import gettext as _

from catalog import shelf
from catalog.services import choosing, stock
from catalog.shelf import Item, Piece
from catalog.shelf.pricing import Pricing
from orders.models import Order, OrderLine
from orders.models.lines import cost_of
from orders.services import emails, holding, status, summaries, timeline
from shop import languages, markets
from webmcp.errors import Refusal


def piece_of(line: OrderLine) -> Piece:
    if pieces := shelf.current().pieces([line.product_id or 0]):
        return pieces[0]
    message = _("%(name)s is no longer on sale, in any size.") % {"name": line.name}
    raise Refusal("PRODUCT_NOT_FOUND", message)


def alike(line: OrderLine, piece: Piece) -> list[Item]:
    """Return the variants that cost what was paid, or what the line's own costs today."""
    own, listed = piece.item(line.variant_id or 0), _pricing_of(line.order).listed
    prices = (line.listed_price or line.unit_price, listed(own.basis)[0] if own else None)
    styled = [item for item in piece.items if not own or item.style == own.style]
    return [item for item in styled if listed(item.basis)[0] in prices]


def _pricing_of(order: Order) -> Pricing:
    """Return today's prices in an order's own currency and at its own rate, whoever is asking."""
    market = markets.for_country(str(order.country))
    if market.currency != order.currency:  # the market has changed since
        market = markets.home()
    exchange = replace(market.exchange, currency=order.currency, rate=Decimal(order.exchange_rate))
    return Pricing(exchange, market.id)


def substitute(line: OrderLine, units: int, *, size: str = "", color: str = "") -> Item:
    """Return the variant in stock with that size or colour, and otherwise like the line's."""
    piece = piece_of(line)
    named = choosing.matching_items(piece, size=size or line.size, color=color or line.color)
    item = next((item for item in alike(line, piece) if item in named), None)
    if item is None:
        message = _("That one has another price, so it cannot be swapped in. Order it separately.")
        raise Refusal("INVALID_INPUT", message, field="size" if size else "color")
    if not covers(item, units):
        raise choosing.shortage(piece, item)
    return item


def covers(item: Item, units: int) -> bool:
    return item.stock is None or item.stock >= units


def own_title(piece: Piece, item: Item) -> str:
    """Return a line's title in the shop's main language."""
    with languages.using(languages.main()):
        return ", ".join(filter(None, [piece.name, item.label]))


def relabel(line: OrderLine, item: Item) -> None:
    line.variant_id, line.size, line.color, line.sku = item.id, item.size, item.color, item.sku
    line.own_title = own_title(piece_of(line), item)
    with languages.using(line.order.language):  # whoever makes the change
        line.label = item.label
    line.unit_cost = cost_of(item.id)
    line.save()
    line.refresh_from_db(fields=["unit_cost"])


def changeable(order: Order, line: OrderLine) -> bool:
    in_hand = status.cancellable(order) and line.left > 0 and not (line.gift_card or line.shipped)
    return in_hand and not summaries.is_refunded(order)


def _why_unchangeable(order: Order, line: OrderLine) -> str:
    if line.gift_card:
        return _("A gift card cannot be changed for another.")
    if not line.left or summaries.is_refunded(order):
        return _("%(name)s is refunded, so it cannot be changed.") % {"name": line.name}
    messages: dict[str, str] = {
        Order.Status.SHIPPED: _("%(name)s is shipped, so it cannot be changed."),
        Order.Status.DELIVERED: _("%(name)s is delivered, so it cannot be changed."),
        Order.Status.CANCELLED: _("%(name)s is cancelled, so it cannot be changed."),
    }
    state = Order.Status.SHIPPED if order.partly_shipped else order.status
    message = messages[state] % {"name": line.name}
    return f"{message} " + _("Request a return instead.") if order.shipped_at else message


def check(
    order: Order, line: OrderLine, *, size: str, color: str, variant_id: int | None = None
) -> Item:
    if variant_id is not None:
        size, color = _options(line, variant_id)
    if not changeable(order, line):
        raise Refusal("NOT_CHANGEABLE", _why_unchangeable(order, line))
    item = substitute(line, 0, size=size, color=color)
    if item.id == line.variant_id:
        message = _("The order already has %(name)s. Give another size or color.")
        raise Refusal("INVALID_INPUT", message % {"name": line.title}, field="size")
    return substitute(line, line.left, size=size, color=color)


def change(
    line: OrderLine, *, size: str = "", color: str = "", variant_id: int | None = None
) -> OrderLine:
    """Swap a line for another variant, named by its id or by what differs."""
    with status.locked(line.order) as order:
        line = order.lines.get(pk=line.pk)
        if variant_id is not None and variant_id == line.variant_id:  # the form was sent twice
            return line
        item = check(order, line, size=size, color=color, variant_id=variant_id)
        before = copy(line)
        swap = [(line.variant_id, line.left), (item.id, -line.left)]
        holding.move(order, swap, stock.Reason.EXCHANGED)
        relabel(line, item)
        text = f"Changed {before.staff_title} to {line.staff_title}"
        timeline.record(order, timeline.Kind.CHANGED, text)
        emails.to_shopper("changed", order, line=line, before=before.title)
        if order.status == Order.Status.PROCESSING:  # nobody packs an order before it is paid
            emails.to_owner("repack", order, line=line, before=before.staff_title)
    return line


def _options(line: OrderLine, variant_id: int) -> tuple[str, str]:
    if item := piece_of(line).item(variant_id):
        return item.size, item.color
    raise Refusal("INVALID_INPUT", _("That size is no longer on sale. Please choose another."))
