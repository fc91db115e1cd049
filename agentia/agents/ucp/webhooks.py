"""Telling a platform of its order, whenever that has changed."""

import json
import uuid
from datetime import datetime
from urllib.parse import urljoin

from django.db import transaction

from agentia.agents.ucp import protocol, signatures
from agentia.agents.ucp.models import Session
from agentia.agents.ucp.replies import orders
from agentia.webhooks import queue
from shop import ways
from webmcp.budget import compact
from webmcp.consent import digest


@transaction.atomic
def report(order_id: int) -> None:
    """Queue a changed order as it now is, unless the platform would learn nothing from that."""
    changed = Session.objects.filter(order=order_id, changed_at__isnull=False)
    # While UCP is off, so is the profile that holds the signature's key. The upkeep reports later.
    if not (ways.is_on("ucp") and (session := changed.select_for_update().first())):
        return
    order, happened = session.order, session.changed_at
    assert order is not None and happened is not None
    session.changed_at = None
    if session.is_completed:
        described = orders.describe(order, session, session.origin)
        if (latest := digest(described)) != session.last_sent:
            session.last_sent, event_id = latest, str(uuid.uuid4())
            event = {"event_id": event_id, "created_time": happened.isoformat()}
            ucp = protocol.envelope(protocol.ORDER, [protocol.ORDER])
            queue.enqueue(
                url=session.webhook_url,
                body=compact({"ucp": ucp, **described, **event}).encode(),
                event_id=event_id,
                event="ucp.order",
                signer=sign,
                subject=order.number,
                email=order.email,
            )
    session.save(update_fields=["changed_at", "last_sent"])


def sign(url: str, body: bytes, event_id: str, at: datetime) -> dict[str, str]:
    """Return a webhook's headers. Its timestamp is the event's, by which retries can be ordered."""
    event = json.loads(body)
    headers = {
        "Content-Type": "application/json",
        "UCP-Agent": f'profile="{urljoin(event["permalink_url"], protocol.PROFILE_PATH)}"',
        "Webhook-Id": event_id,
        "Webhook-Timestamp": str(int(datetime.fromisoformat(event["created_time"]).timestamp())),
    }
    return signatures.sign(url, body, headers)
