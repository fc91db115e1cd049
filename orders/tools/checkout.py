"""The tools that estimate and place an order."""

from functools import partial
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from cart import arrival, places
from cart import services as cart
from cart.bags import bag_of
from cart.gates import bag_state, has_filled_bag
from cart.models import Bag
from cart.places import Place
from cart.priced import Quote
from cart.quotes import quote
from cart.tools import summary_lines
from catalog.services import choosing
from catalog.translations import translated
from orders import gates
from orders.forms.checkout import EstimateForm, OrderForm
from orders.models import Address, Method
from orders.services import access, addresses, checkout, delivery, terms
from orders.tools import outputs
from orders.tools.describing import brief, how_to_pay
from shop import markets, money
from shop.actors import actor_of
from webmcp import page
from webmcp.budget import Paged
from webmcp.consent import Summary
from webmcp.errors import Result
from webmcp.registry import tool


def _ordering(request: HttpRequest, **details: Any) -> Summary:
    ready = checkout.preview(actor_of(request), details)
    priced, plan = ready.quote, ready.plan
    facts = [
        *_delivery(ready),
        *_gift(ready),
        *([(_("Billed to"), ", ".join(ready.billing.lines))] if ready.billing else []),
        (_("E-mail"), ready.email),
        *([(_("Phone"), ready.address["phone"])] if ready.address["phone"] else []),
        (_("Payment"), str(Method(ready.payment_method).label)),
        *((str(card), money.display(n, priced.currency)) for card, n in plan.shares.items()),
    ]
    note = " ".join([*priced.notes, *plan.notes])
    # The order must cost what this summary says, even if a race is lost after the click.
    shown, country = checkout.fingerprint(priced, plan), priced.place.country
    legal: dict[str, Any] = {"button": terms.pay_button(country), "links": terms.links(country)}
    return Summary(
        _("Place this order?"),
        _lines(priced),
        checkout.totals(priced, plan),
        facts,
        note,
        shown,
        **legal,
    )


def _delivery(ready: checkout.Checkout) -> list[tuple[str, str]]:
    priced, address = ready.quote, ", ".join(Address(**ready.address).address_lines)
    if priced.digital:
        return [(_("Full name"), address)]
    assert priced.rate is not None
    days = arrival.span(priced.rate, priced.start, priced.place.country)
    when = arrival.promise(days, collected=priced.collected)
    if priced.collected:
        return [(_("Collected by"), address), (_("Collection"), when)]
    return [(_("Ship to"), address), (_("Delivery"), f"{translated(priced.rate.name)} · {when}")]


def _gift(ready: checkout.Checkout) -> list[tuple[str, str]]:
    cards = [(_("Gift cards go to"), ready.gift["gift_email"] or ready.email)]
    message = [(_("Gift message"), text)] if (text := ready.gift["gift_message"]) else []
    return cards + message if ready.quote.gift_cards_sold else message


def _lines(priced: Quote) -> list[tuple[str, str]]:
    """Return the dialog's lines, each with its material."""
    fabrics = (line.piece and line.piece.facts.get("fabric") for line in priced.lines)
    rows = zip(summary_lines(priced.lines, priced.currency), fabrics, strict=True)
    return [(f"{name} · {fabric}" if fabric else name, amount) for (name, amount), fabric in rows]


def _as_it_stands(request: HttpRequest, placed: Result) -> Result:
    """Return the order that a call made, which may have been paid or cancelled since."""
    order = access.get_order(actor_of(request), placed["order"]["orderId"])
    return {"order": brief(order) | how_to_pay(order)}


@tool(
    form=OrderForm,
    available=has_filled_bag,
    consent=_ordering,
    refreshes="bag",
    state=bag_state,
    restate=_as_it_stands,
    scope="checkout",
    output=outputs.PLACED,
    idempotent=True,
    open_world=True,
)
def create_order(request: HttpRequest, **details: Any) -> Result:
    """Order the bag, once confirmed, to the saved address or one given."""
    order = checkout.place(actor_of(request), details, shown=page.current_call().confirmed.terms)
    gates.grant(request, order)
    if order.awaits_stripe:
        page.navigate(request, reverse("order_pay", args=[order.number]), reload=True)
    else:
        page.navigate(request, access.link(order))
    return {"order": brief(order) | how_to_pay(order)}


def _destination(
    request: HttpRequest, address_id: str, zip_code: str, country: str, state: str
) -> Place:
    if address_id:
        saved = addresses.saved_address(request.user, address_id)
    elif zip_code or country or state:
        return places.locate(country, state, zip_code)
    elif default := addresses.default_address(request.user):
        saved = default
    else:
        return places.default_for(markets.current())
    return places.locate(str(saved.country), saved.state, saved.zip_code)


def _parcel(items: list[dict[str, Any]]) -> Bag:
    """Return an unsaved bag of the items. Without a size, any will do for an estimate."""
    bag = Bag()
    for wanted in items:
        piece = choosing.get_piece(wanted["product_id"], field="items")
        item = choosing.matching_items(piece, size=wanted["size"])[0]
        cart.put(bag, piece, item._replace(stock=None), wanted["quantity"] or 1)
    return bag


def _estimate(priced: Quote) -> Result:
    """Return the price and dates of one way to deliver. An empty bag gets the rate's own price."""
    assert priced.rate is not None
    earliest, latest = arrival.span(priced.rate, priced.start, priced.place.country) or (None, None)
    plain = partial(money.plain, currency=priced.currency)
    result = {
        "shipping": plain(
            priced.shipping if priced.lines else priced.market.price(priced.rate.price)
        ),
        **money.named_if_foreign(priced.currency),
        "method": delivery.COLLECTION if priced.collected else priced.rate.name or "E-mail",
        "arrivesFrom": earliest,
        "arrivesBy": latest,
    }
    if priced.rate.free_above is not None:
        result["freeAbove"] = plain(priced.market.convert(priced.rate.free_above))
    if priced.lines:
        result |= {"tax": plain(priced.tax), "total": plain(priced.total)}
    return result


@tool(form=EstimateForm, read_only=True, scope="bag", output=outputs.ESTIMATE)
def get_shipping_estimate(
    request: HttpRequest,
    *,
    weight: float | None,
    items: list[dict[str, Any]],
    offset: int,
    **where: str,
) -> Result:
    """Each method's shipping cost, tax and dates for an address."""
    actor, place = actor_of(request), _destination(request, **where)
    grams = None if weight is None else round(weight * 1000)
    bag = _parcel(items) if items else bag_of(actor)
    price = partial(quote, bag, place=place, email=actor.email, grams=grams)
    cheapest = price()
    delivery.check_rate(cheapest)
    others = [price(shipping_method=each.rate.name) for each in cheapest.options[1:]]
    others += [price(collected=True)] if delivery.may_collect() and not cheapest.digital else []
    result = _estimate(cheapest) | {"country": place.country}
    if others:
        with markets.using(cheapest.market):  # so that collection names the shop's own currency
            result["otherMethods"] = Paged.of(list(map(_estimate, others)), offset=offset)
    if cheapest.notes:
        result["warnings"] = cheapest.notes
    return result
