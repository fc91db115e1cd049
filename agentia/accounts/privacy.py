"""Passkeys in a person's download and erasure."""

from typing import Any

from agentia.accounts.models import AuthenticatorApp, User


def export(user: User) -> dict[str, Any]:
    return {
        "security": {
            "passkeys": list(user.passkeys.values("name", "added_at", "last_used_at")),
            "passkey_required": user.passkey_required,
            "passkey_lapses_at": user.passkey_lapses_at,
            "authenticator_app": AuthenticatorApp.objects.filter(user=user).exists(),
            "recovery_codes_left": user.recovery_codes.count(),
        }
    }


def erase(user: User) -> None:
    user.passkeys.all().delete()
