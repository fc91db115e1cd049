"""Proof that the reports agree with the accountant's export, and so with the invoices."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC

from django.db.models import Q
from django.utils import timezone

from agentia.staff.reports.models import Entry, EntryLine
from agentia.staff.reports.services import journal, sums
from agentia.staff.reports.services.sums import Span, Sums
from catalog.bulk.batches import MAX_ROWS, batched
from orders.documents import exports, ledger
from orders.models import Order

REMEDY = "`agentia rebuild_reports` works them out again."


def discrepancies() -> Iterator[str]:
    began, read = timezone.now(), journal.read()
    entries, lines = (
        sums.grouped(read, Span(), sums.column(model, "order_id")) for model in (Entry, EntryLine)
    )
    exported, numbers = _exported(), dict(Order.objects.values_list("pk", "number"))
    wrong = [
        pk
        for pk, number in numbers.items()
        if not _agree(entries.get(pk, Sums()), lines.get(pk, Sums()), exported[number])
    ]
    moved = Q(payments__received_at__gt=began) | Q(refunds__made_at__gt=began)
    for ids in batched(wrong, MAX_ROWS):  # what happens while this runs is left out
        for order in Order.objects.filter(pk__in=ids).exclude(moved):
            yield f"Order {order}: the reports differ from its payment and refunds. {REMEDY}"


def _exported() -> dict[str, Sums]:
    """Return what the export says of each order, by its number."""
    found: dict[str, Sums] = defaultdict(Sums)
    for entry in ledger.entries(ledger.Period(None, None, UTC)):
        for rate, _, (net, tax, total) in exports.parts_of(entry):
            if rate:
                sale = Sums(net or 0, tax or 0, refunds=-total if entry.sign < 0 else 0)
                part = Sums(gift_cards=total) if rate.get("gift_cards") else sale
                found[entry.order["number"]] = sums.add([found[entry.order["number"]], part])
    return found


def _agree(entries: Sums, lines: Sums, exported: Sums) -> bool:
    shared = len(sums.COLUMNS[EntryLine])
    adds_up = sums.add([lines, entries.delivery])[:shared] == entries[:shared]
    amounts = ("net", "tax", "refunds", "gift_cards")
    return adds_up and all(getattr(entries, name) == getattr(exported, name) for name in amounts)
