"""An order to be paid later that reserves nothing until a link in an e-mail confirms it."""

from datetime import timedelta
from typing import Any

from django.core.signing import Signer
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from orders.models import Order
from orders.services import abandoned, allowance, cancelling, holding, paying, status, timeline
from shop import languages, mail
from shop.current import get_shop
from shop.mail_layout import Layout
from webmcp.errors import Refusal

TIME_TO_CONFIRM = timedelta(days=1)


def _key(order: Order) -> str:
    """Return the key that only the e-mail carries. Whoever placed the order never sees it."""
    return Signer(salt="orders.confirm").signature(f"{order.number} {order.email}")


def find(number: str, key: str) -> Order | None:
    """Return the order that a link from the e-mail names, if its key is right."""
    order = Order.objects.filter(number=number).exclude(email="").first()
    return order if order and constant_time_compare(key, _key(order)) else None


def begin(order: Order) -> None:
    """Start a new order's wait, in its transaction."""
    status.write(order, pay_by=order.placed_at + TIME_TO_CONFIRM)
    send_link(order)


def send_link(order: Order) -> None:
    """Mail the link, with nothing that the buyer typed, since it may reach a stranger."""
    with languages.using(order.language):
        link = mail.absolute(f"{reverse('order_confirm', args=[order.number])}?key={_key(order)}")
        context = {"order": order, "shop": get_shop(), "link": link}
        subject, body = render_to_string("orders/confirm_email.txt", context).split("\n", 1)
        layout = Layout(link=link, button=_("Confirm your order"))
    if not mail.send(to=order.email, subject=subject, body=body, layout=layout, limited=True):
        message = _("We have sent that address too many e-mails lately. Try again later.")
        raise Refusal("RATE_LIMITED", message, field="email")
    if order.pk:  # a preview's order is not stored
        timeline.record(order, timeline.Kind.MAIL, f"Mailed “{subject.strip()}”")


def is_open(order: Order) -> bool:
    """Tell whether the order can still be confirmed."""
    return order.awaits_confirmation and bool(order.pay_by and timezone.now() < order.pay_by)


def confirm(order: Order) -> Order:
    """Reserve the order as far as the limits allow, and ask for its payment. Safe to repeat.

    If a piece or the coupon has gone meanwhile, this raises a refusal and changes nothing.
    """
    with status.locked(order) as order:
        if is_open(order):
            allowance.lock(order)
            status.write(order, email_confirmed=True)
            timeline.record(order, timeline.Kind.CHANGED, "Confirmed the e-mail address")
            if allowance.has_room(order, sum(line.quantity for line in order.lines.all())):
                holding.retake(order)
            elif problem := holding.shortage(order):
                raise Refusal("INSUFFICIENT_STOCK", problem)
            paying.begin(order)
    return order


def return_to_bag(order: Order, bag_owner: dict[str, Any]) -> None:
    """Cancel an order that awaits confirmation, and put its pieces and coupon in that bag."""
    with status.locked(order) as order:
        if order.awaits_confirmation:
            abandoned.refill_bag(order, bag_owner)
            cancelling.cancel(order, reason="Put back in the bag before it was confirmed.")


def vouch_for(order: Order) -> None:
    """Reserve an unpaid order on the word of staff, whatever the limits. Safe to repeat."""
    with status.locked(order) as order:
        if order.status != Order.Status.PENDING:
            raise Refusal("INVALID_INPUT", f"Order {order} is {order.status.lower()}.")
        if not order.reserved:
            waited = order.awaits_confirmation
            holding.retake(order)
            timeline.record(order, timeline.Kind.CHANGED, "Reserved its pieces")
            if waited:
                paying.begin(order)
