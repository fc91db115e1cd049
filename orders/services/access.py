"""Who may see an order: its member, or a guest who placed it or holds its signed link."""

from django.core.signing import Signer
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from orders.models import Order, OrderLine
from shop.actors import Actor
from webmcp.errors import Refusal


def _signature(number: str) -> str:
    return Signer(salt="orders.link").signature(number)


def payment_key(order: Order) -> str:
    """Return the key of an order's link to pay, which works without an account."""
    return Signer(salt="orders.payment-link").signature(f"{order.number} {order.email}")


def link(order: Order) -> str:
    """Return the order's path, signed if it is a guest's, or else that of its open link to pay."""
    if order.awaits_link and order.link_is_valid:
        return f"{reverse('order_payment_link', args=[order.number])}?key={payment_key(order)}"
    path = order.get_absolute_url()
    return path if order.user_id else f"{path}?key={_signature(order.number)}"


def is_key(number: str, key: str) -> bool:
    """Tell whether a key is the one in that order's link."""
    return constant_time_compare(key, _signature(number))


def own_orders(actor: Actor) -> QuerySet[Order]:
    held = Q(number__in=actor.guest_orders)
    if actor.is_remote:  # it has no session to remember its orders in
        held |= Q(source=actor.visitor, visitor=actor.visitor)
    return Order.objects.filter(held | Q(user=actor.user) if actor.user.pk else held)


def _own_and_added(actor: Actor) -> tuple[QuerySet[Order], QuerySet[Order]]:
    """A guest who holds an order holds its additions. They are apart, so that each has an index."""
    own = own_orders(actor)
    return own, Order.objects.filter(adds_to__in=own)


def get_order(actor: Actor, number: str) -> Order:
    """Return one of the actor's orders. Another shopper's is refused as if it did not exist."""
    for orders in _own_and_added(actor):
        if order := orders.filter(number=number.upper().lstrip("#")).first():
            return order
    advice = "Call get_order_history, or open the order's link."
    if actor.is_remote:
        advice = "For a guest's order, pass its cartId, or its e-mailed link as orderUrl."
        advice = f"Call get_order_history. {advice}" if actor.user.pk else advice
    raise Refusal("ORDER_NOT_FOUND", _("You have no such order."), field="order_id", advice=advice)


def get_line(actor: Actor, line_id: str) -> OrderLine:
    for orders in _own_and_added(actor) if line_id.isascii() and line_id.isdigit() else ():
        lines = OrderLine.objects.filter(order__in=orders).select_related("order")
        if line := lines.filter(pk=line_id).first():
            return line
    message, advice = _("Your orders have no such line."), "Call get_order_details for its lineId."
    raise Refusal("ORDER_NOT_FOUND", message, field="line_id", advice=advice)
