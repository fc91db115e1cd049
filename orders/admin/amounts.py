"""An order's amounts as columns, each in the currency that the order was charged in."""

from collections.abc import Callable
from typing import Any

from babel.numbers import list_currencies
from django.db.models import Case, F, FloatField, Value, When
from django.db.models.functions import Cast

from orders.models import Order
from shop import money
from shop.admin.base import amount


def _currency(row: Any) -> str:
    for parent in ("line", "order_tax", "order"):
        row = getattr(row, parent, row)
    return row.currency


def charged(field: str) -> Callable[[Any], str]:
    """Show a money field of an order, or of a row that belongs to one."""
    return amount(field, currency_of=_currency)


def total() -> Callable[[Order], str]:
    """Show an order's total, and sort by what it is worth in the shop's currency."""
    by_decimals = (
        When(
            currency__in=sorted(c for c in list_currencies() if money.decimals(c) == n), then=10**n
        )
        for n in (0, 3)
    )
    units = Case(*by_decimals, default=Value(100)) * Cast("exchange_rate", FloatField())
    column: Any = charged("total")
    column.admin_order_field = F("total") / units
    return column
