"""A product's variants as a grid: a row for each colour, and a column for each size."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from catalog import normalize
from catalog.models import Product, Variant
from catalog.services import bookings, lookup
from orders.models import Order, OrderLine


class Cell(NamedTuple):
    variant: Variant
    #: Its input's name, which holds the ledger's mark at the time that it was first drawn.
    name: str
    value: str
    set_aside: int
    error: str


class Grid(NamedTuple):
    product: Product
    #: By the row's name, a cell or None for each size.
    rows: dict[str, list[Cell | None]]


class Typed(NamedTuple):
    name: str
    value: str
    error: str = ""


def set_aside(variant_ids: Iterable[int]) -> Counter[int | None]:
    """Return the units that are still in the shop, but have left the stock for open orders."""
    lines = OrderLine.objects.filter(variant__in=variant_ids, order__reserved=True)
    waiting = lines.filter(order__status__in=[Order.Status.PENDING, Order.Status.PROCESSING])
    units: Counter[int | None] = Counter()
    for line in waiting.select_related("order"):
        units[line.variant_id] += line.to_send
    return units


def of_products(product_ids: Iterable[int], typed: Mapping[int, Typed] | None = None) -> list[Grid]:
    """Return the products' grids, with what has been `typed` for their variants, by id."""
    products = lookup.with_variants(product_ids)
    ids = [variant.pk for product in products for variant in product.variants.all()]
    marks, aside = bookings.marks(ids), set_aside(ids)

    def cell(variant: Variant) -> Cell:
        fresh = Typed(f"units-{variant.pk}-{marks.get(variant.pk, 0)}", "")
        name, value, error = (typed or {}).get(variant.pk, fresh)
        shown = min(aside[variant.pk], aside[variant.pk] + variant.stock)  # less those on backorder
        return Cell(variant, name, value, max(shown, 0), error)

    return [Grid(p, _rows([cell(v) for v in p.variants.all()])) for p in products]


def _rows(cells: list[Cell]) -> dict[str, list[Cell | None]]:
    sizes = list(dict.fromkeys(cell.variant.size for cell in cells))
    if all(map(normalize.is_on_scale, sizes)):
        sizes.sort(key=normalize.size_order)
    rows: dict[str, list[Cell | None]] = {}
    for cell in cells:
        variant, column = cell.variant, sizes.index(cell.variant.size)
        name = " / ".join(filter(None, [variant.color, variant.style]))
        if name in rows and rows[name][column]:  # two spellings of one size
            name = str(variant)
        rows.setdefault(name, [None] * len(sizes))[column] = cell
    return rows
