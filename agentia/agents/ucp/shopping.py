"""The operations on carts and checkouts."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils.translation import gettext as _

from agentia.agents.ucp import context, details, ids, protocol, schemas, sessions
from agentia.agents.ucp.callers import Caller
from agentia.agents.ucp.models import Session
from agentia.agents.ucp.protocol import Failure, Json, error
from agentia.agents.ucp.replies import checkouts
from cart.gates import IS_EMPTY
from cart.models import Bag
from catalog import shelf

CART, CHECKOUT = Session.Kind.CART, Session.Kind.CHECKOUT


def _not_found(kind: str) -> Failure:
    return Failure(error("not_found", f"There is no such {kind}, or it has expired."))


def _find(caller: Caller, kind: str, session_id: str) -> Session:
    """Return the caller's session. Another's is refused as if it did not exist."""
    caller.require_membership()
    session = ids.find_session(kind, session_id)
    if not (session and caller.began(session)) or (kind == CART and not session.is_open):
        raise _not_found(kind)
    if session.user_id:
        caller.require_account()
        if session.user_id != caller.actor.user.pk:
            raise _not_found(kind)
    return session


@contextmanager
def _editing(caller: Caller, kind: str, session_id: str) -> Iterator[tuple[Session, Bag]]:
    with sessions.editing(_find(caller, kind, session_id), caller.actor) as bag:
        yield _find(caller, kind, session_id), bag  # as it is now that the lock is held


def _new(caller: Caller, kind: str, **fields: str) -> Session:
    caller.require_membership()
    platform = caller.platform
    return sessions.new(
        kind,
        caller.actor,
        platform=platform.url,
        signed=caller.signed,
        origin=caller.origin,
        webhook_url=platform.webhook_url,
        **fields,
    )


def _agreed(
    caller: Caller, session: Session, given: schemas.Cart
) -> tuple[schemas.Checkout, Json | None]:
    """Return what was asked within the agreed extensions, and why its delivery is refused."""
    asked = schemas.Checkout(line_items=given.line_items, buyer=given.buyer, context=given.context)
    if caller.has(protocol.DISCOUNT):
        asked.discounts = given.discounts
    if not (isinstance(given, schemas.Checkout) and caller.has(protocol.FULFILLMENT)):
        return asked, None
    earlier = details.method_of(sessions.asked_of(session))
    method, refusal = details.choose(given.fulfillment, earlier, session.buyer)
    asked.fulfillment = schemas.Fulfillment(methods=[method])
    return asked, refusal


@transaction.atomic
def _create(caller: Caller, kind: str, given: schemas.Cart) -> Json:
    session = _new(caller, kind)
    asked, refusal = _agreed(caller, session, given)
    with sessions.editing(session, caller.actor) as bag:
        sessions.write(session, caller.actor, bag, asked)
        if given.line_items or kind == CHECKOUT:
            _require_something(caller, session, bag)
    return checkouts.describe(caller, session, bag, refusal)


def _require_something(caller: Caller, session: Session, bag: Bag) -> None:
    """Refuse a new session of which nothing can be bought."""
    held = {line["variant"] for line in bag.lines}
    pieces = shelf.current().pieces(line["product"] for line in bag.lines)
    if any(item.in_stock for piece in pieces for item in piece.items if item.id in held):
        return
    with context.using(sessions.asked_of(session).context):
        faults = [each for each in session.notices if each["type"] == "error"]
        faults += checkouts.line_problems(sessions.price(session, caller.actor, bag))
        raise Failure(*faults or [error("missing", str(IS_EMPTY))])


def create_cart(caller: Caller, given: schemas.Cart) -> Json:
    return _create(caller, CART, given)


def create_checkout(caller: Caller, given: schemas.NewCheckout) -> Json:
    if not (given.cart_id and caller.has(protocol.CART)):
        return _create(caller, CHECKOUT, given)
    with _editing(caller, CART, given.cart_id) as (cart, bag):
        existing = sessions.sharing(cart.visitor).filter(kind=CHECKOUT)
        if (session := existing.first()) and (session.is_open or session.has_order):
            return get_checkout(caller, ids.of_session(session))
        existing.update(canceled=True)
        session, carried = _new(caller, CHECKOUT, visitor=cart.visitor), sessions.asked_of(cart)
        if not cart.asked.get("buyer"):
            carried.buyer = given.buyer
        if not (carried.discounts and carried.discounts.codes):
            carried.discounts = given.discounts
        carried.fulfillment = given.fulfillment
        asked, refusal = _agreed(caller, session, carried)
        sessions.write(session, caller.actor, bag, asked, keep_lines=True)
        _require_something(caller, session, bag)
    return checkouts.describe(caller, session, bag, refusal)


def _get(caller: Caller, kind: str, session_id: str, *messages: Json) -> Json:
    session = _find(caller, kind, session_id)
    return checkouts.describe(caller, session, sessions.bag_of(session), *messages)


def get_cart(caller: Caller, session_id: str) -> Json:
    return _get(caller, CART, session_id)


def get_checkout(caller: Caller, session_id: str) -> Json:
    return _get(caller, CHECKOUT, session_id)


def _closed(session: Session) -> Json | None:
    """Return why a checkout can no longer be changed, if it cannot."""
    if session.is_open:
        return None
    if session.is_paying:
        return error("not_modifiable", "The buyer is paying. Read the checkout again later.")
    content = f"This checkout is {'completed' if session.has_order else 'canceled'}."
    return error("not_modifiable", content, severity="unrecoverable")


def _update(caller: Caller, kind: str, session_id: str, given: schemas.Cart) -> Json:
    with _editing(caller, kind, session_id) as (session, bag):
        if caller.is_linked and session.is_open:  # she may have linked her account meanwhile
            session.user = caller.actor.user
        asked, refusal = _agreed(caller, session, given)
        if not (refusal := _closed(session) or refusal):
            sessions.write(session, caller.actor, bag, asked)
    return checkouts.describe(caller, session, bag, refusal)


def update_cart(caller: Caller, session_id: str, given: schemas.Cart) -> Json:
    return _update(caller, CART, session_id, given)


def update_checkout(caller: Caller, session_id: str, given: schemas.Checkout) -> Json:
    return _update(caller, CHECKOUT, session_id, given)


def complete_checkout(caller: Caller, session_id: str, given: schemas.Completion) -> Json:
    """No call places an order. This gives the checkout, which says what the buyer is to do."""
    session = _find(caller, CHECKOUT, session_id)
    content = _("Nothing is ordered or charged until you confirm on the shop’s page.")
    said = protocol.info("payment_on_site", content) if session.is_open else _closed(session)
    bag = sessions.bag_of(session)
    return checkouts.describe(caller, session, bag, None if session.has_order else said)


def _cancel(caller: Caller, kind: str, session_id: str) -> Json:
    with _editing(caller, kind, session_id) as (session, bag):
        if not (refusal := _closed(session)):
            session.canceled = True
            session.save(update_fields=["canceled"])
    return checkouts.describe(caller, session, bag, refusal)


def cancel_cart(caller: Caller, session_id: str) -> Json:
    return _cancel(caller, CART, session_id)


def cancel_checkout(caller: Caller, session_id: str) -> Json:
    return _cancel(caller, CHECKOUT, session_id)
