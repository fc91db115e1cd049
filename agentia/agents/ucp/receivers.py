"""Following the timeline of orders that began as a platform's checkout."""

from typing import Any

from django.db import transaction

from agentia.agents.ucp.models import Session
from orders.models import OrderEvent

UNSEEN = (OrderEvent.Kind.MAIL, OrderEvent.Kind.NOTE)


def on_order_event(event: OrderEvent, **kwargs: Any) -> None:
    """Note the change in its transaction, and report it once the whole of it is committed."""
    order = event.order
    if not order.source or event.kind in UNSEEN:
        return
    from agentia.agents.ucp import sessions, webhooks  # pydantic, which most processes never need

    if event.kind == OrderEvent.Kind.PLACED:
        sessions.attach(order)
    elif event.kind == OrderEvent.Kind.CANCELLED:
        sessions.reopen(order)
    if Session.objects.filter(order=order).exclude(webhook_url="").update(changed_at=event.at):
        transaction.on_commit(lambda: webhooks.report(order.pk), robust=True)
