"""Who may use an order's pages and tools."""

from django.http import HttpRequest

from orders.models import Order
from shop.actors import actor_of, remember_guest_order
from webmcp.errors import Refusal
from webmcp.page import current_call, current_remote, page_of
from webmcp.registry import signed_in

#: The effect of a remote call that names a new order, for the browser that has confirmed it.
GUEST_ORDER = "guestOrder"


def grant(request: HttpRequest, order: Order) -> None:
    """Let this browser open a guest's order. A member's needs her sign-in."""
    if order.user_id:
        return
    remember_guest_order(request, order.number)
    if current_remote():
        current_call().effects[GUEST_ORDER] = order.number


def has_orders(request: HttpRequest) -> Refusal | None:
    actor = actor_of(request)
    if actor.guest_orders or (actor.is_remote and not actor.is_new):
        return None
    if (refusal := signed_in(request)) and actor.is_remote:
        refusal.advice += " For a guest's order, pass its cartId, or its e-mailed link as orderUrl."
    return refusal


def on_order_page(request: HttpRequest) -> bool:
    return "order" in page_of(request).groups


def member_or_on_order_page(request: HttpRequest) -> bool:
    return request.user.is_authenticated or on_order_page(request)
