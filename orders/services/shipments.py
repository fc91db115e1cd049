"""An order's parcels, and the status that follows from them."""

from collections.abc import Iterable, Mapping

from django.db.models import QuerySet
from django.utils import timezone

from orders.models import Order, OrderLine, Shipment, ShipmentLine
from orders.models.shipments import TRACKING_FIELDS
from orders.services import emails, status, timeline

Status = Order.Status


def holding(orders: Iterable[Order]) -> QuerySet[Shipment]:
    """Return the parcels with a line of any of these orders, oldest first."""
    lines = ShipmentLine.objects.filter(line__order__in=[order.pk for order in orders])
    return Shipment.objects.filter(pk__in=lines.values("shipment"))


def of(order: Order) -> list[Shipment]:
    """Return the parcels of an order and of what was added to it, with their lines."""
    if order.status not in Order.SENT and not (order.shipped_at or order.additions_made):
        return []
    return list(holding(status.with_additions(order)).prefetch_related("lines"))


def lines_for(units: Iterable[tuple[OrderLine, int]]) -> list[ShipmentLine]:
    """Return the unsaved lines of a parcel with these units."""
    return [
        ShipmentLine(line=line, sku=line.sku, quantity=quantity, **line.titles)
        for line, quantity in units
    ]


def create(order: Order, units: Mapping[OrderLine, int], **fields: object) -> Shipment:
    """Write a parcel. Call with the order locked."""
    shipment = Shipment.objects.create(order=order, **fields)
    lines = lines_for(units.items())
    for line in lines:
        line.shipment = shipment
    ShipmentLine.objects.bulk_create(lines)
    return shipment


def announce(shipment: Shipment, *, more_to_come: bool = False, corrected: bool = False) -> None:
    parts = list(shipment.lines.select_related("line"))
    context = {"more_to_come": more_to_come, "corrected": corrected}
    context["in_parts"] = more_to_come or corrected or shipment.order.shipments.count() > 1
    emails.to_shopper("shipped", shipment.order, shipment=shipment, parts=parts, **context)


def follow(order: Order) -> None:
    """Mark an order shipped once nothing of it is left to send, and delivered once all has arrived.

    Call with the order locked.
    """
    if order.partly_shipped and not any(line.to_send for line in order.lines.all()):
        status.advance(order, Status.SHIPPED)
    if order.status == Status.SHIPPED:
        parcels = holding([order]).filter(replaces=None)
        arrivals = [parcel.delivered_at for parcel in parcels if parcel.delivered_at]
        if arrivals and len(arrivals) == len(parcels):
            status.advance(order, Status.DELIVERED, delivered_at=max(arrivals))


def follow_all(first: Order) -> None:
    for each in status.with_additions(first):
        follow(each)


def correct(shipment: Shipment, **tracking: str) -> Shipment:
    """Correct a parcel's tracking, and tell the shopper if that changes it."""
    with status.locked(shipment.order) as order:
        shipment = order.shipments.get(pk=shipment.pk)
        if any(getattr(shipment, name) != value for name, value in tracking.items()):
            status.write(shipment, **tracking)
            text, note = "Corrected a parcel’s tracking", shipment.tracking
            timeline.record(order, timeline.Kind.TRACKING, text, subject=shipment, note=note)
            announce(shipment, corrected=True)
    return shipment


def mark_arrived(shipment: Shipment) -> None:
    """Mark one parcel delivered. Safe to repeat."""
    with status.locked(shipment.order) as order:
        shipment = order.shipments.get(pk=shipment.pk)
        if not shipment.delivered_at:
            status.write(shipment, delivered_at=timezone.now())
            text = f"A parcel arrived: {timeline.pieces(shipment.lines.all())}"
            timeline.record(order, timeline.Kind.ARRIVED, text, subject=shipment)
            follow_all(order.adds_to or order)


def has_tracking(shipment: Shipment, tracking: Mapping[str, str]) -> bool:
    return all(getattr(shipment, name) == tracking.get(name, "") for name in TRACKING_FIELDS)
