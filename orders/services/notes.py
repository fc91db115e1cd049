"""What staff write on an order for each other. No page or e-mail shows it to the shopper."""

from orders.models import Order, OrderEvent
from orders.services import status, timeline

Kind = OrderEvent.Kind


def add(order: Order, text: str) -> OrderEvent:
    """Add a note to the timeline, unless it is the last thing that was written there."""
    with status.locked(order) as order:
        last = order.events.last()
        if last and (last.kind, last.note) == (Kind.NOTE, text):
            return last
        return timeline.record(order, Kind.NOTE, "Note", note=text)
