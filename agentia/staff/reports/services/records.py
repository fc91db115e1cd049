"""Reading what the books hold on some orders, in the same few queries however many they are."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db.models import F, Q

from orders.documents.figures import REFUND_COLUMNS, SHIPPING, Charge
from orders.models import (
    Document,
    Order,
    OrderLine,
    OrderTax,
    Payment,
    Refund,
    RefundLine,
    RefundTax,
    ReturnRequest,
)
from orders.models.documents import CREDITS

ORDER_FIELDS = (
    *("currency", "exchange_rate", "total", "tax_included"),
    *("country", "channel", "agent", "adds_to"),
)
LINE_FIELDS = (
    *("order", "product", "variant", "name", "label", "sku", "size", "gift_card"),
    *("quantity", "unit_price", "unit_cost", "discount", "tax", "tax_percent"),
)
SETTLED = (ReturnRequest.Status.REFUNDED, ReturnRequest.Status.REPLACED)


@dataclass
class Movement:
    """Money that came in or went back, in its order's currency."""

    at: datetime
    charges: list[Charge]
    is_refund: bool = False
    parts: list[RefundLine] = field(default_factory=list)


@dataclass
class Record:
    order: Order
    payment_id: int
    sale: Movement
    #: Each has its product's `own_name` and `brand`, and whether its variant is `tracked`.
    lines: list[Any]
    refunds: list[Movement]
    #: Both sides of each dispute that was lost and then won, whose refund no longer exists.
    reversals: list[Movement]
    #: Those that ended in a refund or an exchange.
    returns: list[ReturnRequest]


def read(order_ids: Collection[int]) -> list[Record]:
    """Return the records of those orders that are paid.

    A row is read before the rows that it names, so none is missing if an order changes meanwhile.
    """
    accepted = Payment.objects.filter(order__in=order_ids, accepted=True).order_by("pk")
    payments = list(accepted.values_list("order", "pk", "received_at"))
    if not (ids := [row[0] for row in payments]):
        return []
    orders = Order.objects.order_by().only(*ORDER_FIELDS).in_bulk(ids)
    charges = _charges(OrderTax.objects.filter(order__in=ids), "order", Charge._fields)
    refunds, reversals = _refunds(ids), _reversals(ids)
    asked = ReturnRequest.objects.filter(line__order__in=ids).annotate(order=F("line__order"))
    returns = _grouped((r.order, r) for r in asked.order_by("pk") if r.status in SETTLED)
    lines = _grouped((line.order_id, line) for line in _lines(ids))
    return [
        Record(
            *(orders[pk], payment_id, Movement(at, charges[pk]), lines[pk]),
            *(refunds[pk], reversals[pk], returns[pk]),
        )
        for pk, payment_id, at in payments
    ]


def active_since(start: datetime) -> set[int]:
    """Return the orders whose records may hold something from that time or later."""
    sources = (
        Payment.objects.filter(received_at__gte=start).values_list("order"),
        Refund.objects.filter(made_at__gte=start).values_list("order"),
        Document.objects.filter(corrects__kind__in=CREDITS).values_list("order"),
        ReturnRequest.objects.filter(requested_at__gte=start).values_list("line__order"),
    )
    return {pk for rows in sources for (pk,) in rows}


def _grouped(pairs: Iterable[tuple[int, Any]]) -> dict[int, list[Any]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def _charges(rows: Any, parent: str, columns: Iterable[str]) -> dict[int, list[Charge]]:
    return _grouped((pk, Charge(*row)) for pk, *row in rows.values_list(parent, *columns))


def _lines(ids: list[int]) -> Iterable[Any]:
    named = {"own_name": F("product__name"), "brand": F("product__brand__name")}
    lines = OrderLine.objects.filter(order__in=ids).only(*LINE_FIELDS)
    return lines.annotate(**named, tracked=F("variant__tracked"))


def _refunds(ids: list[int]) -> dict[int, list[Movement]]:
    """Return each order's refunds. One that a dispute has split is whole, as its credit note is."""
    made = Refund.objects.filter(order__in=ids, payment__accepted=True).order_by("made_at", "pk")
    rows = list(made.values_list("pk", "order", "made_at", "credit_note"))
    own = Q(refund__in=[row[0] for row in rows])
    charges = _charges(RefundTax.objects.filter(own), "refund", REFUND_COLUMNS)
    parts = _grouped(
        (p.refund_id, p) for p in RefundLine.objects.filter(own).order_by("line", "pk")
    )
    whole: dict[tuple[str, int], tuple[int, Movement]] = {}
    for pk, order, at, note in rows:
        key = ("note", note) if note else ("refund", pk)
        _, movement = whole.setdefault(key, (order, Movement(at, [], is_refund=True)))
        movement.charges += charges[pk]
        movement.parts += parts[pk]
    return _grouped(whole.values())


def _reversals(ids: list[int]) -> dict[int, list[Movement]]:
    reversing = Document.objects.filter(order__in=ids, corrects__kind__in=CREDITS)
    rows = reversing.values_list("order", "corrects__paid_at", "paid_at", "content")
    return _grouped(
        (order, Movement(at, _charges_of(content), is_refund))
        for order, lost_at, won_at, content in rows
        for at, is_refund in ((lost_at, True), (won_at, False))
    )


def _charges_of(content: dict[str, Any]) -> list[Charge]:
    """Return a document's sums by rate, with each rate's shipping set apart again."""
    shipping = {line["percent"]: line for line in content["lines"] if line["kind"] == SHIPPING}
    charges = []
    for rate in content["rates"]:
        sent = shipping.get(rate["percent"], {"net": 0, "tax": 0})
        goods = (rate["base"] - sent["net"], rate["tax"] - sent["tax"])
        percent = rate["percent"] and Decimal(rate["percent"])
        charges += [
            Charge(percent, False, rate["exported"], *goods, rate.get("gift_cards", False)),
            Charge(percent, True, rate["exported"], sent["net"], sent["tax"], False),
        ]
    return charges
