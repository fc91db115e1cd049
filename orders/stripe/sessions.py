"""An order's Stripe Checkout page. Call these outside any transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from orders.models import Method, Order
from orders.payments import gateway, refusals
from orders.services import cancelling, emails, paying

MIN_SESSION_TIME = timedelta(minutes=35)  # Stripe's least is 30
SLOW_PAYMENT = timedelta(days=14)  # a bank debit can take this long to clear
SLOW_PAYMENT_RECHECK = timedelta(days=1)  # between questions about one that takes longer


@contextmanager
def _reporting_refusals(order: Order) -> Iterator[None]:
    """Tell the owner of a refusal that the block meets, and raise it again. An outage is none."""
    try:
        yield
    except gateway.GatewayError as error:
        reason = str(error)[:500]
        with transaction.atomic():
            if error.final and refusals.record(order, reason):
                emails.to_owner("stripe_refused", order, reason=reason)
        raise


def page_for(order: Order) -> str:
    """Return the address at which to pay. Two tabs that ask at once both get the first's page."""
    if not order.payment_session:
        assert order.pay_by is not None
        until = max(order.pay_by, timezone.now() + MIN_SESSION_TIME)
        with _reporting_refusals(order):
            session = gateway.open_session(order, until=until)
        refusals.resolve()
        waiting = Order.objects.filter(pk=order.pk, status=Order.Status.PENDING, payment_session="")
        waiting = waiting.filter(payment_method=Method.STRIPE)  # a link lets her choose again
        waiting = waiting.filter(total=order.total, prepaid=order.prepaid)  # or it has changed
        waiting.update(payment_session=session["id"], payment_url=session["url"], pay_by=until)
        order.refresh_from_db()
    return order.payment_url or order.get_absolute_url()


def ask(order: Order) -> None:
    """Read an unpaid order's session from Stripe and act on it, ahead of its webhook."""
    if order.awaits_stripe and order.payment_session:
        follow(gateway.read_session(order.payment_session))


def take_back(order: Order) -> None:
    """Close the payment page, and then give the shopper her bag back, unless she has paid."""
    if order.awaits_stripe and not order.payment_underway and _close(order):
        cancelling.withdraw(order)
    order.refresh_from_db()


def expire(order: Order) -> None:
    """Cancel an overdue order, once Stripe has said that it is not paid and cannot be."""
    if order.payment_underway:
        _check_slow_payment(order)
    elif _close(order):
        cancelling.expire(order)


def _close(order: Order) -> bool:
    """Return whether the order can no longer be paid. A payment that came first is recorded."""
    if not order.payment_session:
        return True
    with _reporting_refusals(order):
        session = gateway.close_session(order.payment_session)
    if session["status"] == "expired" and session["payment_status"] != "paid":
        return True
    follow(session)
    return False


def _check_slow_payment(order: Order) -> None:
    """Ask whether a bank debit has failed or is still clearing, which its session does not say."""
    with _reporting_refusals(order):
        session = gateway.read_session(order.payment_session)
        intent = session["payment_intent"] if session["payment_status"] != "paid" else None
        failed = bool(intent and gateway.payment_failed(intent))
    follow(session, failed=failed)
    waiting = Order.objects.filter(pk=order.pk, status=Order.Status.PENDING)
    waiting.update(pay_by=timezone.now() + SLOW_PAYMENT_RECHECK)


def follow(session: gateway.Object, *, failed: bool = False) -> None:
    """Act on a session's state. Any state may be heard late, twice or out of order."""
    number = session.get("client_reference_id") or ""
    order = Order.objects.filter(number=number, payment_method=Method.STRIPE).first()
    if order is None:  # the same Stripe account may serve other sites
        return
    if session["payment_status"] == "paid":
        paying.record_session(order, session)
    elif session["id"] != order.payment_session:
        return
    elif failed or session["status"] == "expired":
        cancelling.expire(order)
    elif session["status"] == "complete":
        waiting = Order.objects.filter(pk=order.pk, status=Order.Status.PENDING)
        waiting.update(pay_by=order.placed_at + SLOW_PAYMENT, payment_url="")
