"""Orders as a spreadsheet: a row a line, with the order's own amounts on its first row only.

Amounts are in the shop's currency at each order's rate, so a column can be added up. Only the two
"Charged" amounts are in the currency that the order was paid in.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from decimal import Decimal
from itertools import groupby, islice
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery, Sum

from orders.models import ADDRESS_FIELDS, Order, OrderLine, OrderTax, Refund, ShipmentLine
from orders.models.taxes import rate_name
from orders.services.taxes import with_refunds
from shop import money
from shop.current import get_shop
from shop.exchange import Exchange
from webmcp.spreadsheets import Code

TRACKING = ("carrier", "tracking_number")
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
    *TRACKING,
    "tax_included",
)
CHARGED = ("charged in", "exchange rate", "charged total", "charged refunded")
OWN_AMOUNTS = (*Order.AMOUNTS, "gift_cards_sold", "prepaid")
AMOUNTS = (*OWN_AMOUNTS, "refunded")
CODES = ("order__zip_code", "order__phone", "order__tracking_number", "order__coupon_code", "sku")
LINE_FACTS = ("name", "label", "sku", "quantity", "refunded")
LINE_AMOUNTS = ("unit_price", "discount", "tax")
AUTOMATIC = ("automatic discounts", "automatic discount amount")
TAX_AMOUNTS = ("shipping tax", "refunded tax")
RATE_AMOUNTS = ("base", "tax", "refunded base", "refunded tax")
BATCH = 500


def rows(orders: QuerySet[Order], zone: tzinfo) -> Iterator[list[Any]]:
    """Yield the headings, then the lines. Each rate among the orders adds four columns."""
    shop_currency = get_shop().currency
    ids = orders.order_by().values("pk")
    taxed = OrderTax.objects.filter(order__in=ids, gift_cards=False)
    percents = taxed.values_list("percent", flat=True)
    rates = percents.order_by(F("percent").desc(nulls_last=True)).distinct()
    taxes = [*TAX_AMOUNTS, *(_heading(name, rate) for rate in rates for name in RATE_AMOUNTS)]
    line_names = (*LINE_FACTS, *LINE_AMOUNTS, "tax_percent")
    headings = [
        *FACTS,
        "currency",
        *AMOUNTS,
        *CHARGED,
        *(f"line_{name}" for name in line_names),
        *AUTOMATIC,
        *taxes,
    ]
    yield [heading.replace("_", " ").capitalize() for heading in headings]
    remaining = _lines_by_order(ids)
    while batch := dict(islice(remaining, BATCH)):
        tax_amounts, tracking = _tax_amounts(batch), _tracking(batch)
        for pk, lines in batch.items():
            own = [_converted(tax_amounts[pk][name], lines[0], shop_currency) for name in taxes]
            for position, line in enumerate(lines):
                yield _cells(
                    line | tracking[line["pk"]], zone, shop_currency, first=not position
                ) + ([""] * len(own) if position else own)


def _lines_by_order(ids: QuerySet[Order, Any]) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    refunds = Refund.objects.filter(order=OuterRef("order"), payment__accepted=True).order_by()
    back = Subquery(refunds.values("order").annotate(sum=Sum("amount")).values("sum"))
    lines = OrderLine.objects.filter(order__in=ids).annotate(back=back).order_by("order_id", "pk")
    names = (*FACTS, *OWN_AMOUNTS, "currency", "exchange_rate", "automatic_discounts")
    columns = [f"order__{name}" for name in names if name not in TRACKING]
    values = lines.values(
        "pk", "order_id", *columns, "back", *LINE_FACTS, *LINE_AMOUNTS, "tax_percent"
    )
    for pk, own in groupby(values.iterator(2000), key=lambda line: line["order_id"]):
        yield pk, list(own)


def _tracking(order_ids: Iterable[int]) -> dict[int, dict[str, str]]:
    """Return, by line id, the carriers and the tracking numbers of the parcels that it went in."""
    found: dict[int, dict[str, str]] = defaultdict(lambda: {f"order__{n}": "" for n in TRACKING})
    parts = ShipmentLine.objects.filter(line__order__in=list(order_ids))
    for line_id, *values in parts.values_list("line", *(f"shipment__{n}" for n in TRACKING)):
        for (name, earlier), value in zip(found[line_id].items(), values, strict=True):
            found[line_id][name] = "; ".join(filter(None, [earlier, value]))
    return found


def _converted(amount: int, line: dict[str, Any], shop_currency: str) -> Decimal:
    if line["order__currency"] != shop_currency:
        exchange = Exchange(shop_currency, line["order__currency"], line["order__exchange_rate"])
        amount = exchange.convert_back(amount)
    return money.to_major(amount, shop_currency)


def _cells(line: dict[str, Any], zone: tzinfo, shop_currency: str, *, first: bool) -> list[Any]:
    currency, percent = line["order__currency"], line["tax_percent"]
    line["order__placed_at"] = f"{line['order__placed_at'].astimezone(zone):%Y-%m-%d %H:%M}"
    line["order__refunded"] = line["back"] or 0
    automatic = line["order__automatic_discounts"]
    line.update({name: Code(line[name]) for name in CODES})
    return [
        *(line[f"order__{name}"] for name in FACTS),
        shop_currency,
        *(_converted(line[f"order__{n}"], line, shop_currency) if first else "" for n in AMOUNTS),
        currency,
        Decimal(f"{line['order__exchange_rate'].normalize():f}"),
        *(
            money.to_major(line[f"order__{n}"], currency) if first else ""
            for n in ("total", "refunded")
        ),
        *(line[name] for name in LINE_FACTS),
        *(_converted(line[name], line, shop_currency) for name in LINE_AMOUNTS),
        "" if percent is None else Decimal(f"{percent.normalize():f}"),
        "; ".join(each["name"] for each in automatic),
        _converted(sum(each["amount"] for each in automatic), line, shop_currency) if first else "",
    ]


def _heading(name: str, percent: Decimal | None) -> str:
    return f"{name} at {rate_name(percent)}"


def _tax_amounts(order_ids: Iterable[int]) -> dict[int, Counter[str]]:
    """Return each order's amounts under the headings about tax."""
    found: dict[int, Counter[str]] = defaultdict(Counter)
    for row in with_refunds(OrderTax.objects.filter(order__in=list(order_ids), gift_cards=False)):
        amounts = found[row.order_id]
        amounts["shipping tax"] += row.tax if row.on_shipping else 0
        amounts["refunded tax"] += row.refunded_tax
        for name in RATE_AMOUNTS:
            amounts[_heading(name, row.percent)] += getattr(row, name.replace(" ", "_"))
    return found
