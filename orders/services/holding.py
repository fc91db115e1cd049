"""What an order holds: stock, and a coupon's use."""

from collections import Counter
from collections.abc import Iterable

from cart import coupons
from catalog.services import stock
from orders.models import Order, OrderLine
from webmcp.errors import Refusal


def move(order: Order, amounts: Iterable[tuple[int | None, int]], reason: str) -> None:
    """Move stock by variant id. A variant that has been deleted has none."""
    units: Counter[int] = Counter()
    for variant_id, quantity in amounts:
        if variant_id and quantity:
            units[variant_id] += quantity
    stock.move(units, reason=reason, note=order.number)


def release(order: Order, lines: Iterable[OrderLine]) -> None:
    move(order, ((line.variant_id, line.left) for line in lines), stock.Reason.CANCELLED)
    if order.coupon_id:
        coupons.give_back(order.coupon_id, order_number=order.number)


def retake(order: Order) -> None:
    lines = list(order.lines.all())
    if not all(line.variant_id for line in lines):
        raise Refusal("INSUFFICIENT_STOCK", "A piece is no longer on sale.")
    move(order, ((line.variant_id, -line.quantity) for line in lines), stock.Reason.SOLD)
    if order.coupon:
        coupons.take(order.coupon, order_number=order.number, email=order.email)
