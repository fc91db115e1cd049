"""Every payment and refund in a period, in order of time, with its base and tax by rate."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery

from orders.documents.figures import REFUND_COLUMNS, Charge, Rate, by_rate
from orders.models import Document, OrderTax, Payment, Refund, RefundTax, SecondPayout
from orders.models.documents import CREDITS

BATCH = 500
ORDER_FACTS = ("number", "country", "state", "currency", "exchange_rate", "is_sample")
PAYMENT, REFUND, REVERSAL = "Payment", "Refund", "Refund reversed"
SECOND_PAYOUT = "Second payout"
UNUSED = "Not accepted"


class Period(NamedTuple):
    """Whole days in a time zone, both ends included. An end that is None is open."""

    first: date | None
    last: date | None
    zone: tzinfo

    def covers(self, field: str) -> Q:
        bounds = {"gte": self.first, "lt": self.last and self.last + timedelta(days=1)}
        return Q(
            **{
                f"{field}__{lookup}": datetime.combine(day, time(), self.zone)
                for lookup, day in bounds.items()
                if day
            }
        )


class Entry(NamedTuple):
    at: datetime
    kind: str
    order: dict[str, Any]  # its `ORDER_FACTS`
    amount: int
    #: None for money that is no sale: it never paid for an order, or went back twice.
    rates: list[Rate] | None
    method: str
    reference: str
    status: str
    document: str
    invoice_asked: bool
    #: The part that gift cards or store credit paid, or got back.
    by_cards: int
    #: The part in cash of a payment by cash and card.
    cash_part: int | None
    #: The earlier parts of a refund that a dispute has split, which share its credit note.
    before: Sequence[Rate] = ()

    @property
    def sign(self) -> int:
        return -1 if self.kind in (REFUND, SECOND_PAYOUT) else 1


def entries(period: Period) -> Iterator[Entry]:
    kinds = (_payments(period), _refunds(period), _reversals(period), _second_payouts(period))
    return heapq.merge(*kinds, key=lambda entry: entry.at)


def _batches(rows: QuerySet[Any], *columns: str) -> Iterator[list[dict[str, Any]]]:
    facts = ["pk", "order", "at", *(f"order__{name}" for name in ORDER_FACTS)]
    asked = Exists(Document.objects.filter(order=OuterRef("order"), content__buyer__asked=True))
    found = rows.order_by("at", "pk").values(*facts, *columns, asked=asked).iterator(BATCH)
    while batch := list(islice(found, BATCH)):
        yield batch


def _charges(rows: QuerySet[Any], parent: str, *columns: str) -> dict[int, list[Charge]]:
    found = defaultdict(list)
    for pk, *charge in rows.values_list(parent, *columns):
        found[pk].append(Charge(*charge))
    return found


def _entry(row: dict[str, Any], kind: str, rates: list[Rate] | None, status: str = "") -> Entry:
    return Entry(
        at=row["at"],
        kind=kind,
        order={name: row[f"order__{name}"] for name in ORDER_FACTS},
        amount=row["amount"],
        rates=rates,
        method=row["method"],
        reference=row.get("reference", ""),
        status="Sample" if row["order__is_sample"] else status,
        document=(rates is not None and row["document"]) or "",
        invoice_asked=row["asked"],
        by_cards=row.get("by_cards", 0) if rates is not None else 0,
        cash_part=row.get("cash_part") if rates is not None else None,
    )


def _payments(period: Period) -> Iterator[Entry]:
    invoice = Document.objects.filter(order=OuterRef("order"), corrects=None).values("number")
    rows = Payment.objects.filter(period.covers("received_at")).annotate(
        at=F("received_at"),
        document=Subquery(invoice),
        by_cards=F("order__prepaid"),
        cash_part=F("order__cash_part"),
    )
    columns = ("amount", "method", "reference", "accepted", "document", "by_cards", "cash_part")
    for batch in _batches(rows, *columns):
        taxes = OrderTax.objects.filter(order__in=[row["order"] for row in batch])
        charges = _charges(taxes, "order", *Charge._fields)
        for row in batch:
            if row["accepted"]:
                yield _entry(row, PAYMENT, by_rate(charges[row["order"]]))
            else:
                yield _entry(row, PAYMENT, None, UNUSED)


def _refunds(period: Period) -> Iterator[Entry]:
    rows = Refund.objects.filter(period.covers("made_at"), amount__gt=0).annotate(
        at=F("made_at"),
        method=F("payment__method"),
        accepted=F("payment__accepted"),
        document=F("credit_note__number"),
        by_cards=F("to_cards") + F("to_credit"),
    )
    columns = ("amount", "method", "reference", "status", "accepted", "document", "by_cards")
    moment, noted = None, defaultdict[int, list[Charge]](list)
    for batch in _batches(rows, *columns, "credit_note"):
        taxes = RefundTax.objects.filter(refund__in=[row["pk"] for row in batch])
        charges = _charges(taxes, "refund", *REFUND_COLUMNS)
        for row in batch:
            rates = by_rate(charges[row["pk"]]) if row["accepted"] else None
            entry = _entry(row, REFUND, rates, Refund.Status(row["status"]).label)
            if moment != entry.at:  # the parts of a refund have one time
                moment = entry.at
                noted.clear()
            earlier = noted[row["credit_note"]] if row["credit_note"] else []
            yield entry._replace(before=by_rate(earlier))
            earlier += charges[row["pk"]]


def _reversals(period: Period) -> Iterator[Entry]:
    """Yield both sides of a dispute that was lost and then won, whose refund no longer exists."""
    reversing = Document.objects.filter(corrects__kind__in=CREDITS)
    either = Q(pk__in=reversing.values("pk")) | Q(pk__in=reversing.values("corrects"))
    rows = Document.objects.filter(either, period.covers("paid_at")).annotate(
        at=F("paid_at"), amount=F("total"), method=F("order__payment_method"), document=F("number")
    )
    for batch in _batches(rows, "amount", "method", "document", "kind", "content"):
        for row in batch:
            kind = REFUND if row["kind"] in CREDITS else REVERSAL
            yield _entry(row, kind, row["content"]["rates"], "Dispute lost, then won")


def _second_payouts(period: Period) -> Iterator[Entry]:
    """Yield what the shop lost by each, beside the store credit that it took back."""
    rows = SecondPayout.objects.filter(period.covers("made_at")).annotate(
        at=F("made_at"), method=F("payment__method")
    )
    for batch in _batches(rows, "amount", "recovered", "method", "reference"):
        for row in batch:
            entry = _entry(row, SECOND_PAYOUT, None, "Undone" if row["amount"] < 0 else "")
            yield entry._replace(
                amount=row["amount"] - row["recovered"], by_cards=-row["recovered"]
            )
