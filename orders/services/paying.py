"""Money coming in. A payment is recorded first and sorted out second."""

from django.db import transaction
from django.utils import timezone

from orders import payments
from orders.documents import recording
from orders.giftcards import selling, spending
from orders.models import Order, Payment
from orders.models.payments import MANUAL
from orders.payments import gateway
from orders.services import emails, entries, holding, refunds, status, terms
from webmcp.errors import Refusal

Status = Order.Status


def begin(order: Order) -> None:
    """Start a new order's payment. This runs in its transaction, so it makes no network call."""
    if order.paid_at_checkout:
        reference = f"checkout-{order}"
        method = order.payment_method
        payment = order.payments.create(method=method, amount=order.due, reference=reference)
        recording.sale(payment)
        status.advance(order, Status.PROCESSING)
        entries.paid(payment).record(order)
        selling.issue(order)
        selling.deliver_if_only_cards(order)
    else:
        order.pay_by = timezone.now() + payments.hold(order.payment_method)
        status.write(order, pay_by=order.pay_by if order.awaits_stripe else order.held_until)
    if not (order.awaits_stripe or order.at_counter):
        _announce(order)


def _announce(order: Order) -> None:
    lines = list(order.lines.all())
    files = [terms.as_attachment(order.terms)] if order.terms else []
    instructions = payments.instructions(order)
    emails.to_shopper("placed", order, lines=lines, instructions=instructions, attachments=files)
    emails.to_owner("new_order", order, lines=lines)


def record(order: Order, *, amount: int, reference: str) -> Payment:
    """Record a payment once, however often it is reported. One of no use is refunded."""
    with status.locked(order) as order:
        if known := order.payments.filter(reference=reference).first():
            return known
        accepted = amount == order.due and _accept(order)
        payment = order.payments.create(
            method=order.payment_method, amount=amount, reference=reference, accepted=accepted
        )
        entries.paid(payment).record(order)
        if not accepted:
            refunds.send_back(payment)
            return payment
        recording.sale(payment)
        if order.payment_method in MANUAL:
            emails.to_shopper("paid", order, lines=order.lines.all())
        else:
            _announce(order)
        selling.issue(order)
        refunds.settle_deferred(order)
        order.refresh_from_db()
        selling.deliver_if_only_cards(order)
    return payment


def record_session(order: Order, session: gateway.Object) -> Payment:
    """Record the payment of a Checkout session that Stripe says is paid."""
    amount = gateway.from_stripe(session["amount_total"], order.currency)
    return record(order, amount=amount, reference=session["payment_intent"])


def _accept(order: Order) -> bool:
    """Mark an order paid, if it can still have its stock, coupon and cards. Tell if it was."""
    if not (status.may_become(order, Status.PROCESSING) and order.email):
        return False
    if order.expired or not order.reserved:
        try:
            with transaction.atomic():
                holding.retake(order)
                spending.retake(order)
        except Refusal as refusal:
            if order.status == Status.PENDING:
                status.advance(order, Status.CANCELLED, cancel_reason=refusal.messages[0][:200])
                spending.release(order)
            return False
    status.advance(order, Status.PROCESSING, expired=False)
    return True


def may_mark_paid(order: Order) -> bool:
    return order.payment_method in MANUAL and not order.payments.exists()


def check_may_mark_paid(order: Order) -> None:
    if not may_mark_paid(order):
        raise Refusal("INVALID_INPUT", f"Order {order} is not waiting for you to mark it paid.")


def mark_paid(order: Order) -> Payment:
    """Record a manual payment that staff have seen arrive."""
    with status.locked(order) as order:
        check_may_mark_paid(order)
        if order.status == Status.PENDING and not order.reserved:
            holding.retake(order)  # a refusal tells staff what has gone, in time to swap it
        return record(order, amount=order.due, reference=f"by-hand-{order}")
