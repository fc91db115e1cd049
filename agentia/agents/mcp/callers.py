"""Whom a call acts for: a guest by her handle, or an account as far as its token allows."""

from django.http import HttpRequest

from agentia.agents.mcp.parameters import Given, is_for_orders
from agentia.agents.oauth import scopes
from agentia.agents.oauth.bearer import Access
from agentia.fittings import services as fittings
from cart import bags
from orders.services import access as order_access
from shop import actors
from webmcp.errors import Refusal
from webmcp.registry import Tool
from webmcp.remote import Remote

CHANNEL = "mcp"


def scopes_for(item: Tool) -> set[str]:
    """Return what a token needs to act for its account. A tool that names no scope needs all."""
    return {item.scope} if item.scope in scopes.SCOPES else set(scopes.SCOPES)


def bind_guest(request: HttpRequest, agent: str, access: Access | None, given: Given) -> Remote:
    """Bind a request to a guest. A token still names its agent, and counts for limits."""
    proven = {"grant": access.grant, "platform": access.agent} if access else {}
    # An order's link stands for a handle, so that a repeated call finds its outcome by it.
    handle = f"order {given.order}" if given.order else given.handle
    caller = actors.bind(
        request, channel=CHANNEL, agent=agent, handle=handle, country=given.country, **proven
    )
    if given.order:
        actors.remember_guest_order(request, given.order)
    return caller


def bind(
    request: HttpRequest, item: Tool, agent: str, access: Access | None, given: Given
) -> Remote:
    """Bind a request for one tool. With a token, what she had as a guest joins her account."""
    caller = bind_guest(request, agent, access, given)
    if access is None:
        return caller
    if not scopes_for(item) <= access.scopes:
        if item.scope:
            message = f"The person has not allowed this assistant the scope {item.scope}."
            advice = "They can link their account again, and allow it."
            raise Refusal("UNAUTHORIZED_ACCESS", message, advice=advice)
        return caller
    guest = actors.actor_of(request)
    if given.handle and scopes.FITTINGS in access.scopes:
        fittings.move_to_account(guest.visitor, access.user)
    held: list[str] = []
    if given.handle and item.scope in (scopes.BAG, scopes.CHECKOUT) and scopes.BAG in access.scopes:
        bags.merge_into_account(guest, access.user)
    elif is_for_orders(item) and not guest.is_new:
        own = order_access.own_orders(guest).values_list("number", flat=True)
        held = list(own[: actors.MAX_GUEST_ORDERS])
    caller = actors.bind(
        request,
        channel=CHANNEL,
        agent=agent,
        user=access.user,
        grant=access.grant,
        scopes=access.scopes,
        platform=access.agent,
        country=given.country,
    )
    for number in held:
        actors.remember_guest_order(request, number)
    return caller
