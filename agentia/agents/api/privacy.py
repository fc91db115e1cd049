from typing import Any

from agentia.agents.api import tokens


def export(user: Any) -> dict[str, Any]:
    facts = ("name", "scopes", "created_at", "last_used_at", "expires_at", "revoked_at")
    return {"api_tokens": list(user.api_tokens.values(*facts))}


def erase(user: Any) -> None:
    tokens.revoke(user.api_tokens.all())  # the rows go with the account
