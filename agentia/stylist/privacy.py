"""The part of the stylist and the audit log in exporting and erasing a shopper's data."""

from typing import Any

from agentia.accounts.models import User
from agentia.stylist.models import Conversation
from webmcp.models import ToolCall


def export(user: User) -> dict[str, Any]:
    held = Conversation.objects.filter(user=user).values_list("entries", flat=True)
    calls = ToolCall.objects.filter(account=user.pk).values("at", "tool", "arguments", "outcome")
    return {"stylist_conversations": list(held), "tool_calls": list(calls)}


def erase(user: User) -> None:
    Conversation.objects.filter(user=user).delete()
    ToolCall.objects.filter(account=user.pk).expire()
