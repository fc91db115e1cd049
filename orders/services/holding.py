"""What an order holds: stock, and its discounts' uses."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cart import coupons
from cart.models import Bag, Coupon
from cart.quotes import quote
from catalog.models import Variant
from catalog.services import stock
from orders.models import GiftCard, GiftCardMove, Order, OrderLine
from orders.services import reviews, status
from webmcp.errors import Refusal


def lock(order: Order) -> None:
    """Lock all that a refund may move, in a checkout's order, so that the two cannot deadlock.

    A refund can move stock, discounts and cards more than once: for parcels, for additions, for
    the cards that were bought and those that paid. Call with the order locked.
    """
    family = status.with_additions(order)
    moves = GiftCardMove.objects.filter(order__in=family)
    if len(family) == 1 and not (order.partly_shipped or moves.exists()):
        return
    lines = OrderLine.objects.filter(order__in=family)
    reviews.lock_written(order, lines)
    _lock_rows(Variant.objects.filter(pk__in=lines.values("variant")))
    _lock_rows(Coupon.objects.filter(pk__in=[pk for each in family for pk in each.discount_ids]))
    _lock_rows(GiftCard.objects.filter(pk__in=moves.values("card")))


def _lock_rows(rows: QuerySet[Any]) -> None:
    list(rows.order_by("pk").select_for_update(no_key=True).values("pk"))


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
