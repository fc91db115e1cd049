"""An order's states, and its lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from catalog import changes
from orders.models import Order
from orders.services import entries, summaries
from webmcp.errors import Refusal

Status = Order.Status
NEXT = {
    Status.PENDING: (Status.PROCESSING, Status.CANCELLED),
    Status.PROCESSING: (Status.SHIPPED, Status.CANCELLED),
    Status.SHIPPED: (Status.DELIVERED,),
    Status.DELIVERED: (),
    Status.CANCELLED: (),
}


@contextmanager
def locked(order: Order) -> Iterator[Order]:
    """Open a transaction and yield the order, read afresh. Its lock covers its related rows.

    It also covers the order's additions, since each of those takes it before its own.
    Locks are taken in this order: order, bag, products, variants by id, coupon, gift cards by id,
    change log.
    """
    with changes.changing():
        if order.adds_to_id:
            Order.objects.select_for_update().only("pk").get(pk=order.adds_to_id)
        yield Order.objects.select_for_update().get(pk=order.pk)


def with_additions(order: Order) -> list[Order]:
    """Return the order, and then what was added to it once it was paid, in whatever state."""
    return [order, *order.additions.order_by("pk")] if order.additions_made else [order]


def standing_additions(order: Order) -> list[Order]:
    return [added for added in with_additions(order)[1:] if added.status != Status.CANCELLED]


def write(row: Any, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(row, name, value)
    row.save(update_fields=fields)


def may_become(order: Order, status: str) -> bool:
    if order.collected and order.status == Status.PROCESSING:  # handed over, not shipped
        return status in (Status.DELIVERED, Status.CANCELLED)
    if order.expired:  # a late payment revives it
        return status == Status.PROCESSING
    return status in NEXT[Status(order.status)]


def advance(order: Order, status: str, **fields: Any) -> None:
    if not may_become(order, status):
        message = f"Order {order} is {order.status.lower()}, so it cannot be {status.lower()}."
        raise Refusal("INVALID_INPUT", message)
    if Status.CANCELLED in (order.status, status):
        # The sales of its products change, even when no stock moves. 0 stands for a deleted one.
        changes.touch(pk or 0 for pk in order.lines.values_list("product_id", flat=True))
    write(order, status=status, **fields)
    if status == Status.CANCELLED:
        entries.cancelled(order, timezone.now()).record(order)
    elif status == Status.DELIVERED:
        entries.delivered(order).record(order)


def cancellable(order: Order) -> bool:
    """Tell whether an order can be cancelled or, if it is partly shipped, the rest of it."""
    return may_become(order, Status.CANCELLED)


def check_cancellable(order: Order) -> None:
    if not cancellable(order):
        messages: dict[str, str] = {
            Status.SHIPPED: _("Order %(order)s is shipped, so it cannot be cancelled."),
            Status.DELIVERED: _("Order %(order)s is delivered, so it cannot be cancelled."),
            Status.CANCELLED: _("Order %(order)s is cancelled, so it cannot be cancelled."),
        }
        raise Refusal("NOT_CANCELLABLE", messages[order.status] % {"order": order})
    if summaries.refunds_stopped(order):
        message = _(
            "The payment for order %(order)s is disputed at the bank, so it cannot be cancelled."
        )
        raise Refusal("NOT_CANCELLABLE", message % {"order": order})


def check_may_send(order: Order) -> None:
    """Refuse to let goods leave while their payment is disputed, or some are withdrawn from."""
    if summaries.open_disputes(order):
        message = f"The payment for order {order} is disputed at the bank, so nothing may be sent."
        raise Refusal("INVALID_INPUT", message)
    if order.status == Status.PROCESSING and order.withdrawals.filter(deferred=True).exists():
        raise Refusal("INVALID_INPUT", f"Refund the withdrawal from order {order} first.")
