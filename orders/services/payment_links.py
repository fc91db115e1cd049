"""An order that staff made, and that its client pays by a link in an e-mail.

Until she has chosen how to pay, its method is `LINK`. After that it is paid like any other order,
except that a card payment which she leaves opens the link again instead of making a bag.
"""

from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from orders import payments
from orders.models import Method, Order
from orders.services import access, emails, in_person, paying, status, terms
from shop import languages, mail
from webmcp.errors import Refusal

DEFAULT_HOLD = timedelta(days=2)


def url(order: Order) -> str:
    """Return the link as its client gets it. It needs no account."""
    with languages.using(order.language):
        return mail.absolute(access.link(order))


def find(number: str, key: str) -> Order | None:
    """Return the order that a link names, if its key is right."""
    sent = Order.objects.filter(number=number, link_expires_at__isnull=False).exclude(email="")
    order = sent.first()
    return order if order and constant_time_compare(key, access.payment_key(order)) else None


def methods(*, collected: bool) -> dict[str, str]:
    """Return the shop's ways to pay that suit a parcel, or an order to be collected."""
    offered = payments.methods().items()
    return {code: name for code, name in offered if collected or code != Method.ON_COLLECTION}


def check_payable(*, collected: bool) -> None:
    """Refuse to send a link whose page would offer no way to pay."""
    if not methods(collected=collected):
        message = "The shop has no way to pay for this by a link. Add a payment method first."
        raise Refusal("PAYMENT_UNAVAILABLE", message)


def begin(order: Order, *, hold: timedelta = DEFAULT_HOLD) -> None:
    """Hold a new order that long and mail its link. Call this in the order's transaction."""
    check_payable(collected=order.collected)
    until = timezone.now() + hold
    status.write(order, payment_method=Method.LINK, pay_by=until, link_expires_at=until)
    send(order)


def is_open(order: Order) -> bool:
    """Tell whether the order waits for its client to choose how to pay, and she still may."""
    return order.awaits_link and order.link_is_valid


def send(order: Order) -> None:
    if not is_open(order):
        raise Refusal("INVALID_INPUT", f"Order {order} is not waiting for its link to be used.")
    emails.to_shopper("payment_link", order, lines=list(order.lines.all()))


def choose(order: Order, *, method: str, shown: str) -> Order:
    """Record her way to pay and the terms that she saw, and start the payment. Safe to repeat.

    `shown` is the `fingerprint` of the page that she answered.
    """
    with status.locked(order) as order:
        if not is_open(order):
            return order
        if method not in methods(collected=order.collected):
            raise Refusal("INVALID_INPUT", _("That way to pay is not offered."))
        if shown != fingerprint(order):
            message = _("This order or its terms have changed. Please look again.")
            raise Refusal("CONFIRMATION_STALE", message)
        status.write(order, payment_method=method, terms=terms.keep(str(order.country)))
        paying.begin(order)
    return order


def fingerprint(order: Order) -> str:
    """Return what must be the same when she answers as when the page was drawn."""
    return f"{terms.current(str(order.country)).digest[:16]}.{order.due}"


def pay_in_person(order: Order, *, method: str, tendered: int | None = None) -> None:
    """Record that the client came and paid in the boutique, instead of using her link."""
    with status.locked(order) as order:
        if not order.awaits_link:
            raise Refusal("INVALID_INPUT", f"Order {order} is not waiting for its link to be used.")
        cash = in_person.cash_part(
            method, tendered=tendered, due=order.due, currency=order.currency
        )
        status.write(order, payment_method=method, cash_part=cash)
        paying.record(order, amount=order.due, reference=f"by-hand-{order}")
