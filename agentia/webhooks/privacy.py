"""The messages to other systems that hold a client's details."""

from typing import Any

from django.db.models import QuerySet

from agentia.webhooks.models import Delivery
from shop import mail


def _about(user: Any) -> QuerySet[Delivery]:
    return Delivery.objects.filter(mailbox=mail.mailbox_digest(user.email))


def export(user: Any) -> dict[str, Any]:
    # Anyone can register an address, so only its proven holder learns of its guest orders.
    sent = _about(user).select_related("endpoint") if user.email_confirmed else []
    return {
        "shared_with_other_systems": [
            {
                "to": each.recipient,
                "event": each.event,
                "order": each.subject,
                "at": each.created_at,
            }
            for each in sent
        ]
    }


def erase(user: Any) -> None:
    """Delete those that are done with. An order under way must still reach the warehouse."""
    _about(user).exclude(status=Delivery.Status.PENDING).delete()
