"""Whose conversation is whose, and when it is stored and ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from agentia.agents.stylist.models import Conversation
from agentia.agents.stylist.safety import storable
from shop.actors import Actor, actor_of
from webmcp.errors import Refusal
from webmcp.visitor import visitor_id

MAX_ENTRIES = 120
GRACE = 30  # seconds for a step's tools, beyond the model's own time


class Ended(Exception):
    """In the middle of a reply, the shopper cleared the conversation, signed out or left."""


def _of_browser(actor: Actor) -> QuerySet[Conversation]:
    return Conversation.objects.filter(visitor=actor.visitor)


def of(actor: Actor) -> Conversation | None:
    """Return the actor's conversation. The account must match too, since a sign-in can lapse."""
    return _of_browser(actor).filter(user=actor.user.pk).first()


def clear(actor: Actor) -> None:
    _of_browser(actor).delete()


def stop(actor: Actor) -> None:
    """End the visitor's reply in progress before its next step."""
    _of_browser(actor).update(is_stopping=True)


def _lease() -> datetime:
    return timezone.now() + timedelta(seconds=settings.STYLIST_TIMEOUT + GRACE)


@contextmanager
def holding(actor: Actor) -> Iterator[Conversation]:
    """Hold the visitor's conversation for one writer at a time, and store it on the way out."""
    _of_browser(actor).exclude(user=actor.user.pk).delete()
    conversation, _created = Conversation.objects.get_or_create(
        visitor=actor.visitor, defaults={"user_id": actor.user.pk}
    )
    row = Conversation.objects.filter(pk=conversation.pk)
    taken = row.filter(busy_until__lte=timezone.now()).update(
        busy_until=_lease(), is_stopping=False
    )
    if not taken or (held := row.first()) is None:
        raise Refusal("BUSY", _("The stylist is still answering your last message."))
    try:
        yield held
    finally:
        _store(row, held, busy_until=timezone.now())


def save(conversation: Conversation) -> None:
    """Store a reply in progress. Raises `Ended` if it must go no further."""
    row = Conversation.objects.filter(pk=conversation.pk, is_stopping=False)
    if not _store(row, conversation, busy_until=_lease()):
        raise Ended


def _store(row: QuerySet[Conversation], conversation: Conversation, *, busy_until: datetime) -> int:
    # An update, since a save would bring back a row that has just been deleted.
    return row.update(
        entries=storable(conversation.entries[-MAX_ENTRIES:]),
        history=storable(conversation.history),
        notes=storable(conversation.notes),
        heard_at=conversation.heard_at,
        busy_until=busy_until,
        updated_at=timezone.now(),
    )


def on_sign_in(request: HttpRequest, user: Any, former_visitor: str = "", **kwargs: Any) -> None:
    """Move a guest's conversation to the cookie that she gets on signing in."""
    if former_visitor:
        former = Conversation.objects.filter(visitor=former_visitor)
        former.filter(Q(user=None) | Q(user=user)).update(visitor=visitor_id(request), user=user)


def on_sign_out(request: HttpRequest, **kwargs: Any) -> None:
    clear(actor_of(request))


def prune() -> None:
    cutoff = timezone.now() - timedelta(hours=settings.STYLIST_KEEP_HOURS)
    Conversation.objects.filter(updated_at__lt=cutoff).delete()
