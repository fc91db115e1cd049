"""The messages to other systems that hold a client's details."""

from typing import Any

from django.db.models import QuerySet

from agentia.webhooks.models import Delivery
from shop import mail


def _about(user: Any) -> QuerySet[Delivery]:
    return Delivery.objects.filter(mailbox=mail.mailbox_digest(user.email))


def export(user: Any) -> dict[str, Any]:
    sent = _about(user).select_related("endpoint")
    if not user.email_confirmed:  # anyone can register an address, whose guest orders are not hers
        sent = sent.filter(subject__in=user.orders.values("number"))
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
