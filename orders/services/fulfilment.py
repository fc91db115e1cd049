"""From a paid order to the shopper's door."""

from django.utils import timezone

from orders.models import Order
from orders.services import letters, status

Status = Order.Status


def ship(order: Order, **tracking: str) -> None:
    """Shipping again corrects the tracking, and tells the shopper if it differs."""
    with status.locked(order) as order:
        if order.status != Status.SHIPPED:
            status.advance(order, Status.SHIPPED, shipped_at=timezone.now())
        elif all(getattr(order, name) == value for name, value in tracking.items()):
            return
        status.write(order, **tracking)
        letters.to_shopper(
            "shipped", order, lines=[line for line in order.lines.all() if line.left]
        )


def deliver(order: Order) -> None:
    with status.locked(order) as order:
        status.advance(order, Status.DELIVERED, delivered_at=timezone.now())
