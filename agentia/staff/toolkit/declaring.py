"""The two decorators that declare a staff tool, for the admin's pages, /admin/mcp and the API."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest

from agentia.accounts.staff_scopes import PROPOSE, READ
from agentia.staff.toolkit import marks, trust
from shop.actors import actor_of
from webmcp.consent import Summary
from webmcp.errors import Refusal, Result
from webmcp.registry import Function, Gate, staff_with, tool
from webmcp.remote import remote_of

GROUP = "admin"


def reading_tool(permission: str, **options: Any) -> Callable[[Function], Function]:
    """Declare a tool that changes nothing, for staff with this permission."""
    return _declare(available=gate(permission, READ), scope=READ, read_only=True, **options)


def writing_tool(
    permission: str,
    *,
    consent: Callable[..., Summary | None],
    scope: str = "",
    always_asks: Callable[..., bool] | None = None,
    **options: Any,
) -> Callable[[Function], Function]:
    """Declare a tool that writes. `consent` gives what she is shown when it waits for her.

    With a `scope`, an agent that is trusted with that scope needs no approval. Money going out,
    publishing and price changes have none, so they always wait. `consent` may give None only for
    arguments that write nothing, such as a preview. `always_asks` picks out the calls of a tool
    with a scope that must wait all the same, such as one that would put something on sale.
    """

    def unless_trusted(request: HttpRequest, **arguments: Any) -> Summary | None:
        if trust.may_write_alone(actor_of(request), scope):
            if not (always_asks and always_asks(request, **arguments)):
                return None
            if refusal := gate(permission, PROPOSE)(request):
                refusal.advice = "This call needs her approval, whatever else the token may do."
                raise refusal
        return consent(request, **arguments)

    available = gate(permission, *filter(None, [scope]), PROPOSE)
    options |= {"scope": scope or PROPOSE, "refreshes": GROUP}
    return _declare(available=available, consent=unless_trusted, **options)


def gate(permission: str, *scopes: str) -> Gate:
    """Admit staff with the permission. A token also needs any one of the scopes."""
    permitted = staff_with(permission)

    def check(request: HttpRequest) -> Refusal | None:
        if refusal := permitted(request):
            return refusal
        if (remote := remote_of(request)) and remote.scopes.isdisjoint(scopes):
            message = f"This token lacks the scope {' or '.join(scopes)}."
            return Refusal("UNAUTHORIZED_ACCESS", message)
        return None

    return check


def _declare(**options: Any) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        @wraps(function)
        def run(request: HttpRequest, **arguments: Any) -> Result:
            return marks.present(actor_of(request), function(request, **arguments))

        output = {**options.get("output", {}), **marks.OUTPUT}
        tool(**{"group": GROUP, "private": True, "untrusted": True, **options, "output": output})(
            run
        )
        return function

    return register
