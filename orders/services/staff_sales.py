"""Orders that staff enter for a client: a sale at the counter, or an order by telephone.

Both are priced and written by the checkout's own functions. `actor` is the member of staff.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.models import AnonymousUser
from django.utils.translation import pgettext

from cart import bags, coupons, gift_cards, places
from cart import services as cart
from cart.models import Bag
from cart.priced import Quote
from catalog import changes
from orders import payments
from orders.giftcards import wallet
from orders.models import Method, Order
from orders.models.orders import COUNTER
from orders.services import (
    addresses,
    checkout,
    delivery,
    fulfilment,
    guests,
    in_person,
    paying,
    payment_links,
    timeline,
)
from shop import languages, mail
from shop.actors import Actor
from webmcp import consent
from webmcp.errors import Refusal

Details = Mapping[str, Any]


@dataclass(frozen=True)
class Priced:
    """A sale as far as it has been entered."""

    #: The client, acting through the sale's channel. She is anonymous unless she has an account.
    buyer: Actor
    quote: Quote
    plan: wallet.Plan

    @property
    def due(self) -> int:
        return self.quote.total - self.plan.prepaid

    @property
    def is_prepaid(self) -> bool:
        """Whether gift cards and store credit pay for all of it."""
        return bool(self.plan.prepaid) and not self.due

    @property
    def totals(self) -> list[tuple[str, str]]:
        return checkout.totals(self.quote, self.plan)

    @property
    def fingerprint(self) -> str:
        """Return a digest of the sums, so that no client is charged what staff did not see."""
        return checkout.fingerprint(self.quote, self.plan).partition(".")[2]


def till(actor: Actor) -> Actor:
    """Return whose bag holds the sale in progress on this device, apart from her own shopping."""
    visitor = consent.digest("till", actor.user.pk, actor.visitor)[:32]
    return replace(actor, user=AnonymousUser(), visitor=visitor, is_new=False, cache={})


def account_of(email: str) -> Any:
    """Return the account with an address, unless a stranger may have registered it."""
    found = get_user_model().objects.filter(email__in=mail.spellings(email), is_active=True)
    user: Any = found.first() if email else None
    return user if user and guests.holds_address(user) else None


def is_collected(details: Details) -> bool:
    return details["channel"] == COUNTER or delivery.is_collected(details)


def _with_saved_address(details: Details) -> Details:
    """Return the details, with the client's default address if none is given."""
    if is_collected(details) or any(details.get(part) for part in ("street", "city", "zip_code")):
        return details
    account = account_of(details.get("email", ""))
    if not (saved := account and addresses.default_address(account)):
        return details
    recipient = {name: details[name] for name in ("full_name", "phone") if details.get(name)}
    return {**details, **addresses.fields_of(saved), **recipient}


def price(actor: Actor, bag: Bag, details: Details) -> Priced:
    """Price a sale from a `SaleForm`'s fields. Its address need not be whole yet."""
    email, details = details.get("email", ""), _with_saved_address(details)
    buyer = replace(
        till(actor), user=account_of(email) or AnonymousUser(), channel=details["channel"]
    )
    typed = (details.get(name, "") for name in ("country", "state", "zip_code"))
    way = delivery.COLLECTION if is_collected(details) else details.get("shipping_method", "")
    options = {
        "email": email or (coupons.NOBODY if buyer.channel == COUNTER else ""),
        "shipping_method": way,
        "coupon_code": details.get("coupon_code"),
    }
    quote = checkout.price(buyer, bag, places.locate_roughly(*typed), options)
    quote.at_counter = buyer.channel == COUNTER
    by_card = not quote.at_counter and payments.stripe_connected()
    least = payments.least(Method.STRIPE, quote.currency) if by_card else 0
    keep_credit = not details.get("use_credit")
    plan = wallet.plan(buyer, bag, quote, keep_credit=keep_credit, least_rest=least)
    return Priced(buyer, quote, plan)


def problems(priced: Priced) -> list[str]:
    """Return what keeps the pieces from being sold as they are."""
    found = priced.quote.problems
    if priced.quote.at_counter:
        found += [
            f"{line.name} is a pre-order, so it cannot be handed over. "
            "Book it in first, or take a telephone order for collection."
            for line in priced.quote.lines
            if line.is_awaited
        ]
    return found


def prepare(actor: Actor, bag: Bag, details: Details) -> tuple[Priced, checkout.Checkout]:
    """Check all that the sale needs. Changes nothing."""
    if not bag.lines:
        raise Refusal("CART_EMPTY", "Add a piece first.")
    address = _address(bag, details)
    priced = price(actor, bag, {**details, **address})
    quote, email = priced.quote, details["email"]
    if found := problems(priced):
        raise Refusal("INSUFFICIENT_STOCK", found[0])
    if quote.coupon_refusal:
        raise quote.coupon_refusal
    if not email and (details["channel"] != COUNTER or quote.gift_cards_sold):
        what = "gift card" if details["channel"] == COUNTER else "link to pay"
        raise Refusal("INVALID_INPUT", f"Give the address to mail the {what} to.", field="email")
    if not (quote.digital or quote.collected):
        delivery.check_rate(quote, details["shipping_method"])
    method = _method(priced, details)
    return priced, checkout.Checkout(quote, address, "", email, method, None, priced.plan, {})


def _address(bag: Bag, details: Details) -> dict[str, str]:
    details = _with_saved_address(details)
    name = details["full_name"] or getattr(account_of(details["email"]), "name", "")
    if details["channel"] == COUNTER:
        name = name or pgettext("a buyer who gave no name", "Client")
    given = {**details, "full_name": name}
    if is_collected(details) or gift_cards.only_cards(bag):
        return addresses.clean_collector(given)
    return addresses.clean_address(given)


def _method(priced: Priced, details: Details) -> str:
    if priced.is_prepaid:
        return Method.GIFT_CARD
    if not priced.quote.at_counter:
        if priced.due:
            payment_links.check_payable(collected=priced.quote.collected)
        return Method.LINK
    cash_part(priced, details)
    return details["payment_method"]


def cash_part(priced: Priced, details: Details) -> int | None:
    """Check how a counter sale is paid, and return the part in cash if it is by cash and card."""
    if not priced.quote.at_counter or priced.is_prepaid:
        return None
    paid = {"tendered": details["tendered"], "due": priced.due, "currency": priced.quote.currency}
    return in_person.cash_part(details["payment_method"], **paid)


def sell(actor: Actor, bag: Bag, details: Details, *, shown: str = "") -> Order:
    """Write the order and take its stock, then hand it over or mail its link: all or nothing.

    `shown` is the `fingerprint` of the sums that staff saw, if they saw any.
    """
    with timeline.acting(actor), changes.changing():
        priced, _ = prepare(actor, bag, details)  # a refusal is in the language of staff
        if shown and shown != priced.fingerprint:
            message = "The total has changed, so nothing was sold. Look again."
            raise Refusal("CONFIRMATION_STALE", message)
        with languages.using(details["language"] or getattr(priced.buyer.user, "language", "")):
            priced, ready = prepare(actor, bag, details)
            order = checkout.new_order(priced.buyer, bag, ready)
            # Staff vouch for the address, so the limits on strangers' unpaid orders do not apply.
            order.visitor = order.source = order.mailbox = order.network = ""
            order.email_confirmed, order.cash_part = True, cash_part(priced, details)
            checkout.save(order, ready)
        if order.paid_at_checkout:
            paying.begin(order)
        else:
            hold = timedelta(hours=details["hold_hours"] or 0) or payment_links.DEFAULT_HOLD
            payment_links.begin(order, hold=hold)
        if order.at_counter and order.status == Order.Status.PROCESSING:
            fulfilment.deliver(order)
    order.refresh_from_db()
    return order


def sell_till(actor: Actor, details: Details, *, shown: str, state: Any) -> Order:
    """Sell what is in her till, and empty it. One `state` of the till makes one order."""
    with changes.changing(), bags.editing(till(actor)) as bag:
        if order := Order.objects.filter(checkout=state).first():
            return order
        order = sell(actor, bag, details, shown=shown)
        cart.empty(bag)
    return order
