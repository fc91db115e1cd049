"""An order's states, and cancelling."""

from collections import Counter

from cart import coupons
from catalog import changes
from catalog.services import stock
from orders.models import Order
from webmcp.errors import Refusal

Status = Order.Status
NEXT = {
    Status.PENDING: (Status.PROCESSING, Status.CANCELLED),
    Status.PROCESSING: (Status.SHIPPED, Status.CANCELLED),
    Status.SHIPPED: (Status.DELIVERED,),
    Status.DELIVERED: (),
    Status.CANCELLED: (),
}


def cancellable(order: Order) -> bool:
    return Status.CANCELLED in NEXT[Status(order.status)]


def check_cancellable(order: Order) -> None:
    if not cancellable(order):
        message = f"Order {order} is {order.status.lower()}, so it cannot be cancelled."
        raise Refusal("NOT_CANCELLABLE", message)


def cancel(order: Order, *, reason: str = "") -> Order:
    """Give back the stock and the coupon's use, once. Locks: order, variants, coupon."""
    with changes.changing():
        order = Order.objects.select_for_update().get(pk=order.pk)
        check_cancellable(order)
        order.status, order.cancel_reason = Status.CANCELLED, reason
        order.save(update_fields=["status", "cancel_reason"])
        units: Counter[int] = Counter()
        for variant_id, quantity in order.lines.exclude(variant=None).values_list(
            "variant", "quantity"
        ):
            units[variant_id] += quantity
        stock.move(units, reason=stock.Reason.CANCELLED, note=order.number)
        if order.coupon_id:
            coupons.give_back(order.coupon_id, order_number=order.number)
    return order
