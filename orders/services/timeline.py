"""Writing an order's timeline. `history` reads it."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

from django.db.models import Model
from django.dispatch import Signal

from orders.models import Order, OrderEvent
from shop import languages, money
from shop.actors import Actor

Kind, Role = OrderEvent.Kind, OrderEvent.Role
STRIPE = Role.STRIPE

#: Sent with `event` and `subject`, inside the transaction that writes the event.
recorded = Signal()

_source: ContextVar[dict[str, Any] | None] = ContextVar("timeline_source", default=None)


@contextmanager
def acting(actor: Actor | OrderEvent.Role, *, role: str = Role.STAFF) -> Iterator[None]:
    """Name who is behind all that the block records. Outside any block, it is the shop itself.

    One action can reach many services, such as a withdrawal that refunds, cancels and mails.
    """
    token = _source.set(_source_of(actor, role) if isinstance(actor, Actor) else {"role": actor})
    try:
        yield
    finally:
        _source.reset(token)


def shopping(actor: Actor) -> AbstractContextManager[None]:
    """Name the shopper. A member of staff is one too, when she acts on an order of her own."""
    return acting(actor, role=Role.SHOPPER)


def _source_of(actor: Actor, role: str) -> dict[str, Any]:
    who = {"role": role, "by": actor.user if role == Role.STAFF else None}
    return who | {"channel": actor.channel[:20], "agent": actor.agent[:200]}


def record(
    order: Order, kind: str, text: str, *, subject: Model | None = None, note: str = ""
) -> OrderEvent:
    """Add an entry, in the transaction that does what it tells.

    `text` is in the shop's own words. Whatever a person typed goes in `note`.
    """
    source = (kind != Kind.MAIL and _source.get()) or {"role": Role.SHOP}
    event = OrderEvent.objects.create(
        order=order,
        kind=kind,
        text=text,
        note=note,
        subject_id=subject.pk if subject else None,
        **source,
    )
    recorded.send(OrderEvent, event=event, subject=subject)
    return event


def amount(minor: int, order: Order) -> str:
    """Return an amount as staff read it, whatever the language of the request."""
    with languages.for_staff():
        return money.display(minor, order.currency)


def pieces(rows: Iterable[Any]) -> str:
    """Name rows that have a quantity and a title, such as lines, returns or a parcel's lines."""
    return "; ".join(f"{row.quantity} × {row.staff_title}" for row in rows)
