"""Giving a shopper back what went into a card order that she did not pay."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from cart import bags
from orders.giftcards import spending
from orders.models import ADDRESS_FIELDS, Address, Method, Order
from orders.services import access, billing, holding
from orders.services.guests import TO_ERASE
from shop.actors import Actor

DETAILS_KEPT = timedelta(days=30)


def owner_of(order: Order) -> dict[str, Any] | None:
    """Return the fields that name the bag which an order came from, unless she has been erased."""
    if order.user_id:
        return {"user_id": order.user_id}
    return None if order.visitor in ("", TO_ERASE) else {"visitor": order.visitor}


def refill_bag(order: Order, owner: dict[str, Any] | None = None) -> bool:
    """Put an order's pieces and coupon into its shopper's bag, and tell whether she has one."""
    if not (owner := owner or owner_of(order)):
        return False
    cards = [card.digest for card in spending.cards_of(order) if card.digest]
    lines, came_by = holding.bag_lines(order), None
    if order.source or order.agent:
        source = "" if owner.get("visitor") == order.source else order.source
        came_by = order.channel, order.agent, source
        if source and source == order.visitor and not order.user_id:  # the agent's bag has them too
            lines = [line | {"source": source} for line in lines]
    bags.put_back(owner, lines, coupon_code=order.coupon_code, gift_cards=cards, came_by=came_by)
    return True


def details_to_restore(actor: Actor) -> dict[str, Any]:
    """Return the checkout's fields from her latest order, if that is a card order left unpaid."""
    order = access.own_orders(actor).first() if actor.user.pk or actor.guest_orders else None
    if not (order and is_abandoned(order) and order.placed_at > timezone.now() - DETAILS_KEPT):
        return {}
    address = {name: str(getattr(order, name)) for name in ADDRESS_FIELDS}
    saved = actor.user.pk and Address.objects.filter(user=actor.user.pk, **address).first()
    where = {"address_id": str(saved.pk)} if saved else address | {"address_id": ""}
    how = {"collect": "yes"} if order.collected else {"shipping_method": order.shipping_name}
    who = {"email": order.email, "payment_method": order.payment_method}
    who |= {"gift_email": order.gift_email, "gift_message": order.gift_message}
    return where | how | who | billing.as_typed(order, billing.of_order(order))


def is_abandoned(order: Order) -> bool:
    cancelled = order.status == Order.Status.CANCELLED
    return cancelled and order.payment_method == Method.STRIPE and not order.payments.exists()
