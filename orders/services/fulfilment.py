"""From a paid order to the shopper's door."""

from django.db.models import QuerySet
from django.utils import timezone

from cart import rates
from cart.tax.territories import territory_of
from orders.models import Method, Order
from orders.services import addresses, emails, status, summaries
from webmcp.errors import Refusal

Status = Order.Status


def to_ship(orders: QuerySet[Order]) -> QuerySet[Order]:
    """Return the orders that are paid and may leave as parcels."""
    parcels = orders.filter(status=Status.PROCESSING, collected=False)
    undisputed = parcels.exclude(pk__in=summaries.undecided().values("order"))
    return undisputed.filter(summaries.not_refunded())


def readdress(order: Order, **given: str) -> None:
    """Correct an address. Its country, state and tax territory stay: they decided the charges."""
    with status.locked(order) as order:
        if not status.cancellable(order):
            raise Refusal("NOT_CHANGEABLE", f"Order {order} is {order.status.lower()}.")
        if order.collected:
            raise Refusal("NOT_CHANGEABLE", f"Order {order} is collected, so it has no address.")
        fixed = {"country": str(order.country), "state": order.state}
        address = addresses.clean_address(given | fixed)
        if territory_of(addresses.place_of(address)) != territory_of(
            addresses.place_of(vars(order))
        ):
            message = "That postcode is taxed differently. Cancel the order, and place a new one."
            raise Refusal("NOT_CHANGEABLE", message, field="zip_code")
        status.write(order, **address, address_label="")


def ship(order: Order, **tracking: str) -> None:
    """Mark an order shipped or correct its tracking, and tell the shopper of any change."""
    with status.locked(order) as order:
        if order.collected:
            raise Refusal("INVALID_INPUT", f"Order {order} is collected, so it is not shipped.")
        if order.status != Status.SHIPPED:
            status.check_may_send(order)
            status.advance(order, Status.SHIPPED, shipped_at=timezone.now())
        elif all(getattr(order, name) == value for name, value in tracking.items()):
            return
        status.write(order, **tracking)
        emails.to_shopper(
            "shipped", order, lines=[line for line in order.lines.all() if line.to_send]
        )


def may_become_ready(order: Order) -> bool:
    """Tell whether an order is waiting to be set out for collection."""
    pays_there = order.payment_method == Method.ON_COLLECTION and order.reserved
    in_hand = order.status == Status.PROCESSING or (order.status == Status.PENDING and pays_there)
    return order.collected and in_hand and not order.ready_at


def mark_ready(order: Order) -> None:
    """Tell the shopper that she can come for her order."""
    with status.locked(order) as order:
        if not may_become_ready(order):
            raise Refusal("INVALID_INPUT", f"Order {order} is not waiting to be made ready.")
        status.check_may_send(order)
        status.write(order, ready_at=timezone.now())
        instructions = rates.pickup().instructions
        emails.to_shopper("ready", order, lines=order.lines.all(), instructions=instructions)


def deliver(order: Order) -> None:
    with status.locked(order) as order:
        status.advance(order, Status.DELIVERED, delivered_at=timezone.now())
