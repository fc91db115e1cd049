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
from django.utils.translation import gettext as _

from orders.models import Order, Refund
from shop import languages, mail, money
from shop.current import get_shop
from webmcp.redact import redact_text

if TYPE_CHECKING:
    from stripe import StripeClient

logger = logging.getLogger(__name__)
Object = dict[str, Any]

TIMEOUT_SECONDS = 10
RETRIES = 2
SIGNATURE_SECONDS = 300
# Stripe's own exponents. It counts ISK and UGX in hundredths, although they have none.
ZERO_DECIMAL = {"BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW"}
ZERO_DECIMAL |= {"MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"}
THREE_DECIMAL = {"BHD", "JOD", "KWD", "OMR", "TND"}


class GatewayError(Exception):
    """Stripe did not do as asked. The text is its own reason, fit to show the owner."""

    def __init__(self, reason: str, *, code: str, final: bool, denied: bool) -> None:
        super().__init__(reason)
        self.code = code
        #: Stripe understood and refused, so asking again will not help.
        self.final = final
        #: It refused the shop's key, and so has said nothing about the request itself.
        self.denied = denied


def _exponent(currency: str) -> int:
    return 0 if currency in ZERO_DECIMAL else 3 if currency in THREE_DECIMAL else 2


def to_stripe(minor: int, currency: str) -> int:
    return money.rounded(money.to_major(minor, currency).scaleb(_exponent(currency)))


def from_stripe(amount: int, currency: str) -> int:
    return money.to_minor(Decimal(amount).scaleb(-_exponent(currency)), currency)


@contextmanager
def _calling(*, retries: int = RETRIES) -> Iterator["StripeClient"]:
    import stripe  # here, so that a shop without Stripe does not load it

    try:
        yield stripe.StripeClient(
            settings.STRIPE_SECRET_KEY,
            base_addresses={"api": settings.STRIPE_API_BASE},
            max_network_retries=retries,
            http_client=stripe.RequestsClient(timeout=TIMEOUT_SECONDS),
        )
    except stripe.StripeError as error:
        code = error.code or type(error).__name__  # its message may repeat an e-mail address
        logger.warning("Stripe answered %s (request %s)", code, error.request_id)
        denied = isinstance(error, stripe.AuthenticationError | stripe.PermissionError)
        final = denied or isinstance(error, stripe.InvalidRequestError | stripe.CardError)
        reason = redact_text(error.user_message or code)
        raise GatewayError(reason, code=code, final=final, denied=denied) from None


def open_session(order: Order, *, until: datetime) -> Object:
    """Open a payment page with what is due as its one item, so that Stripe rounds nothing."""
    pieces = "; ".join(f"{line.quantity} × {line.title}" for line in order.lines.all())
    with languages.using(order.language):
        name = _("%(shop)s, order %(number)s") % {"shop": get_shop().name, "number": order}
        paid, back = (reverse(view, args=[order.number]) for view in ("order_paid", "order_back"))
    locale: Any = order.language
    price: Any = {
        "currency": order.currency.lower(),
        "unit_amount": to_stripe(order.due, order.currency),
        "product_data": {"name": name, "description": pieces[:500]},
    }
    with _calling() as client:
        return client.v1.checkout.sessions.create(
            {
                "mode": "payment",
                "locale": locale,
                "line_items": [{"price_data": price, "quantity": 1}],
                "adaptive_pricing": {"enabled": False},
                # With it Stripe is the seller, adds its own tax, and wants a product tax code.
                "managed_payments": {"enabled": False},
                "client_reference_id": order.number,
                "customer_email": order.email,
                "payment_intent_data": {"description": f"Order {order}"},
                "expires_at": int(until.timestamp()),
                "success_url": mail.absolute(paid),
                "cancel_url": mail.absolute(back),
            }
        ).to_dict()


def read_session(session_id: str) -> Object:
    with _calling() as client:
        return client.v1.checkout.sessions.retrieve(session_id).to_dict()


def close_session(session_id: str) -> Object:
    """Stop a session from being paid, and return it as it ends: expired, or else complete."""
    import stripe

    with _calling(retries=0) as client:  # a shopper may be waiting, and the upkeep tries again
        sessions = client.v1.checkout.sessions
        session = sessions.retrieve(session_id)
        if session.status == "open":
            try:
                session = sessions.expire(session_id)
            except stripe.InvalidRequestError:
                # Only an open session expires, and this one may just have ended.
                session = sessions.retrieve(session_id)
                if session.status == "open":
                    raise
        return session.to_dict()


def sessions_paid_by(intent: str) -> list[Object]:
    with _calling() as client:
        return [s.to_dict() for s in client.v1.checkout.sessions.list({"payment_intent": intent})]


def payment_failed(intent: str) -> bool:
    """Tell whether a payment that takes days has ended without the money."""
    with _calling() as client:
        status = client.v1.payment_intents.retrieve(intent).status
    return status in ("requires_payment_method", "canceled")


def read_refund(refund_id: str) -> Object:
    with _calling() as client:
        return client.v1.refunds.retrieve(refund_id).to_dict()


def find_refund(refund: Refund) -> Object | None:
    """Return Stripe's record of a refund's present attempt, if it has one."""
    with _calling() as client:
        listed = client.v1.refunds.list({"payment_intent": refund.payment.reference})
        for known in (each.to_dict() for each in listed.auto_paging_iter()):
            if refund_key(known) == str(refund.key) or known["id"] == refund.reference:
                return known
    return None


def send_refund(refund: Refund) -> Object:
    """Make a refund once. Stripe forgets an idempotency key after a day, so this looks first."""
    if known := find_refund(refund):
        return known
    intent, key = refund.payment.reference, str(refund.key)
    with _calling() as client:
        amount = to_stripe(refund.cash, refund.order.currency)
        return client.v1.refunds.create(
            {"payment_intent": intent, "amount": amount, "metadata": {"refund": key}},
            {"idempotency_key": f"refund-{key}"},
        ).to_dict()


def refund_key(refund: Object) -> str:
    return (refund.get("metadata") or {}).get("refund", "")


def read_dispute(dispute_id: str) -> Object:
    with _calling() as client:
        return client.v1.disputes.retrieve(dispute_id).to_dict()


def disputes_of(intent: str) -> list[Object]:
    with _calling() as client:
        listed = client.v1.disputes.list({"payment_intent": intent})
        return [dispute.to_dict() for dispute in listed.auto_paging_iter()]


def signed_event(body: bytes, signature: str) -> Object | None:
    import stripe

    try:
        stripe.WebhookSignature.verify_header(
            body.decode(), signature, settings.STRIPE_WEBHOOK_SECRET, SIGNATURE_SECONDS
        )
        return json.loads(body)
    except (ValueError, TypeError, stripe.SignatureVerificationError):
        return None
