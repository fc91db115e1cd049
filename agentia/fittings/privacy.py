"""An account's fittings, for its data export and its erasure."""

from typing import Any

from agentia.accounts.models import User
from agentia.fittings.models import Fitting

EXPORTED = ("code", "starts", "name", "email", "phone", "guests", "notes", "cancelled_at")


def export(user: User) -> dict[str, Any]:
    return {"fittings": list(Fitting.objects.filter(user=user).values(*EXPORTED))}


def erase(user: User) -> None:
    Fitting.objects.filter(user=user).delete()
