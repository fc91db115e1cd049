"""What agents did for a person."""

from typing import Any

from webmcp.export import records
from webmcp.models import Consent, ToolCall


def export(user: Any) -> dict[str, Any]:
    """Return the calls that were made while the account was signed in."""
    calls = ToolCall.objects.filter(account=str(user.pk))
    return {"tool_calls": list(records(calls, ("at", "tool", "caller", "agent", "outcome")))}


def erase(user: Any) -> None:
    """Delete the account's consents and its rows of the audit log."""
    ToolCall.objects.filter(account=str(user.pk)).expire()
    Consent.objects.filter(owner__endswith=f":{user.pk}").delete()
