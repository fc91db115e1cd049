"""Orders as a spreadsheet: a row a line, with the order's own amounts on its first row only."""

from collections.abc import Iterator
from datetime import tzinfo
from itertools import groupby
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery, Sum

from catalog import money
from orders.models import ADDRESS_FIELDS, Order, OrderLine, Refund

FACTS = (
    "number",
    "placed_at",
    "status",
    "channel",
    "is_sample",
    "email",
    *ADDRESS_FIELDS,
    "payment_method",
    "coupon_code",
    "carrier",
    "tracking_number",
    "currency",
    "tax_included",
)
AMOUNTS = (*Order.AMOUNTS, "refunded")
LINE_FACTS = ("name", "label", "sku", "quantity", "refunded")
LINE_AMOUNTS = ("unit_price", "discount", "tax")


def rows(orders: QuerySet[Order], zone: tzinfo) -> Iterator[list[Any]]:
    headings = [*FACTS, *AMOUNTS, *(f"line_{name}" for name in (*LINE_FACTS, *LINE_AMOUNTS))]
    yield [heading.replace("_", " ").capitalize() for heading in headings]
    refunds = Refund.objects.filter(order=OuterRef("order"), payment__accepted=True).order_by()
    back = Subquery(refunds.values("order").annotate(sum=Sum("amount")).values("sum"))
    lines = OrderLine.objects.filter(order__in=orders.order_by().values("pk"))
    columns = [f"order__{name}" for name in (*FACTS, *Order.AMOUNTS)]
    found = lines.annotate(back=back).order_by("order_id", "pk")
    values = found.values(*columns, "back", *LINE_FACTS, *LINE_AMOUNTS).iterator(2000)
    for _, own in groupby(values, key=lambda line: line["order__number"]):
        for position, line in enumerate(own):
            currency = line["order__currency"]
            line["order__placed_at"] = f"{line['order__placed_at'].astimezone(zone):%Y-%m-%d %H:%M}"
            line["order__refunded"] = line["back"] or 0
            yield [
                *(line[f"order__{name}"] for name in FACTS),
                *(
                    "" if position else money.plain(line[f"order__{name}"], currency)
                    for name in AMOUNTS
                ),
                *(line[name] for name in LINE_FACTS),
                *(money.plain(line[name], currency) for name in LINE_AMOUNTS),
            ]
