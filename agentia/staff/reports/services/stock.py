"""The stock that a period ended with, against which its sales are set."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from django.db.models import F, Sum, Value
from django.utils import timezone

from agentia.staff.reports.services.sums import Span, moment, percent
from catalog.models import StockMove, Variant


def at_end(span: Span, by: str = "", products: Collection[int] | None = None) -> Counter[Any]:
    """Return the tracked units in stock when the span ended, by a variant's field or under ""."""
    found = _added_up(Variant.objects, "", "stock", by, products)
    if span.end < timezone.now().timestamp():
        since = StockMove.objects.filter(at__gte=moment(span.end))
        found.subtract(_added_up(since, "variant__", "change", by, products))
    return found


def _added_up(
    rows: Any, path: str, amount: str, by: str, products: Collection[int] | None
) -> Counter[Any]:
    rows = rows.filter(**{f"{path}tracked": True}).order_by()
    if products is not None:
        rows = rows.filter(**{f"{path}product__in": products})
    groups = rows.values_list(F(path + by) if by else Value("")).annotate(Sum(amount))
    return Counter({key or "": units or 0 for key, units in groups})


def sell_through(units: int, *, sold: int, left: int) -> float | None:
    """Return `units` as a percentage of what there was to sell: all that sold or is left."""
    return percent(units, sold + max(left, 0)) if units >= 0 else None
