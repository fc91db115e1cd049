"""The reports as spreadsheets. Each yields its headings, then its rows."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from agentia.staff.reports.services.reorder import Advice
from agentia.staff.reports.services.report import Report
from shop import money
from webmcp.spreadsheets import Code

Rows = Iterator[list[Any]]


def _amount(minor: int | None, currency: str) -> Decimal | str:
    return "" if minor is None else money.to_major(minor, currency)


def sales(report: Report, currency: str) -> Rows:
    """No row holds totals, so that a column can be added up."""
    of_goods = bool(report.grouping.variant_field)
    yield [
        *(report.grouping.title, "Key", "Currency", "Sales with tax", "Refunds with tax"),
        *("Net sales", "Tax", "Delivery, net", "Cost", "Margin", "Net sales of unknown cost"),
        *("Margin %", "Orders", "Units", "Returned", "Return rate %", "Sell-through %"),
    ]
    for name, own, sell_through in report.all_rows():
        amounts = (
            *(own.sales, own.refunds, own.net, own.tax, own.delivery_net),
            *(own.cost, own.margin, own.uncosted),
        )
        counts = (own.margin_percent, None if of_goods else own.orders, own.units, own.returned)
        yield [
            name.value if report.grouping.start_of else Code(name.label),
            *(Code(name.value), currency, *(_amount(minor, currency) for minor in amounts)),
            *(*counts, own.return_rate, sell_through),
        ]


def reorder(advice: Advice, currency: str) -> Rows:
    yield [
        *("Brand", "Product", "Variant", "SKU", "Barcode", f"Sold in {advice.weeks} weeks"),
        *("In stock", "Weeks of cover", "Order", "Currency", "Unit cost", "Cost"),
    ]
    for sizes in advice.all_pieces():
        for size in sizes:
            variant, product = size.variant, size.variant.product
            yield [
                *(str(product.brand or ""), product.name, Code(variant), Code(variant.sku)),
                *(Code(variant.barcode), size.sold, size.stock, size.weeks_of_cover, size.quantity),
                *(currency, _amount(variant.cost, currency), _amount(size.cost, currency)),
            ]
