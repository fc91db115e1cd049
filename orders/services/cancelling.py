"""Cancelling an order, on request or for want of payment."""

from contextlib import suppress
from datetime import datetime

from django_tasks import task

from orders.giftcards import spending
from orders.models import Method, Order
from orders.payments import gateway
from orders.services import abandoned, emails, holding, paying, refunds, status, timeline
from shop.current import visit

Status = Order.Status
WITHDRAWN = "The shopper went back from the payment page."


def cancel(order: Order, *, reason: str = "", notify: bool = True) -> Order:
    """Give back the stock, the coupon's use and the money, once.

    Of a partly shipped order, this cancels what has not left. Its additions go with it.
    A shopper who has paid is always told. One who has not is told unless `notify` is off.
    """
    with status.locked(order) as order:
        status.check_cancellable(order)
        holding.lock(order)
        for added in filter(status.cancellable, status.with_additions(order)[1:]):
            cancel(added, reason=reason, notify=notify)
        if order.partly_shipped:
            rest = [line for line in order.lines.all() if line.to_send]
            timeline.record(order, timeline.Kind.CHANGED, "Cancelled the rest", note=reason)
            emails.to_owner("rest_cancelled", order, lines=rest)
        else:
            status.write(order, cancel_reason=reason)
        if order.status == Status.PROCESSING:
            refunds.unsent(order)  # with nothing left to ship, that cancels it
            order.refresh_from_db()
        else:
            _drop(order)
            if notify:
                emails.to_shopper("cancelled", order)
            if order.payment_session:
                close_payment_page.enqueue(order.payment_session)
    return order


def expire(order: Order, *, due: datetime | None = None) -> None:
    """Cancel an overdue order, unless it has meanwhile been paid or given longer than `due`."""
    with status.locked(order) as now:
        if _still_unpaid(now, order) and not (due and now.pay_by and now.pay_by > due):
            if _reopen_link(now):
                return
            refilled = now.awaits_stripe and not now.link_expires_at and abandoned.refill_bag(now)
            _drop(now, expired=True)
            emails.to_shopper("cancelled", now, refilled=refilled)


def withdraw(order: Order) -> None:
    """Turn an unpaid order back into a bag, without mail. Close its payment page first."""
    with status.locked(order) as now:
        if not _still_unpaid(now, order) or _reopen_link(now):
            return
        if now.link_expires_at:
            _drop(now, expired=True)
        else:
            abandoned.refill_bag(now)
            _drop(now, cancel_reason=WITHDRAWN)


def _reopen_link(order: Order) -> bool:
    """Let a client whose card payment has ended unpaid choose again, while her link lasts."""
    if not (order.link_is_valid and (order.awaits_stripe or order.awaits_link)):
        return False
    closed = {"payment_session": "", "payment_url": ""}
    status.write(order, payment_method=Method.LINK, pay_by=order.link_expires_at, **closed)
    return True


def _still_unpaid(now: Order, before: Order) -> bool:
    """Tell whether an order is unpaid, and has opened no payment page since the caller looked."""
    return now.status == Status.PENDING and now.payment_session == before.payment_session


def _drop(order: Order, **fields: object) -> None:
    status.advance(order, Status.CANCELLED, **fields)
    holding.release(order, order.lines.all())
    spending.release(order)


@task()
def close_payment_page(session_id: str) -> None:
    """Close a cancelled order's page. A payment that was made first is refunded."""
    with visit(), suppress(gateway.GatewayError):  # its webhook reports a payment too
        session = gateway.close_session(session_id)
        if session["payment_status"] == "paid":
            paying.record_session(Order.objects.get(number=session["client_reference_id"]), session)
