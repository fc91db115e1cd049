"""Correcting the parties on an issued invoice or receipt, by a new document that cites it."""

from typing import Any

from django.db.models import QuerySet

from orders.documents import issuing, parties
from orders.models import Document, Order
from orders.models.documents import Kind
from orders.services import status
from shop import languages
from webmcp.errors import Refusal

MAX_ORDERS = 500  # that one request amends


def follow_buyer(order: Order) -> None:
    """Amend an order's invoice if it names another buyer. Call with the order locked.

    One that has no number yet needs none: it reads the buyer under the lock taken here.
    """
    sale = order.documents.select_for_update().filter(corrects=None).first()
    if sale and sale.number:
        with languages.using(order.language):
            buyer = parties.buyer(order)
        if buyer != issuing.amended_buyer(order.documents.all(), sale):
            _record(sale, buyer=buyer, rebilled=True)


def complete_seller(documents: QuerySet[Document]) -> int:
    """Amend the orders whose documents lack some of the seller's details, and count them."""
    if missing := parties.missing_of_seller():
        message = f"First give your {' and '.join(missing)} in the shop’s settings."
        raise Refusal("INVALID_INPUT", message)
    lacking = documents.filter(incomplete=True).values("order")
    count = 0
    for found in Order.objects.filter(pk__in=lacking).order_by("pk")[:MAX_ORDERS]:
        with status.locked(found) as order:
            if order.documents.filter(incomplete=True).exists():  # or a colleague was first
                _record(order.documents.get(corrects=None))
                count += 1
    return count


def _record(sale: Document, **changed: Any) -> None:
    """Record an amendment. Like every document, it names the seller as on its day of issue."""
    own = sale.order.documents
    others = own.exclude(pk=sale.pk).exclude(kind=Kind.AMENDMENT).exclude(number="")
    content = {name: sale.content[name] for name in ("lines", "rates")}
    content |= {"amends": sale.kind, "also_amends": [*others.values_list("number", flat=True)]}
    own.update(incomplete=False)
    own.create(
        kind=Kind.AMENDMENT,
        corrects=sale,
        total=sale.total,
        tax=sale.tax,
        paid_at=sale.paid_at,
        content=content | changed,
    )
    issuing.send_all.enqueue(sale.order_id)
