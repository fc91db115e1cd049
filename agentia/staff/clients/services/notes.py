"""Staff's notes on a client. She can read them in the download of her data."""

from uuid import UUID, uuid4

from agentia.staff.clients.models import Note
from agentia.staff.clients.services.identity import Client
from shop.actors import Actor
from webmcp import consent


def add(*, actor: Actor, client: Client, text: str, form_id: UUID | None = None) -> Note:
    """Write a note. The same words from the same form are written once."""
    about = {"user": client.user} if client.user else {"email": client.email}
    written = {"text": text, "author": actor.user, "by_agent": actor.channel != "page"}
    key = consent.digest(str(form_id or uuid4()), client.id, text)
    return Note.objects.get_or_create(key=key, defaults=about | written)[0]


def remove(*, client: Client, note_id: int) -> None:
    client.notes.filter(pk=note_id).delete()
