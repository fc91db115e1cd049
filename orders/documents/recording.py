"""Noting which documents are owed. Call these in the transaction that moves the money.

They take no lock and no number, and draw nothing: a task does that once the money is on the books.
"""

from django.db.models import QuerySet
from django.utils import timezone

from orders.documents import figures, issuing, parties
from orders.models import Document, Order, Payment, Refund
from orders.models.documents import OPPOSITES, Kind
from orders.services import status
from webmcp.errors import Refusal


def sale(payment: Payment) -> None:
    """Record the invoice or the receipt for a payment that its order has accepted."""
    order = payment.order
    order.documents.create(
        kind=Kind.RECEIPT if parties.issues_receipts() else Kind.INVOICE,
        total=order.total,
        tax=order.tax,
        paid_at=payment.received_at,
    )
    issuing.send_all.enqueue(order.pk)


def credit(refund: Refund) -> None:
    """Record the credit note for a refund that has its tax by rate, if there is an invoice."""
    invoice = refund.order.documents.filter(corrects=None).first()
    if invoice and refund.amount and refund.payment.accepted:
        content = figures.of_refund(refund)
        note = refund.order.documents.create(
            kind=OPPOSITES[Kind(invoice.kind)],
            corrects=invoice,
            total=refund.amount,
            tax=sum(rate["tax"] for rate in content["rates"]),
            paid_at=refund.made_at,
            content={**content, "to_cards": refund.to_cards + refund.to_credit},
        )
        status.write(refund, credit_note=note)
        issuing.send_all.enqueue(refund.order_id)


def reverse(refunds: QuerySet[Refund]) -> None:
    """Record an invoice against each credit note of refunds that are about to be taken back."""
    for note in Document.objects.filter(pk__in=refunds.values("credit_note")):
        note.corrections.create(
            order_id=note.order_id,
            kind=OPPOSITES[Kind(note.kind)],
            total=note.total,
            tax=note.tax,
            paid_at=timezone.now(),
            content={name: note.content[name] for name in ("lines", "rates")},
        )
        issuing.send_all.enqueue(note.order_id)


def may_catch_up(order: Order) -> bool:
    """Tell whether an order was paid before the shop issued documents, and still has its buyer."""
    paid = order.payments.filter(accepted=True)
    return bool(order.full_name) and not order.documents.exists() and paid.exists()


def catch_up(order: Order) -> None:
    """Record the documents for an older order's payment and refunds. Call with the order locked."""
    if not may_catch_up(order):
        raise Refusal("INVALID_INPUT", f"Order {order} needs no further document.")
    payment = order.payments.get(accepted=True)
    sale(payment)
    for refund in payment.refunds.order_by("pk"):
        credit(refund)
