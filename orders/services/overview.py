"""An order's lines with what can be done to each, for the shopper's page and the staff's."""

from typing import NamedTuple

from catalog import shelf
from catalog.shelf import Piece
from orders.models import Order, OrderLine
from orders.services import exchanges, refunds


class Row(NamedTuple):
    line: OrderLine
    piece: Piece | None
    free: int
    sizes: list[str]
    colors: list[str]
    changeable: bool


def rows(order: Order) -> list[Row]:
    lines = list(order.lines.prefetch_related("returns"))
    pieces = {p.id: p for p in shelf.current().pieces([line.product_id or 0 for line in lines])}
    return [_row(order, line, pieces.get(line.product_id or 0)) for line in lines]


def _row(order: Order, line: OrderLine, piece: Piece | None) -> Row:
    alike = exchanges.alike(line, piece) if piece else []
    items = [item for item in alike if item.in_stock or item.id == line.variant_id]
    sizes = list(dict.fromkeys(item.size for item in items if item.size))
    colors = list(dict.fromkeys(item.color for item in items if item.color))
    changeable = exchanges.changeable(order, line) and any(i.id != line.variant_id for i in items)
    return Row(line, piece, refunds.free_units(line), sizes, colors, changeable)
