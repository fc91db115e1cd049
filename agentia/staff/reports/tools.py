from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from agentia.staff.reports.forms import ReorderForm, SalesReportForm
from agentia.staff.reports.models import MAY_VIEW
from agentia.staff.reports.services import reorder
from agentia.staff.reports.services.groupings import GROUPINGS
from agentia.staff.reports.services.reorder import Size
from agentia.staff.reports.services.report import DELIVERY, Row, sales_report
from agentia.staff.reports.services.sums import Sums
from agentia.staff.toolkit import marks
from agentia.staff.toolkit.declaring import reading_tool
from shop.current import get_shop
from shop.money import plain
from webmcp.budget import Paged
from webmcp.errors import Result
from webmcp.forms import MAX_PER_PAGE
from webmcp.output import DATE, MONEY, described, nullable

FIGURES = {
    "net": described(MONEY, "Sales less refunds, without tax, delivery included."),
    "tax": described(MONEY, "Charged less refunded."),
    "refunds": described(MONEY, "With their tax."),
    "margin": described(nullable(MONEY), "On the goods whose cost is known."),
    "costUnknownFor": described(MONEY, "The net sales that the margin leaves out."),
    "orders": int,
    "units": described(int, "Sold less refunded."),
    "returned": int,
    "sellThrough": described(float, "Percent."),
}
ROW = {name: str for name in GROUPINGS if name != "product"} | {"productId": str, "name": str}
SALES_REPORT = {
    "currency": str,
    "today": DATE,
    **FIGURES,
    "sales": described(MONEY, "Before refunds, with tax."),
    "delivery": described(MONEY, "The part of net that was charged for delivery."),
    "giftCardsSold": described(MONEY, "In no other figure, until they are spent."),
    "marginPercent": float,
    "returnRate": described(float, "Percent."),
    "rows": [ROW | FIGURES],
    "total": described(int, "Rows."),
}
SIZE: dict[str, Any] = {"variantId": str, "size": str, "color": str}
SIZE |= dict.fromkeys(("sold", "stock", "weeksOfCover", "reorder"), int)
REORDER_ADVICE = {
    **dict.fromkeys(("weeks", "coverWeeks", "units", "total"), int),
    "products": [{"productId": str, "name": str, "brand": str, "sizes": [SIZE]}],
}


def _given(entry: Result) -> Result:
    return {key: value for key, value in entry.items() if value not in (None, "")}


def _figures(own: Sums, sell_through: float | None) -> Result:
    return {
        **{name: plain(getattr(own, name)) for name in ("net", "tax", "refunds")},
        "margin": None if own.margin is None else plain(own.margin),
        "units": own.units,
        "returned": own.returned,
        **_given(
            {
                "costUnknownFor": plain(own.uncosted) if own.uncosted else None,
                "sellThrough": sell_through,
            }
        ),
    }


def _row(row: Row, group_by: str) -> Result:
    value, label, _ = row.name
    if row.name is DELIVERY:
        named = {"name": label}
    elif group_by == "product":
        named = _given({"productId": value, "name": label})
    else:  # an agent chooses its own name
        named = {group_by: marks.shopper_text(value) if group_by == "agent" else value}
    orders = {} if GROUPINGS[group_by].variant_field else {"orders": row.sums.orders}
    return named | _figures(row.sums, row.sell_through) | orders


@reading_tool(MAY_VIEW, form=SalesReportForm, output=SALES_REPORT)
def get_sales_report(
    request: HttpRequest, *, offset: int, limit: int | None, **asked: Any
) -> Result:
    """Get sales for any dates, as invoiced: net (without tax, after refunds), tax, refunds (with
    tax), margin, units, returns and sell-through %, in all and in rows. For what sold, group by
    product."""
    report = sales_report(**asked)
    totals, count = report.totals, len(report.groups)
    rows = report.rows(offset, offset + (limit or MAX_PER_PAGE))
    more = {
        "giftCardsSold": plain(totals.gift_cards) if totals.gift_cards else None,
        "marginPercent": totals.margin_percent,
        "returnRate": totals.return_rate,
    }
    return {
        "currency": get_shop().currency,
        "today": timezone.localdate().isoformat(),
        **_figures(totals, report.sell_through),
        "orders": totals.orders,
        "sales": plain(totals.sales),
        "delivery": plain(totals.delivery_net),
        **_given(more),
        "rows": Paged((_row(r, asked["group_by"]) for r in rows), offset=offset, total=count),
        "total": count,
    }


def _piece(sizes: list[Size]) -> Result:
    product = sizes[0].variant.product
    in_colors = len({size.variant.color for size in sizes}) > 1
    entries = [
        {"variantId": str(size.variant.pk), "size": size.variant.size}
        | {"color": size.variant.color if in_colors else "", "sold": size.sold}
        | {"stock": size.stock, "weeksOfCover": size.weeks_of_cover, "reorder": size.quantity}
        for size in sizes
    ]
    named = {"productId": product.slug, "name": product.name, "brand": str(product.brand or "")}
    return _given(named) | {"sizes": list(map(_given, entries))}


@reading_tool(MAY_VIEW, form=ReorderForm, output=REORDER_ADVICE)
def get_reorder_advice(
    request: HttpRequest, *, offset: int, limit: int | None, **asked: Any
) -> Result:
    """List the pieces to reorder, most sales at stake first. Each size that will run short has its
    recent units sold, stock, weeks of cover and the units to reorder. Orders nothing."""
    advice = reorder.advise(**asked)
    pieces, count = advice.pieces(offset, offset + (limit or MAX_PER_PAGE)), len(advice.needs)
    return {
        "weeks": advice.weeks,
        "coverWeeks": advice.cover_weeks,
        "units": advice.units,
        "products": Paged(map(_piece, pieces), offset=offset, total=count),
        "total": count,
    }
