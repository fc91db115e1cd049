"""Opening a cart, a checkout or a permalink in the shopper's browser."""

from dataclasses import replace
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from agentia.agents.ucp import context, details, ids, permalinks, protocol, schemas, sessions
from agentia.agents.ucp.models import Session
from cart import handover, opening
from cart import services as cart
from cart.bags import bag_of
from cart.gates import may_shop
from cart.models import Bag
from orders.services import access, delivery
from orders.views import drafts
from shop import market_choice
from shop.actors import actor_of
from webmcp.errors import Refusal
from webmcp.limits import Limit

#: Anything that follows links can open one, and each makes a row.
PERMALINKS = Limit("permalinks", each=30, crowd=20, seconds=600)


def open_session(request: HttpRequest, token: str) -> HttpResponse:
    """Copy a session into this browser's bag, asking first if she has pieces of her own."""
    session = ids.find_session(ids.LINK, token)
    if session is None:
        raise Http404
    if session.user_id and not request.user.is_authenticated:
        return redirect_to_login(request.path)
    if session.user_id not in (None, request.user.pk):
        return render(request, "approvals/outcome.html", {"state": "not_yours"}, status=403)
    actor, asked = actor_of(request), sessions.asked_of(session)
    if (order := session.order) and session.has_order and access.own_orders(actor).contains(order):
        return redirect(order)
    bag = sessions.bag_of(session) if session.is_open else Bag()
    usual = "cart" if session.kind == Session.Kind.CART else "checkout"
    then = session.continue_to or reverse(usual)
    with context.using(asked.context):
        priced = sessions.price(session, actor, bag)
        fields = details.fields_of(asked, session.buyer)
    if bag.lines:
        market_choice.choose(request, priced.market.country)
    if bag.lines and not handover.own_lines(bag_of(actor), bag):
        handover.take(actor, bag, replace=True)
        response: HttpResponse = redirect(then)
    else:
        response = opening.offer(request, bag, then=then, priced=priced)
    if response.status_code == 302 and (draft := _draft(fields, asked)):
        drafts.keep(request, response, draft)
    return response


def _draft(fields: dict[str, str], asked: schemas.Checkout) -> dict[str, str]:
    """Return the checkout page's first values, or none if it would only lose what she has typed."""
    personal = any(value for name, value in fields.items() if name not in ("country", "state"))
    if not (personal or asked.context.address_region or details.method_of(asked).destinations):
        return {}
    if delivery.is_collected(fields):
        return fields | {"collect": "yes", "shipping_method": ""}
    return fields


def follow_permalink(request: HttpRequest, items: str) -> str:
    """Store what a permalink asks for, and return the address that opens it."""
    try:
        link = permalinks.read(items, request.GET)
    except permalinks.Malformed:
        messages.error(request, _("That link is not complete, so your bag is as it was."))
        return reverse("cart")
    asked = link.asked
    with context.using(asked.context):
        if asked.line_items and (session := _store(request, link)):
            return reverse("ucp_continue", args=[ids.of_session(session, ids.LINK)])
        if not asked.line_items and asked.discounts and asked.discounts.codes:
            _apply_code(request, asked.discounts.codes[0])
        fallback = link.continue_to or reverse("cart" if asked.line_items else "home")
    if asked.context.address_country:
        market_choice.choose(request, context.market_of(asked.context).country)
    return _with_parameters(fallback, link.passed_on)


def _store(request: HttpRequest, link: permalinks.Permalink) -> Session | None:
    """Return a checkout of the link's pieces, if any is on sale. She is told of what is not."""
    browser, asked = actor_of(request), link.asked
    if PERMALINKS.exceeded(browser):
        messages.error(request, _("Too many calls. Wait a minute, then try again."))
        return None
    actor = replace(browser, user=AnonymousUser(), is_remote=True, channel=protocol.CHANNEL)
    then = _with_parameters(link.continue_to or reverse("checkout"), link.passed_on)
    session = sessions.new(Session.Kind.CHECKOUT, actor, continue_to=then)
    method, refusal = details.choose(asked.fulfillment, schemas.Method(), actor.user)
    asked.fulfillment = schemas.Fulfillment(methods=[method])
    if not (asked.context.address_country or asked.context.currency):
        asked.context = asked.context.model_copy(update={"address_country": browser.market.country})
    with sessions.editing(session, actor) as bag:
        sessions.write(session, actor, bag, asked)
    gone = _("A piece in that link is no longer on sale.")  # its id would tell her nothing
    told = (gone if n["code"] == "item_unavailable" else n["content"] for n in session.notices)
    for text in list(dict.fromkeys(told))[:3]:
        messages.warning(request, text)
    if refusal:
        messages.warning(request, _("That delivery is not offered for this parcel and address."))
    return session if bag.lines else None


def _apply_code(request: HttpRequest, code: str) -> None:
    try:
        if not may_shop(request):
            cart.apply_coupon(actor_of(request), code)
    except Refusal as refusal:
        messages.warning(request, refusal.messages[0])


def _with_parameters(path: str, parameters: dict[str, str]) -> str:
    parts = urlsplit(path)
    query = "&".join(filter(None, [parts.query, urlencode(parameters)]))
    return parts._replace(query=query).geturl()
