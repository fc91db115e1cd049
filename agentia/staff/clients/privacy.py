"""Staff's notes on a person, for her download and her erasure."""

from typing import Any

from agentia.accounts.models import User
from agentia.staff.clients.services.identity import Client


def export(user: User) -> dict[str, Any]:
    return {"notes_by_staff": list(Client.of(user).notes.values("written_at", "text"))}


def erase(user: User) -> None:
    Client.of(user).notes.delete()
