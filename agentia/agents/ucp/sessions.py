"""Storing a cart or a checkout, pricing it, and tying it to the order that its buyer places."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone

from agentia.agents.ucp import context, details, filling, schemas
from agentia.agents.ucp.models import Session
from cart import bags, places
from cart import services as cart
from cart.models import Bag
from cart.priced import Quote
from cart.quotes import quote
from orders import payments
from orders.models import Order
from orders.services import abandoned, addresses, checkout
from shop import mail, markets
from shop.actors import Actor
from webmcp.redact import screened

#: From its last change.
LIFETIMES = {Session.Kind.CART: timedelta(days=7), Session.Kind.CHECKOUT: timedelta(hours=24)}
#: What an update can change.
WRITTEN = ["asked", "notices", "mailbox", "expires_at", "user"]


def new(kind: str, actor: Actor, **fields: Any) -> Session:
    """Return a session that is not yet saved."""
    fields.setdefault("visitor", secrets.token_hex(16))
    return Session(kind=kind, user_id=actor.user.pk, **fields)


def asked_of(session: Session) -> schemas.Checkout:
    """Return what was last sent, less the lines."""
    return schemas.Checkout.model_validate({**session.asked, "line_items": []})


def bag_of(session: Session) -> Bag:
    return Bag.objects.filter(visitor=session.visitor).first() or Bag()


def buyer_of(session: Session, actor: Actor) -> Actor:
    """Return whom a session is priced for, in the market in force."""
    return replace(actor, user=session.buyer, market=markets.current())


@contextmanager
def editing(session: Session, actor: Actor) -> Iterator[Bag]:
    """Yield the session's own bag, which is never the account's. Its lock guards the session."""
    is_new = session._state.adding
    holder = replace(actor, user=AnonymousUser(), visitor=session.visitor, is_new=is_new, cache={})
    with bags.editing(holder) as bag:
        yield bag


def price(session: Session, actor: Actor, bag: Bag, code: str = "") -> Quote:
    """Return the quote that its page would show: the bag's page for a cart."""
    buyer = buyer_of(session, actor)
    if session.kind == Session.Kind.CART:
        place = places.default_for(buyer.market)
        if code:
            return cart.try_coupon(buyer, bag, code, place=place)
        return quote(bag, place=place, email=buyer.email)
    fields = details.fields_of(asked_of(session), buyer.user)
    chosen = {"coupon_code": code, "payment_method": next(iter(payments.methods()), "")}
    return checkout.price(buyer, bag, details.place_of(fields, buyer.user), fields | chosen)


def write(
    session: Session, actor: Actor, bag: Bag, asked: schemas.Checkout, *, keep_lines: bool = False
) -> None:
    """Replace a session's contents, while `editing` it. Its codes stay until others are sent."""
    discounts = asked.discounts or asked_of(session).discounts or schemas.Discounts()
    codes = screened(discounts.codes)  # a gift card's code is never stored
    session.asked = asked.model_dump(exclude={"line_items"}, exclude_defaults=True)
    session.asked["discounts"] = {"codes": codes}
    session.mailbox = mail.mailbox_digest(asked.buyer.email) if asked.buyer.email else ""
    session.expires_at = timezone.now() + LIFETIMES[Session.Kind(session.kind)]
    with context.using(asked.context):
        session.notices = [] if keep_lines else filling.set_lines(bag, asked.line_items)
        session.notices += filling.set_code(bag, codes, lambda c: price(session, actor, bag, c))
    session.save(update_fields=None if session._state.adding else WRITTEN)


def sharing(visitor: str) -> QuerySet[Session]:
    """Return the cart and the checkout that have a bag, if they are not cancelled."""
    return Session.objects.filter(visitor=visitor, canceled=False)


def attach(order: Order) -> None:
    """Give a new order to the checkout that its bag came from, and end that checkout's cart."""
    if not sharing(order.source).exists():  # another way in's bag is not locked after stock
        return
    bag = Bag.objects.select_for_update().filter(visitor=order.source).first()
    products = [line["product"] for line in bag.lines] if bag else []
    # If she has kept none of its pieces, the order is no business of the platform's.
    if not order.lines.filter(product__in=products).exists():
        return
    for session in sharing(order.source):
        if session.kind == Session.Kind.CART:
            session.delete()
        elif not session.has_order and session.user_id in (None, order.user_id):
            session.order, session.knows_buyer = order, _gave_details(session, order)
            session.save(update_fields=["order", "knows_buyer"])


def reopen(order: Order) -> None:
    """Give a checkout its pieces back, once its buyer has walked away from paying for them."""
    if abandoned.is_abandoned(order) and Session.objects.filter(order=order).exists():
        abandoned.refill_bag(order, {"visitor": order.source})


def _gave_details(session: Session, order: Order) -> bool:
    """Tell whether the order's page would show the platform nothing of her that it did not send."""
    asked = asked_of(session)
    with context.using(asked.context):
        fields = details.fields_of(asked, AnonymousUser())
    try:
        clean = addresses.clean_address if order.street else addresses.clean_collector
        given = clean(fields)
    except ValidationError:
        return False
    compared = ["full_name", "street", "city", "zip_code", "phone"]
    same_address = all(given[name] == getattr(order, name) for name in compared)
    return same_address and fields["email"].lower() == order.email
