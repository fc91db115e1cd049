"""What the JSON API and /admin/mcp share: which tools they serve, and for whom a call runs."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest

from shop import actors
from webmcp import handover
from webmcp.conf import option
from webmcp.registry import Tool, tools

APPROVAL_ROUTE = "staff_approval"
APPROVAL_SECONDS = 24 * 3600


def served() -> dict[str, Tool]:
    """Return the staff tools that a token can call. One that names no scope is not among them."""
    return {
        name: item
        for name, item in sorted(tools.items())
        if item.private and item.scope and not item.needs_page
    }


def more_output(item: Tool) -> dict[str, Any]:
    """Return the keys that a success may have here, beside the tool's own."""
    return handover.REPEATED if item.consent else {}


def bind(
    request: HttpRequest,
    *,
    channel: str,
    user: Any,
    grant: str,
    scopes: Iterable[str],
    agent: str,
    attempt: str = "",
) -> None:
    """Make the request that token's. What it cannot do alone is approved in the admin."""
    actors.bind(
        request,
        channel=channel,
        user=user,
        grant=grant,
        scopes=scopes,
        agent=agent,
        approval_route=APPROVAL_ROUTE,
        approval_seconds=APPROVAL_SECONDS,
        replay_seconds=option("REPLAY_SECONDS"),
        attempt=attempt,
    )
