"""The carts and checkouts that platforms have made for a person."""

from typing import Any

from django.db.models import Q, QuerySet

from agentia.agents.ucp.models import Session
from cart.models import Bag
from orders.services.guests import TO_ERASE
from shop import mail


def _hers(user: Any) -> QuerySet[Session]:
    hers = Q(user=user) | Q(order__user=user)
    if user.email_confirmed:  # anyone can register an address
        hers |= Q(mailbox=mail.mailbox_digest(user.email))
    return Session.objects.filter(hers)


def export(user: Any) -> dict[str, Any]:
    fields = ("kind", "platform", "asked", "order__number", "created_at")
    return {"agent_checkouts": list(_hers(user).values(*fields))}


def erase(user: Any) -> None:
    """Delete them, after which their platforms can neither read her orders nor hear of them."""
    ended = _hers(user) | Session.objects.filter(order__visitor=TO_ERASE)
    Bag.objects.filter(visitor__in=ended.values("visitor")).delete()
    ended.delete()
