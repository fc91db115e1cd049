"""Cancelling an order, on request or for want of payment."""

from contextlib import suppress
from datetime import datetime

from django_tasks import task

from orders.models import Order
from orders.payments import gateway
from orders.services import holding, letters, refunds, status

Status = Order.Status


def cancel(order: Order, *, reason: str = "") -> Order:
    """Give back the stock, the coupon's use and the money, once."""
    with status.locked(order) as order:
        status.check_cancellable(order)
        if order.status == Status.PROCESSING:
            refunds.whole(order, restock=True)  # with nothing left to ship, that cancels it
            order.refresh_from_db()
        else:
            _drop(order)
            if order.payment_session:
                close_payment_page.enqueue(order.payment_session)
        status.write(order, cancel_reason=reason)
    return order


def expire(order: Order, *, due: datetime | None = None) -> None:
    """Does nothing if the order has been paid, or given longer than `due`, meanwhile."""
    with status.locked(order) as order:
        if order.status == Status.PENDING and not (due and order.pay_by and order.pay_by > due):
            _drop(order, expired=True)


def _drop(order: Order, *, expired: bool = False) -> None:
    status.advance(order, Status.CANCELLED, expired=expired)
    holding.release(order, order.lines.all())
    letters.to_shopper("cancelled", order)


@task()
def close_payment_page(session_id: str) -> None:
    with suppress(gateway.GatewayError):  # a payment that still gets through is refunded
        gateway.close_session(session_id)
