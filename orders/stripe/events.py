"""Stripe's webhook events, once their signature is checked."""

from collections.abc import Callable
from contextlib import suppress

from django.core.exceptions import ValidationError

from orders.models import Method, Order, Payment, Refund
from orders.payments import gateway
from orders.services import payouts, refunds, timeline
from orders.stripe import disputes, sessions


@timeline.acting(timeline.STRIPE)
def handle(event: gateway.Object) -> None:
    """Act on a snapshot or a thin event. If this raises, Stripe must send the event again."""
    kind = event["type"].removeprefix("v1.")
    if kind.startswith("checkout.session."):
        failed = kind.endswith("async_payment_failed")
        sessions.follow(_subject(event, gateway.read_session), failed=failed)
    elif kind.startswith(("refund.", "charge.refund.")):
        _refund(_subject(event, gateway.read_refund))
    elif kind.startswith("charge.dispute."):
        data = _subject(event, gateway.read_dispute)
        if payment := _payment(data):
            disputes.follow(payment, data, stated=None if _is_thin(event) else event.get("created"))


def _is_thin(event: gateway.Object) -> bool:
    return "related_object" in event


def _subject(event: gateway.Object, read: Callable[[str], gateway.Object]) -> gateway.Object:
    """Return an event's object. A thin event only names it, so it is read from Stripe."""
    return read(event["related_object"]["id"]) if _is_thin(event) else event["data"]["object"]


def _payment(data: gateway.Object) -> Payment | None:
    """Return the payment that a refund or dispute is about, even if its own event is late."""
    intent = data.get("payment_intent") or ""
    paid = Payment.objects.filter(method=Method.STRIPE, reference=intent).select_related("order")
    waiting = Order.objects.filter(status=Order.Status.PENDING).exclude(payment_session="")
    if intent and not paid.exists() and waiting.exists():
        for session in gateway.sessions_paid_by(intent):
            sessions.follow(session)
    return paid.first()


def _refund(data: gateway.Object) -> None:
    payment = _payment(data)
    refund = payment and _booked_refund(payment, data)
    if not refund:  # the same Stripe account may serve other sites
        return
    if refund.status == Refund.Status.SENT and data["status"] == "requires_action":
        payouts.ask(refund)  # either the event is late, or the shopper's bank sent the money back
    else:
        payouts.follow(refund, data)


def _booked_refund(payment: Payment, data: gateway.Object) -> Refund | None:
    if key := gateway.refund_key(data):
        with suppress(Refund.DoesNotExist, ValidationError):  # an attempt since replaced
            return payment.refunds.get(key=key)
        return None
    amount = gateway.from_stripe(data["amount"], payment.order.currency)
    failed = data["status"] in ("failed", "canceled")
    return refunds.note_outside(payment, amount=amount, reference=data["id"], failed=failed)
