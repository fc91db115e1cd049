"""Runs one of the model's calls as the shopper, through the same dispatch as any agent's."""

import time
from typing import Any

from django.http import HttpRequest

from agentia.fittings.services import held_by
from agentia.stylist.injection import attempt_in
from agentia.stylist.safety import SIGNING_IN, Screen, may_call, typed
from catalog import shelf
from orders.models import Address
from orders.services.access import own_orders
from webmcp import audit
from webmcp.dispatch import Reply, dispatch
from webmcp.errors import Refusal
from webmcp.page import Page

CALLER = "stylist"
SIGN_IN = "Ask the shopper to sign in on the account page themselves."
#: In place of advice meant for agents that can wait for a click, or call login.
ADVICE = {
    "CONFIRMATION_REQUIRED": "Nothing is done yet. Ask the shopper to press Confirm, and stop.",
    "AUTHENTICATION_REQUIRED": f"This needs an account. {SIGN_IN}",
}


def call_tool(request: HttpRequest, name: str, arguments: Any) -> Reply:
    # Dispatch logs a refusal given in place of arguments, and runs nothing.
    if not may_call(name):
        advice = SIGN_IN if name in SIGNING_IN else "It is for staff."
        arguments = Refusal("UNAUTHORIZED_ACCESS", f"The stylist cannot use this tool. {advice}")
    elif not isinstance(arguments, dict):
        arguments = Refusal("INVALID_INPUT", "Send the arguments as one valid JSON object.")
    with shelf.visit():
        reply = dispatch(request, name, arguments, caller=CALLER)
    if advice := ADVICE.get(reply["result"].get("error"), ""):
        reply["result"]["message"] = advice
    if "navigate" in reply:
        request.webmcp_page = Page(request, reply["navigate"])  # type: ignore[attr-defined]
    return reply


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


def screen_for(request: HttpRequest) -> Screen:
    """Orders and fittings keep their own copies, a guest's too."""
    details = ("street", "zip_code", "phone")
    rows = [
        *Address.objects.filter(user=request.user.pk).values_list(*details),
        *own_orders(request).order_by().values_list(*details).distinct(),
        *held_by(request).order_by().values_list("phone").distinct(),
    ]
    return Screen(value for row in rows for value in row)
