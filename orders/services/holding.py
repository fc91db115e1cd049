"""What an order holds: stock, and its discounts' uses."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from cart import coupons
from cart.models import Bag
from cart.quotes import quote
from catalog.services import stock
from orders.models import Order, OrderLine
from orders.services import status
from webmcp.errors import Refusal


def move(order: Order, amounts: Iterable[tuple[int | None, int]], reason: str) -> None:
    """Move an order's stock by variant id. An order that has reserved nothing moves none."""
    if order.reserved:
        _move(order, amounts, reason)


def _move(order: Order, amounts: Iterable[tuple[int | None, int]], reason: str) -> None:
    units: Counter[int] = Counter()
    for variant_id, quantity in amounts:
        if variant_id and quantity:  # a deleted variant has no stock
            units[variant_id] += quantity
    stock.move(units, reason=reason, note=order.number)


def release(order: Order, lines: Iterable[OrderLine]) -> None:
    """Give back what is left of the lines, and the discounts' uses."""
    move(order, ((line.variant_id, line.left) for line in lines), stock.Reason.CANCELLED)
    coupons.give_back(order.discount_ids, order_number=order.number)


def bag_lines(order: Order) -> list[dict[str, Any]]:
    """Return an order's lines as a bag stores them. A change of size can have split a variant."""
    merged: dict[int, dict[str, Any]] = {}
    for line in order.lines.all():
        # The bag flags a piece that has been deleted. No variant has a negative id.
        variant = line.variant_id or -line.pk
        row = {"variant": variant, "product": line.product_id or 0, "quantity": 0}
        row |= {name: getattr(line, name) for name in ("slug", "name", "label")}
        merged.setdefault(variant, row)["quantity"] += line.quantity
    return list(merged.values())


def shortage(order: Order) -> str:
    """Return what has sold out of an order that holds nothing, or "" if it can still be met."""
    if order.reserved:
        return ""
    return next(iter(quote(Bag(lines=bag_lines(order))).problems), "")


def retake(order: Order) -> None:
    """Take the stock and the coupon's use for an order that has expired or reserved nothing."""
    lines = list(order.lines.all())
    if not all(line.variant_id for line in lines):
        raise Refusal("INSUFFICIENT_STOCK", _("A piece is no longer on sale."))
    _move(order, ((line.variant_id, -line.quantity) for line in lines), stock.Reason.SOLD)
    coupons.take(order.discount_ids, order_number=order.number, email=order.email)
    status.write(order, reserved=True)
