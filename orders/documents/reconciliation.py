"""Proof that numbering is unbroken, and that documents and the accountant's export match orders."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, timedelta

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, Sum
from django.utils import timezone

from orders.documents import exports, ledger
from orders.models import Document, DocumentSeries, Order, Payment, Refund, RefundTax
from orders.models.documents import CREDITS
from orders.services.reconciliation import sum_of

MAX_WAIT = timedelta(hours=1)


def discrepancies() -> Iterator[str]:
    yield from _numbering()
    yield from _sales()
    yield from _credits()
    yield from _contents()
    yield from _export()


def _numbering() -> Iterator[str]:
    sequence = "documents__sequence"
    runs = DocumentSeries.objects.annotate(n=Count(sequence), low=Min(sequence), high=Max(sequence))
    for run in runs:
        ends = (run.first_number, run.next_sequence - 1) if run.issued else (None, None)
        if (run.n, run.low, run.high) != (run.issued, *ends):
            yield f"{run}: the numbering is broken, with {run.n} on record of {run.issued} issued."
    late = Document.objects.filter(sent=False, recorded_at__lt=timezone.now() - MAX_WAIT)
    for number in late.values_list("order__number", flat=True):
        yield f"Order {number}: a document has waited for over an hour to be issued."
    for number in Document.objects.filter(sent=True, file=None).values_list("number", flat=True):
        yield f"Document {number}: its PDF is missing."


def _sales() -> Iterator[str]:
    sales, paid = Document.objects.filter(corrects=None), Payment.objects.filter(accepted=True)
    payment = paid.filter(order=OuterRef("order"), amount=OuterRef("total") - F("order__prepaid"))
    wrong = sales.filter(~Exists(payment) | ~Q(tax=F("order__tax")))
    for number in wrong.values_list("order__number", flat=True):
        yield f"Order {number}: its invoice or receipt does not match its payment."
    # What was paid before the first document is from before the shop issued any.
    if since := sales.aggregate(first=Min("recorded_at"))["first"]:
        owed = paid.filter(received_at__gte=since, order__is_sample=False)
        lacking = owed.filter(~Exists(sales.filter(order=OuterRef("order"))))
        for number in lacking.values_list("order__number", flat=True):
            yield f"Order {number}: it is paid, but has no invoice or receipt."


def _credits() -> Iterator[str]:
    notes = Document.objects.filter(kind__in=CREDITS)
    standing = notes.filter(corrections=None).annotate(
        refunded=sum_of(Refund.objects.all(), "credit_note"),
        refunded_tax=sum_of(RefundTax.objects.all(), "refund__credit_note", "tax"),
    )
    wrong = standing.exclude(total=F("refunded"), tax=F("refunded_tax"))
    for number in wrong.values_list("order__number", flat=True):
        yield f"Order {number}: a credit note does not match its refund."
    billed = Exists(Document.objects.filter(order=OuterRef("order")))
    lacking = Refund.objects.filter(billed, payment__accepted=True, amount__gt=0, credit_note=None)
    for number in lacking.values_list("order__number", flat=True):
        yield f"Order {number}: a refund has no credit note."


def _contents() -> Iterator[str]:
    rows = Document.objects.exclude(number="").values_list("number", "total", "tax", "content")
    for number, total, tax, content in rows.iterator(ledger.BATCH):
        for part, net in (("lines", "net"), ("rates", "base")):
            sums = [sum(row[name] for row in content[part]) for name in (net, "tax")]
            if sums != [total - tax, tax]:
                yield f"Document {number}: its {part} do not add up to its totals."


def _export() -> Iterator[str]:
    """In each currency, the export's sales less its refunds are what the orders have kept."""
    now = timezone.now()  # what happens while this runs is left out of both sides
    exported: Counter[tuple[str, str]] = Counter()
    for entry in ledger.entries(ledger.Period(None, None, UTC)):
        for part in exports.parts_of(entry):
            if part.rate and entry.at <= now:
                exported[entry.order["currency"], "total"] += part.amounts[2]
                exported[entry.order["currency"], "tax"] += part.amounts[1] or 0
    kept: Counter[tuple[str, str]] = Counter()
    paid = Order.objects.filter(payments__accepted=True, payments__received_at__lte=now)
    refunds = Refund.objects.filter(payment__accepted=True, made_at__lte=now)
    taxes = RefundTax.objects.filter(refund__in=refunds)
    for name, rows, currency, amount in (
        ("total", paid, "currency", F("total")),
        ("tax", paid, "currency", F("tax")),
        ("total", refunds, "order__currency", -F("amount")),
        ("tax", taxes, "refund__order__currency", -F("tax")),
    ):
        for code, total in rows.order_by().values_list(currency).annotate(sum=Sum(amount)):
            kept[code, name] += int(total)
    for code, name in sorted({*exported, *kept}):
        if exported[code, name] != kept[code, name]:
            yield (
                f"The accountant's export has a {name} of {exported[code, name]} in {code}, "
                f"and the orders {kept[code, name]}, in minor units."
            )
