"""An order's lines with what can be done to each, for the shopper's page and the staff's."""

from hashlib import sha256
from typing import NamedTuple

from django.utils.translation import gettext as _

from catalog import shelf
from catalog.shelf import Item, Piece
from orders.models import ADDRESS_FIELDS, Order, OrderLine, Refund
from orders.models.shipments import TRACKING_FIELDS
from orders.services import exchanges, refunds, shipments, status, summaries


class SwapWords(NamedTuple):
    action: str
    label: str


class Row(NamedTuple):
    line: OrderLine
    piece: Piece | None
    free: int
    #: The sizes that are in stock in the line's colour, for an exchange.
    sizes: list[str]
    #: The variants that all of the line can still be swapped for.
    swaps: list[Item]

    @property
    def returnable(self) -> int:
        """The units that the shopper has, and that are in no open return."""
        return 0 if self.line.gift_card else self.free - self.line.to_send

    @property
    def refundable(self) -> int:
        return self.free if self.line.order.status in summaries.PAID else 0

    @property
    def remarks(self) -> list[str]:
        """What staff read under the line's name."""
        line, order = self.line, self.line.order
        unpaid = order.status == Order.Status.PENDING
        found = [
            line.sku,
            order.adds_to_id and ("Added, not paid" if unpaid else "Added"),
            order.partly_shipped and line.to_send and f"{line.to_send} to ship",
            line.refunded and f"{line.refunded} refunded",
        ]
        return [str(remark) for remark in found if remark]

    @property
    def swaps_color(self) -> bool:
        return any(item.color != self.line.color for item in self.swaps)

    @property
    def swap_words(self) -> SwapWords:
        """Name what the swaps differ in."""
        if not self.swaps_color:
            return SwapWords(_("Change size"), _("Size"))
        if any(item.size != self.line.size for item in self.swaps):
            return SwapWords(_("Change size or colour"), _("Size or colour"))
        return SwapWords(_("Change colour"), _("Colour"))


def rows(order: Order) -> list[Row]:
    lines = list(order.lines.prefetch_related("returns__replacement"))
    pieces = {p.id: p for p in shelf.current().pieces([line.product_id or 0 for line in lines])}
    return [_row(order, line, pieces.get(line.product_id or 0)) for line in lines]


def _row(order: Order, line: OrderLine, piece: Piece | None) -> Row:
    alike = exchanges.alike(line, piece) if piece else []
    own = piece.item(line.variant_id or 0) if piece else None
    color = own.color if own else line.color
    sizes = [item.size for item in alike if item.size and item.color == color and item.in_stock]
    swaps = [item for item in alike if item != own and exchanges.covers(item, line.left)]
    if not exchanges.changeable(order, line):
        swaps = []
    return Row(line, piece, refunds.free_units(line), list(dict.fromkeys(sizes)), swaps)


def revision(order: Order) -> str:
    """Return a digest of all that staff act on, by which a form tells that its page is old."""
    names = ("status", "reserved", *ADDRESS_FIELDS)
    family = status.with_additions(order)
    lines = OrderLine.objects.filter(order__in=family).order_by("pk", "returns")
    facts = (
        [str(getattr(order, name)) for name in names],
        [(each.status, each.total) for each in family],
        list(lines.values_list("variant", "quantity", "shipped", "refunded", "returns__status")),
        list(shipments.holding(family).values_list(*TRACKING_FIELDS, "delivered_at")),
        Refund.objects.filter(order__in=family).count(),
        order.withdrawals.count(),
    )
    return sha256(repr(facts).encode()).hexdigest()[:16]
