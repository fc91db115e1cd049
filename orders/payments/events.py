"""Stripe's webhook events, once their signature is checked."""

from contextlib import suppress

from django.core.exceptions import ValidationError

from orders.models import Method, Payment, Refund
from orders.payments import gateway, payouts, sessions
from orders.services import refunds


def handle(event: gateway.Object) -> None:
    kind = event["type"]
    if kind.startswith("checkout.session."):
        sessions.follow(event["data"]["object"], failed=kind.endswith("async_payment_failed"))
    elif kind.startswith("refund."):
        _refund(event["data"]["object"])


def _refund(told: gateway.Object) -> None:
    paid = Payment.objects.filter(method=Method.STRIPE, reference=told["payment_intent"] or "")
    payment = paid.select_related("order").first()
    if payment is None:
        return
    if key := gateway.refund_key(told):
        with suppress(Refund.DoesNotExist, ValidationError):  # an attempt since replaced
            payouts.follow(payment.refunds.get(key=key), told)
        return
    amount = gateway.from_stripe(told["amount"], payment.order.currency)
    if refund := refunds.note_outside(payment, amount=amount, reference=told["id"]):
        payouts.follow(refund, told)
