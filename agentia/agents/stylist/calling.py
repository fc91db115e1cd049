"""Runs one of the model's calls as the shopper, through the same dispatch as any agent's."""

import time
from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest

from agentia.agents.stylist.injection import attempt_in
from agentia.agents.stylist.safety import SIGNING_IN, Screen, has_mask, may_call, typed
from agentia.fittings.services import held_by
from orders.models import Address, BillingAddress
from orders.services.access import own_orders
from shop.actors import actor_of
from shop.current import visit
from webmcp import audit
from webmcp.budget import compact
from webmcp.dispatch import Reply, dispatch
from webmcp.errors import Refusal
from webmcp.registry import tools

CALLER = "stylist"
SIGN_IN = "Ask the shopper to sign in on the account page themselves."
MASKED = (
    "A value is masked, and the shop cannot tell what it stands for. "
    "Leave it out, or open the page where the shopper can type it."
)
#: In place of advice meant for agents that can wait for a click, or call login.
ADVICE = {
    "CONFIRMATION_REQUIRED": "Nothing is done yet. Ask the shopper to press Confirm, and stop.",
    "AUTHENTICATION_REQUIRED": f"This needs an account. {SIGN_IN}",
}


def call_tool(request: HttpRequest, name: str, arguments: Any, screen: Screen) -> Reply:
    # Dispatch logs a refusal given in place of arguments, and runs nothing.
    if not may_call(name):
        advice = SIGN_IN if name in SIGNING_IN else "It is for staff."
        arguments = Refusal("UNAUTHORIZED_ACCESS", f"The stylist cannot use this tool. {advice}")
    elif not isinstance(arguments, dict):
        arguments = Refusal("INVALID_INPUT", "Send the arguments as one valid JSON object.")
    elif name in tools and not tools[name].read_only:
        arguments = screen.unmasked(arguments)
        if has_mask(compact(arguments)):  # or a parcel could be addressed to "[hidden]"
            arguments = Refusal("INVALID_INPUT", MASKED)
    with visit():
        _forget_reads(request)
        reply = dispatch(request, name, arguments, caller=CALLER)
    if advice := ADVICE.get(reply["result"].get("error"), ""):
        reply["result"]["message"] = advice
    return reply


def _forget_reads(request: HttpRequest) -> None:
    """Drop what services have read, since the shopper may change her bag during a reply."""
    actor = actor_of(request)
    if not actor.is_new:  # or services, which store nothing for a new cookie yet, would not look
        actor.cache.clear()


def flag_attempt(
    request: HttpRequest, text: str, screen: Screen, *, source: str = "stylist_message"
) -> str:
    """Log an attempt to take the model over, if the text holds one, and give its kind."""
    if kind := attempt_in(text):
        audit.record(
            request,
            tool=source,
            caller=CALLER,
            arguments={"text": screen.text(typed(text))},
            outcome="FLAGGED",
            started=time.perf_counter(),
            flag=f"injection: {kind}",
        )
    return kind


def screen_for(request: HttpRequest, messages: Iterable[str] = ()) -> Screen:
    """Return the screen for this shopper's stored details, and for the messages they typed."""
    # Orders and fittings keep their own copies, a guest's too.
    details = ("street", "zip_code", "phone")
    billed = BillingAddress.objects.filter(order__in=own_orders(actor_of(request)))
    rows = [
        *Address.objects.filter(user=request.user.pk).values_list(*details),
        *own_orders(actor_of(request)).order_by().values_list(*details).distinct(),
        *billed.values_list("street", "zip_code", "tax_number", "fiscal_code"),
        *held_by(actor_of(request)).order_by().values_list("phone").distinct(),
    ]
    own_words = " ".join([getattr(request.user, "email", ""), *messages])
    return Screen((value for row in rows for value in row), own_words)
