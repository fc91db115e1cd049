"""From a paid order to the shopper's door."""

from collections.abc import Mapping
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from cart import rates
from cart.tax.territories import territory_of
from orders.models import Method, Order, OrderLine, Shipment
from orders.services import addresses, emails, entries, shipments, status, summaries, timeline
from webmcp.errors import Refusal

Status = Order.Status
#: Within this time, a second call for the same pieces without tracking is taken for a repeat.
REPEAT = timedelta(minutes=2)


def to_ship(orders: QuerySet[Order]) -> QuerySet[Order]:
    """Return the orders that are paid and may leave as parcels, less those that go with another."""
    parcels = orders.filter(status=Status.PROCESSING, collected=False)
    parcels = parcels.exclude(adds_to__status=Status.PROCESSING)
    undisputed = parcels.exclude(pk__in=summaries.undecided().values("order"))
    return undisputed.filter(summaries.not_refunded())


def plan_address(order: Order, given: Mapping[str, str]) -> dict[str, str]:
    """Return the corrected address. Country, state and tax territory stay: they set the charges."""
    if not status.cancellable(order):
        raise Refusal("NOT_CHANGEABLE", f"Order {order} is {order.status.lower()}.")
    if order.collected:
        raise Refusal("NOT_CHANGEABLE", f"Order {order} is collected, so it has no address.")
    fixed = {"country": str(order.country), "state": order.state}
    address = addresses.clean_address({**given, **fixed})
    if territory_of(addresses.place_of(address)) != territory_of(addresses.place_of(vars(order))):
        message = "That postcode is taxed differently. Cancel the order, and place a new one."
        raise Refusal("NOT_CHANGEABLE", message, field="zip_code")
    return address


def readdress(order: Order, **given: str) -> None:
    """Correct the address of an order and its additions, which travel together."""
    with status.locked(order) as order:
        address = plan_address(order, given)
        if all(str(getattr(order, name)) == value for name, value in address.items()):
            return
        for each in filter(status.cancellable, status.with_additions(order.adds_to or order)):
            status.write(each, **address, address_label="")
        timeline.record(order, timeline.Kind.CHANGED, "Corrected the address")


def shippable(order: Order) -> list[OrderLine]:
    """Return the lines that wait for a parcel: the order's own, and those added and paid for."""
    paid = [each for each in status.with_additions(order) if each.status == Status.PROCESSING]
    free = [each for each in paid if each is order or not summaries.open_disputes(each)]
    return [line for each in free for line in each.lines.all() if line.to_send]


def plan_parcel(order: Order, units: Mapping[int, int] | None) -> dict[OrderLine, int]:
    """Return a parcel's content, from units by line id or else all that waits, or refuse it."""
    if order.collected:
        raise Refusal("INVALID_INPUT", f"Order {order} is collected, so it is not shipped.")
    status.check_may_send(order)
    if not (waiting := {line.pk: line for line in shippable(order)}):
        message = f"Order {order} is {order.status.lower()}, so it cannot be shipped."
        raise Refusal("INVALID_INPUT", message)
    if units is None:
        units = {pk: line.to_send for pk, line in waiting.items()}
    content = {}
    for pk, quantity in sorted(units.items()):
        if not quantity:
            continue
        if pk not in waiting:
            raise Refusal("INVALID_INPUT", f"Line {pk} has nothing that waits to be shipped.")
        if quantity > (line := waiting[pk]).to_send:
            raise Refusal("INVALID_INPUT", f"{line.staff_title} has {line.to_send} left to ship.")
        content[line] = quantity
    if not content:
        raise Refusal("INVALID_INPUT", "Choose at least one piece for the parcel.")
    return content


def _same_parcel(order: Order, units: Mapping[int, int] | None, **tracking: str) -> Shipment | None:
    """Return the latest parcel that has just this tracking and content, which may be a repeat."""
    if units is None and shippable(order):
        return None
    wanted = units and {pk: quantity for pk, quantity in units.items() if quantity}
    for parcel in reversed(shipments.of(order)):
        content = {part.line_id: part.quantity for part in parcel.lines.all()}
        alike = shipments.has_tracking(parcel, tracking) and wanted in (None, content)
        if alike and not parcel.replaces_id:
            return parcel
    return None


def repeated_parcel(
    order: Order, units: Mapping[int, int] | None, **tracking: str
) -> Shipment | None:
    """Return the parcel that a call repeats. Unlike a page's form, a call has no revision."""
    known = _same_parcel(order, units, **tracking)
    if known and units and not known.tracking_number:
        return known if timezone.now() - known.shipped_at < REPEAT else None
    return known


def ship(order: Order, units: Mapping[int, int] | None = None, **tracking: str) -> Shipment:
    """Send a parcel with these units by line id, or with all that waits, and tell the shopper.

    Sending it again gives the same parcel, if it has a tracking number or took all that waited.
    """
    with status.locked(order) as order:
        certain = units is None or tracking.get("tracking_number")
        if certain and (known := _same_parcel(order, units, **tracking)):
            return known
        content = plan_parcel(order, units)
        if order.status == Status.CANCELLED:  # only what was added to it stands
            order = next(iter(content)).order
        shipment = shipments.create(order, content, **tracking)
        for line, quantity in content.items():
            status.write(line, shipped=line.shipped + quantity)
        for each in dict.fromkeys(line.order for line in content):
            status.check_may_send(each)
            status.write(each, shipped_at=shipment.shipped_at)
            shipments.follow(each)
        entries.shipped(shipment).record(order)
        shipments.announce(shipment, more_to_come=bool(shippable(order)))
    return shipment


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
        for each in filter(may_become_ready, status.with_additions(order)):
            status.write(each, ready_at=timezone.now())
        entries.ready(order).record(order)
        instructions = rates.pickup().instructions
        emails.to_shopper("ready", order, lines=order.lines.all(), instructions=instructions)


def may_deliver(order: Order) -> bool:
    if order.partly_shipped:
        return shipments.holding([order]).filter(delivered_at=None).exists()
    return status.may_become(order, Status.DELIVERED)


def has_arrived(order: Order) -> bool:
    """Tell whether all that has left of an order is marked delivered."""
    return order.status == Status.DELIVERED or (order.partly_shipped and not may_deliver(order))


def deliver(order: Order) -> None:
    """Mark an order collected, or every parcel that has left delivered. The rest still waits."""
    with status.locked(order) as order:
        now, family = timezone.now(), status.with_additions(order)
        is_in_part = order.partly_shipped and may_deliver(order)
        for parcel in shipments.holding(family).filter(delivered_at=None, replaces=None):
            status.write(parcel, delivered_at=now)
        if is_in_part:
            timeline.record(order, timeline.Kind.ARRIVED, "The parcels sent so far arrived")
        else:
            status.advance(order, Status.DELIVERED, delivered_at=now)
        for added in family[1:]:
            if status.may_become(added, Status.DELIVERED):
                status.advance(added, Status.DELIVERED, delivered_at=now)
        if order.adds_to:  # they may have shared a parcel
            shipments.follow_all(order.adds_to)
