"""A cart or a checkout as UCP shows it."""

from urllib.parse import urljoin

from django.urls import reverse
from django.utils.translation import gettext as _

from agentia.agents.ucp import context, details, ids, protocol, sessions
from agentia.agents.ucp.callers import Caller
from agentia.agents.ucp.models import Session
from agentia.agents.ucp.protocol import Json, error, present, warning
from agentia.agents.ucp.replies import fulfillment, orders, readiness, totals
from agentia.agents.ucp.schemas import Checkout
from cart.models import Bag
from cart.priced import Line, Quote
from catalog import shelf
from catalog.services.shop import policies
from orders.services import terms

#: UCP's kinds of link, by a word in a policy's own slug.
LINK_TYPES = {
    "privacy": "privacy_policy",
    "return": "refund_policy",
    "refund": "refund_policy",
    "shipping": "shipping_policy",
    "delivery": "shipping_policy",
    "faq": "faq",
}


def describe(caller: Caller, session: Session, bag: Bag, *said: Json | None) -> Json:
    """Return a session as it is now, with any messages on the call that was just made."""
    asked, messages = sessions.asked_of(session), list(filter(None, said))
    with context.using(asked.context):
        if session.has_order:
            reply = _ordered(caller, session, asked) | present(messages=messages)
        else:
            reply = _priced(caller, session, bag, asked, messages)
        if session.is_open or session.is_paying:
            link = reverse("ucp_continue", args=[ids.of_session(session, ids.LINK)])
            expires = session.expires_at and session.expires_at.isoformat()
            reply |= present(continue_url=caller.origin + link, expires_at=expires)
    echoed = present(buyer=session.asked.get("buyer"), context=session.asked.get("context"))
    return {"id": ids.of_session(session), **echoed, **reply}


def _priced(
    caller: Caller, session: Session, bag: Bag, asked: Checkout, messages: list[Json]
) -> Json:
    buyer = sessions.buyer_of(session, caller.actor)
    priced = sessions.price(session, buyer, bag)
    reply: Json = {
        "currency": priced.currency,
        "line_items": [_line(line, priced.currency, caller.origin) for line in priced.lines],
        "totals": totals.of_whole(priced, shippable=priced.rate is not None),
        "links": _links(priced.place.country, caller.origin),
    }
    if caller.has(protocol.DISCOUNT):
        reply["discounts"] = _discounts(priced, asked)
    if session.is_open:
        messages = [*messages, *session.notices, *line_problems(priced)]
        messages += [warning("notice", note) for note in priced.notes]
    if session.kind == Session.Kind.CHECKOUT:
        if delivers := caller.has(protocol.FULFILLMENT):
            method = details.method_of(asked)
            reply["fulfillment"] = fulfillment.describe(priced, method, buyer.user)
        if session.is_open:
            messages += readiness.problems(buyer, bag, asked, priced, fulfillment=delivers)
        reply["status"], messages = _status(session, messages)
    return reply | present(messages=messages)


def _status(session: Session, messages: list[Json]) -> tuple[str, list[Json]]:
    """Return a status, never ready_for_complete: only the buyer can order, on the shop's page."""
    if not session.is_open:
        return "canceled", messages
    if any(each.get("severity") == "recoverable" for each in messages):
        return "incomplete", messages
    content = _("Review and confirm your order on the shop’s page.")
    review = error("buyer_confirmation_required", content, severity="requires_buyer_review")
    return "requires_escalation", [*messages, review]


def _ordered(caller: Caller, session: Session, asked: Checkout) -> Json:
    order = session.order
    assert order is not None
    lines = list(order.lines.all())
    reply: Json = {
        "status": "complete_in_progress" if session.is_paying else "completed",
        "currency": order.currency,
        "line_items": [
            {
                "id": str(line.variant_id or f"line_{line.pk}"),
                "item": orders.item(line, order),
                "quantity": line.quantity,
                "totals": totals.of_line(line, order.currency),
            }
            for line in lines
            if line.quantity
        ],
        "totals": totals.of_whole(order),
        "links": _links(str(order.country), caller.origin),
    }
    if caller.has(protocol.DISCOUNT):
        shares = [(line.automatic_discount_id, line.discount) for line in lines if line.quantity]
        applied = totals.applied(order, order.coupon_code, shares)
        reply["discounts"] = {"codes": _codes(asked), "applied": applied}
    if session.is_completed:
        reply["order"] = orders.confirmation(order, session, caller.origin)
    return reply


def _line(line: Line, currency: str, origin: str) -> Json:
    pictures = line.piece.pictures_of(line.item.color) if line.piece and line.item else ()
    image_url = urljoin(origin, pictures[0].url) if pictures else ""
    return {
        "id": str(line.id),
        "item": totals.item(line, line.id, currency, image_url),
        "quantity": line.quantity,
        "totals": totals.of_line(line, currency),
    }


def line_problems(priced: Quote) -> list[Json]:
    return [
        error("out_of_stock" if line.item else "item_unavailable", problem, f"$.line_items[{n}]")
        for n, line in enumerate(priced.lines)
        if (problem := line.problem)
    ]


def _codes(asked: Checkout) -> list[str]:
    return asked.discounts.codes if asked.discounts else []


def _discounts(priced: Quote, asked: Checkout) -> Json:
    shares = [
        (by.pk if (by := line.discounted_by) and by.is_automatic else None, line.discount)
        for line in priced.lines
    ]
    code = priced.coupon_code if priced.coupon else ""
    return {"codes": _codes(asked), "applied": totals.applied(priced, code, shares)}


def _links(country: str, origin: str) -> list[Json]:
    """Return the policies, and what else the law has a buyer there read first."""
    found = shelf.remembered(("ucp links", country), lambda: _links_by_path(country))
    return [
        {"type": kind, "url": origin + url, "title": title} for url, (kind, title) in found.items()
    ]


def _links_by_path(country: str) -> dict[str, tuple[str, str]]:
    of_sale, found = terms.terms_of_sale(), {}
    for slug, policy in policies().items():
        kind = next((kind for word, kind in LINK_TYPES.items() if word in slug), "policy")
        found[policy.get_absolute_url()] = (
            "terms_of_service" if policy in of_sale else kind,
            policy.title,
        )
    for name, url in terms.links(country):
        found.setdefault(url, ("legal_notice", name))
    return found
