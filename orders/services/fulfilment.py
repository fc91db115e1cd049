"""From a paid order to the shopper's door."""

from django.utils import timezone

from orders.models import Order
from orders.services import addresses, letters, status
from webmcp.errors import Refusal

Status = Order.Status


def readdress(order: Order, **given: str) -> None:
    """Country and state stay, because tax and shipping were charged by them."""
    with status.locked(order) as order:
        if not status.cancellable(order):
            raise Refusal("NOT_CHANGEABLE", f"Order {order} is {order.status.lower()}.")
        fixed = {"country": str(order.country), "state": order.state}
        status.write(order, **addresses.clean_address(given | fixed), address_label="")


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
