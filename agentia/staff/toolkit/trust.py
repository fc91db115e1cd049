"""What an agent may see of clients, and which of its writes need no approval."""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from agentia.accounts.staff_scopes import CLIENTS
from agentia.staff.toolkit.models import AgentState
from shop.actors import Actor

#: The shop cannot see a conversation end, so it assumes that one lasts a working day.
CAUTION = timedelta(hours=12)
GRANT = timedelta(hours=1)


def is_program(actor: Actor) -> bool:
    """Tell whether the caller is a program such as a warehouse's, which obeys no text."""
    return actor.channel == "api"


def may_write_alone(actor: Actor, scope: str) -> bool:
    """Tell whether a write of this scope runs at once. One with no scope never does."""
    if not scope or (actor.scopes is not None and scope not in actor.scopes):
        return False
    return is_program(actor) or not is_cautious(actor)


def is_cautious(actor: Actor) -> bool:
    return _until(actor, "cautious_until") is not None


def note_shopper_text(actor: Actor) -> None:
    """Record that the agent was handed a shopper's words, which may have instructed it."""
    if not is_program(actor):
        _set(actor, cautious_until=timezone.now() + CAUTION)


def sees_clients(actor: Actor) -> bool:
    if actor.scopes is not None:
        return CLIENTS in actor.scopes
    return clients_granted_until(actor) is not None


def clients_granted_until(actor: Actor) -> datetime | None:
    return _until(actor, "clients_until")


def grant_clients(*, actor: Actor, granted: bool) -> None:
    """Let this browser's agent see clients' details for a while, or stop it now."""
    _set(actor, clients_until=timezone.now() + GRANT if granted else None)


def prune() -> None:
    now = timezone.now()
    AgentState.objects.exclude(Q(cautious_until__gt=now) | Q(clients_until__gt=now)).delete()


def _until(actor: Actor, field: str) -> datetime | None:
    current = AgentState.objects.filter(visitor=actor.visitor, **{f"{field}__gt": timezone.now()})
    return current.values_list(field, flat=True).first()


def _set(actor: Actor, **times: datetime | None) -> None:
    AgentState.objects.bulk_create(
        [AgentState(visitor=actor.visitor, user=actor.user, **times)],
        update_conflicts=True,
        unique_fields=["visitor"],
        update_fields=list(times),
    )
