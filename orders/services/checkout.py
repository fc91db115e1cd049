"""Checking a bag and an address, and making an order of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from cart import bags, coupons, gift_cards, handover, places
from cart import services as cart
from cart.gates import empty_bag
from cart.models import Bag
from cart.places import Place
from cart.priced import Quote
from cart.quotes import quote
from catalog import changes
from catalog.services import stock
from orders import payments
from orders.giftcards import spending, wallet
from orders.models import Address, BillingAddress, Method, Order, OrderLine
from orders.models.orders import prepaid_rows
from orders.services import (
    addresses,
    allowance,
    billing,
    confirming,
    delivery,
    entries,
    exchanges,
    paying,
    taxes,
    terms,
    timeline,
)
from shop import mail, money
from shop.actors import Actor
from webmcp import consent
from webmcp.errors import Refusal


@dataclass(frozen=True)
class Checkout:
    quote: Quote
    address: dict[str, str]
    address_label: str
    email: str
    payment_method: str
    billing: BillingAddress | None
    plan: wallet.Plan
    #: Whom the gift cards in the bag go to, and the words for them and for the packing slip.
    gift: dict[str, str]


def fingerprint(priced: Quote, plan: wallet.Plan) -> str:
    """Return a digest of the terms and one of the sums, so that nobody orders what is unseen."""
    lines = [(line.id, line.quantity, line.amount) for line in priced.lines]
    lines += [(card.pk, 0, share) for card, share in plan.shares.items()]
    sums = consent.digest(lines, priced.discount, priced.shipping, priced.total, priced.currency)
    return f"{terms.current(priced.place.country).digest[:16]}.{sums[:40]}"


def totals(priced: Quote, plan: wallet.Plan) -> list[tuple[str, str]]:
    return priced.totals + prepaid_rows(priced.total, plan.prepaid, priced.currency, due=True)


def plan_for(actor: Actor, bag: Bag, priced: Quote, details: Mapping[str, Any]) -> wallet.Plan:
    """Return what her gift cards and store credit would pay of a quote."""
    least = payments.least(details["payment_method"], priced.currency)
    keep_credit = bool(details.get("keep_credit"))
    return wallet.plan(actor, bag, priced, keep_credit=keep_credit, least_rest=least)


def price(actor: Actor, bag: Bag, place: Place, details: Mapping[str, Any]) -> Quote:
    """Return the quote for a bag that goes to a place, or is collected, as the details say."""
    options: dict[str, Any] = {
        "place": place,
        "email": actor.email or details.get("email", "").lower(),
        "collected": delivery.is_collected(details),
        "shipping_method": details.get("shipping_method", ""),
    }
    if gift_cards.only_cards(bag):
        options |= {"place": places.default_for(actor.market), "collected": False}
    code = details.get("coupon_code")
    return cart.try_coupon(actor, bag, code, **options) if code else quote(bag, **options)


def prepare(actor: Actor, bag: Bag, details: Mapping[str, Any]) -> Checkout:
    """Check all that an order needs, from a cleaned `OrderForm`. Changes nothing."""
    if not bag.lines:
        raise empty_bag()
    method = _payment_method(details.get("payment_method", ""))
    details = {**details, "payment_method": method}
    address, label = _destination(actor, bag, details)
    email = email_of(actor, details)
    priced = price(actor, bag, addresses.place_of(address), details)
    if priced.problems:
        raise Refusal(
            "INSUFFICIENT_STOCK", f"{priced.problems[0]} " + _("Change the bag, then order.")
        )
    if not priced.digital:
        delivery.check_rate(priced, details.get("shipping_method", ""))
    plan, billed = plan_for(actor, bag, priced, details), billing.clean_billing(details, address)
    if 0 < plan.prepaid == priced.total:
        method = Method.GIFT_CARD
    gift = {name: details.get(name) or "" for name in ("gift_email", "gift_message")}
    gift["gift_email"] = gift["gift_email"].lower() if priced.gift_cards_sold else ""
    return Checkout(priced, address, label, email, method, billed, plan, gift)


def email_of(actor: Actor, details: Mapping[str, Any]) -> str:
    """Return the order's e-mail address: a member's own, or the one that a guest must give."""
    if email := actor.email or details.get("email", "").lower():
        return email
    raise Refusal("INVALID_INPUT", _("A guest's order needs an e-mail address."), field="email")


def _destination(actor: Actor, bag: Bag, details: Mapping[str, Any]) -> tuple[dict[str, str], str]:
    """Return the order's address and its label. Gift cards alone need only the buyer's name."""
    if gift_cards.only_cards(bag):
        place = places.default_for(actor.market)
        buyer = _collector(actor.user, details)[0]
        return buyer | {"country": place.country, "state": place.region}, ""
    delivery.check_collection(details)
    return (_collector if delivery.is_collected(details) else _address)(actor.user, details)


def _payment_method(chosen: str) -> str:
    offered = payments.methods()
    if not offered:
        raise Refusal(
            "PAYMENT_UNAVAILABLE", _("This shop has no way to pay yet, so it takes no orders.")
        )
    if chosen and chosen not in offered:
        message, advice = _("That way to pay is not offered."), f"Pay by {' or '.join(offered)}."
        raise Refusal("INVALID_INPUT", message, field="payment_method", advice=advice)
    return chosen or next(iter(offered))


def _address(user: Any, details: Mapping[str, Any]) -> tuple[dict[str, str], str]:
    """Return where the order goes, and that address's label if it is a saved one."""
    saved = None if details.get("new_address") else _saved(user, details)
    if saved and not _names_another(details, saved):
        return addresses.clean_saved(saved, **_recipient(details)), saved.label
    if details.get("address_id"):
        raise Refusal("INVALID_INPUT", _("Give a saved address or a new one."), field="address_id")
    return addresses.clean_address(details), ""


def _collector(user: Any, details: Mapping[str, Any]) -> tuple[dict[str, str], str]:
    """Return who collects the order: the person named, or else the member."""
    known = {"full_name": getattr(user, "name", "")}
    if (details.get("address_id") or not known["full_name"]) and (saved := _saved(user, details)):
        known = addresses.fields_of(saved)
    return addresses.clean_collector(known | _recipient(details)), ""


def _saved(user: Any, details: Mapping[str, Any]) -> Address | None:
    if details.get("address_id"):
        return addresses.saved_address(user, details["address_id"])
    return addresses.default_address(user)


def _recipient(details: Mapping[str, Any]) -> dict[str, str]:
    return {name: details[name] for name in ("full_name", "phone") if details.get(name)}


def _names_another(details: Mapping[str, Any], saved: Address) -> bool:
    """Tell whether any part of an address is given, beyond the saved one's country and region."""
    if any(details.get(name) for name in ("street", "city", "zip_code")):
        return True
    country, state = str(saved.country), details.get("state")
    if places.country_code(details.get("country") or country) != country:
        return True
    return bool(state and places.region_code(country, state) != saved.state)


def preview(actor: Actor, details: Mapping[str, Any]) -> Checkout:
    """Check all that `place` would, so that nobody is asked to confirm an order that must fail."""
    bag = bags.bag_of(actor)
    checkout = prepare(actor, bag, details)
    order = new_order(actor, bag, checkout)
    if not order.paid_at_checkout:
        allowance.check(order)
    return checkout


def place(actor: Actor, details: Mapping[str, Any], *, shown: str, state: str = "") -> Order:
    """Take the stock and the coupon's use, write the order and empty the bag: all or nothing.

    An unpaid order past its `allowance` is written, but takes neither stock nor coupon.
    `shown` is the `fingerprint` that the shopper saw, and `state` that of the bag which they saw.
    Locks are taken in this order: bags, allowance, variants by id, discounts by id, gift cards by
    id, change log.
    """
    with timeline.shopping(actor), changes.changing(), handover.ordering(actor) as bag:
        order = placed_from(actor, state) if state else None
        if order is None:
            checkout = prepare(actor, bag, details)
            if fingerprint(checkout.quote, checkout.plan) != shown:
                raise _changed(checkout.quote, checkout.plan, shown)
            order = _write(actor, bag, checkout)
            handover.settle(actor, bag)
            cart.empty(bag)
    return order


def _changed(priced: Quote, plan: wallet.Plan, shown: str) -> Refusal:
    message = _(
        "Your total has changed, so nothing was ordered. It is now %(total)s. Please look again."
    ) % {"total": money.display(priced.total - plan.prepaid, priced.currency)}
    if shown.partition(".")[2] == fingerprint(priced, plan).partition(".")[2]:
        message = _(
            "The terms for this order have changed, so nothing was ordered. Please look again."
        )
    return Refusal("CONFIRMATION_STALE", message, advice="Repeat the call to ask again.")


def placed_from(actor: Actor, state: str) -> Order | None:
    """Return the order that this visitor has already made of the bag in that state."""
    mine = {"user": actor.user} if actor.user.is_authenticated else {"visitor": actor.visitor}
    return Order.objects.filter(checkout=state, **mine).first()


def _came_by(actor: Actor, bag: Bag) -> dict[str, str]:
    """Return an order's way in. A bag that an agent filled is that agent's, whoever checks out."""
    if actor.is_remote:
        agent = actor.agent or bag.agent
        return {"channel": actor.channel, "agent": agent, "source": actor.visitor}
    return {"channel": bag.channel or actor.channel, "agent": bag.agent, "source": bag.source}


def new_order(actor: Actor, bag: Bag, checkout: Checkout) -> Order:
    """Return the order that a checkout would make, not yet saved."""
    priced = checkout.quote
    order = Order(
        checkout=bag.state,
        user_id=actor.user.pk,
        visitor=actor.visitor,
        email=checkout.email,
        email_confirmed=getattr(actor.user, "email_confirmed", False),
        address_label=checkout.address_label,
        **_came_by(actor, bag),
        language=actor.market.language,
        currency=priced.currency,
        exchange_rate=priced.market.rate,
        coupon=priced.coupon,
        coupon_code=priced.coupon.code if priced.coupon else "",
        automatic_discounts=priced.automatic_discounts,
        payment_method=checkout.payment_method,
        prepaid=checkout.plan.prepaid,
        gift_cards_sold=priced.gift_cards_sold,
        **checkout.gift,
        **checkout.address,
        **delivery.order_fields(priced),
        **{name: getattr(priced, name) for name in Order.AMOUNTS},
        tax_included=priced.tax_included,
    )
    if not order.paid_at_checkout:
        order.mailbox, order.network = mail.mailbox_digest(order.email), actor.network
    return order


def _write(actor: Actor, bag: Bag, checkout: Checkout) -> Order:
    order, priced = new_order(actor, bag, checkout), checkout.quote
    if not order.paid_at_checkout:
        allowance.lock(order)
        allowance.check(order)
        order.reserved = allowance.has_room(order, priced.count)
    save(order, checkout)
    if order.awaits_confirmation:
        confirming.begin(order)
    else:
        paying.begin(order)
    return order


def save(order: Order, checkout: Checkout) -> None:
    """Write a `new_order` with its lines, and take what it holds. Its payment is not begun."""
    priced = checkout.quote
    if order.reserved:
        taken = {line.id: -line.quantity for line in priced.lines}
        stock.move(taken, reason=stock.Reason.SOLD, note=order.number)
        coupons.take(order.discount_ids, order_number=order.number, email=order.email)
    order.terms = None if order.at_counter else terms.keep(priced.place.country)
    order.save()
    spending.take(order, checkout.plan.shares)
    if checkout.billing:
        checkout.billing.order = order
        checkout.billing.save()
    taxes.record_order(order, priced)
    OrderLine.objects.bulk_create(
        OrderLine(
            order=order,
            product_id=line.piece.id,
            variant_id=line.id,
            gift_card=line.is_gift_card,
            own_title=exchanges.own_title(line.piece, line.item),
            **{name: getattr(line.item, name) for name in ("size", "color", "sku")},
            **{name: getattr(line, name) for name in ("slug", "name", "label", "quantity")},
            **taxes.line_fields(line),
        )
        for line in priced.lines
        if line.piece and line.item
    )
    entries.placed(order).record(order)
