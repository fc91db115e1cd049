"""The only module that talks to Stripe. It takes and gives plain values, in our minor units."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.urls import reverse

from catalog import mail, money
from catalog.shelf import shop
from orders.models import Order, Refund

if TYPE_CHECKING:
    from stripe import StripeClient

logger = logging.getLogger(__name__)
Object = dict[str, Any]

TIMEOUT_SECONDS = 10
RETRIES = 2
SIGNATURE_SECONDS = 300
# Stripe's own exponents. It counts ISK and UGX in hundredths, although they have none.
WHOLE = {"BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW"}
WHOLE |= {"MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"}
THOUSANDTHS = {"BHD", "JOD", "KWD", "OMR", "TND"}


class GatewayError(Exception):
    """`final` means that Stripe understood and refused, so asking again will not help."""

    def __init__(self, code: str, *, final: bool) -> None:
        super().__init__(code)
        self.final = final


def _exponent(currency: str) -> int:
    return 0 if currency in WHOLE else 3 if currency in THOUSANDTHS else 2


def to_stripe(minor: int, currency: str) -> int:
    return money.rounded(money.to_major(minor, currency).scaleb(_exponent(currency)))


def from_stripe(amount: int, currency: str) -> int:
    return money.to_minor(Decimal(amount).scaleb(-_exponent(currency)), currency)


@contextmanager
def _calling() -> Iterator["StripeClient"]:
    import stripe  # here, so that a shop without Stripe does not load it

    try:
        yield stripe.StripeClient(
            settings.STRIPE_SECRET_KEY,
            base_addresses={"api": settings.STRIPE_API_BASE},
            max_network_retries=RETRIES,
            http_client=stripe.RequestsClient(timeout=TIMEOUT_SECONDS),
        )
    except stripe.StripeError as error:
        code = error.code or type(error).__name__  # its message may repeat an e-mail address
        logger.warning("Stripe answered %s (request %s)", code, error.request_id)
        raise GatewayError(code, final=error.http_status in (400, 402, 404)) from None


def open_session(order: Order, *, until: datetime) -> Object:
    """One item for the total, so that Stripe has no discount or tax to round its own way."""
    pieces = "; ".join(f"{line.quantity} × {line.title}" for line in order.lines.all())
    price: Any = {
        "currency": order.currency.lower(),
        "unit_amount": to_stripe(order.total, order.currency),
        "product_data": {"name": f"{shop().name}, order {order}", "description": pieces[:500]},
    }
    with _calling() as client:
        return client.v1.checkout.sessions.create(
            {
                "mode": "payment",
                "line_items": [{"price_data": price, "quantity": 1}],
                "adaptive_pricing": {"enabled": False},
                "client_reference_id": order.number,
                "customer_email": order.email,
                "payment_intent_data": {"description": f"Order {order}"},
                "expires_at": int(until.timestamp()),
                "success_url": mail.absolute(reverse("order_paid", args=[order.number])),
                "cancel_url": mail.absolute(order.get_absolute_url()),
            }
        ).to_dict()


def read_session(session_id: str) -> Object:
    with _calling() as client:
        return client.v1.checkout.sessions.retrieve(session_id).to_dict()


def close_session(session_id: str) -> None:
    with _calling() as client:
        client.v1.checkout.sessions.expire(session_id)


def send_refund(refund: Refund) -> Object:
    """Safe to repeat. Stripe forgets an idempotency key after a day, so look first as well."""
    intent, key = refund.payment.reference, str(refund.key)
    with _calling() as client:
        for known in client.v1.refunds.list({"payment_intent": intent}).auto_paging_iter():
            if refund_key(known.to_dict()) == key:
                return known.to_dict()
        amount = to_stripe(refund.amount, refund.order.currency)
        return client.v1.refunds.create(
            {"payment_intent": intent, "amount": amount, "metadata": {"refund": key}},
            {"idempotency_key": f"refund-{key}"},
        ).to_dict()


def refund_key(refund: Object) -> str:
    return (refund.get("metadata") or {}).get("refund", "")


def signed_event(body: bytes, signature: str) -> Object | None:
    import stripe

    try:
        stripe.WebhookSignature.verify_header(
            body.decode(), signature, settings.STRIPE_WEBHOOK_SECRET, SIGNATURE_SECONDS
        )
        return json.loads(body)
    except (ValueError, TypeError, stripe.SignatureVerificationError):
        return None
