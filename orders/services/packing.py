"""What a packing slip or a customs invoice lists: one parcel, or what waits for the next."""

from typing import NamedTuple

from orders.models import Order, Shipment, ShipmentLine
from orders.services import fulfilment, shipments


class Packing(NamedTuple):
    order: Order
    parts: list[ShipmentLine]
    #: None until it has been shipped, and for an order that is collected.
    parcel: Shipment | None = None
    #: Which of the order's parcels it is, or 0 if it is the only one or a replacement.
    number: int = 0

    @property
    def is_replacement(self) -> bool:
        return bool(self.parcel and self.parcel.replaces_id)

    @property
    def carries_shipping(self) -> bool:
        """Whether its papers show what shipping cost. Those of an order's first parcel do."""
        return self.number <= 1 and not self.is_replacement


def of_parcels(order: Order) -> list[Packing]:
    parcels = shipments.of(order)
    own = [parcel for parcel in parcels if not parcel.replaces_id]
    numbered = len(own) > 1 or order.partly_shipped
    return [
        Packing(
            order,
            list(parcel.lines.all()),
            parcel,
            own.index(parcel) + 1 if numbered and parcel in own else 0,
        )
        for parcel in parcels
    ]


def current(order: Order) -> list[Packing]:
    """Return what waits to be packed or, once all has left, each parcel that it went in."""
    sent = [each for each in of_parcels(order) if not each.is_replacement]
    if waiting := fulfilment.shippable(order):
        parts = shipments.lines_for((line, line.to_send) for line in waiting)
        return [Packing(order, parts, number=len(sent) + 1 if sent else 0)]
    goods = [line for line in order.lines.all() if line.left and not line.gift_card]
    return sent or [Packing(order, shipments.lines_for((line, line.left) for line in goods))]
