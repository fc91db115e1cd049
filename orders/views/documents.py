"""An order's invoices, credit notes and receipts, as files."""

from io import BytesIO

from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from orders.documents import issuing
from orders.models import Document, Order
from orders.views.history import with_own_order


def pdf_response(document: Document) -> FileResponse:
    """Return a document's PDF, issuing it first if its task has not yet run."""
    document = issuing.issue(document)
    headers = {"Cache-Control": "private, no-store"}
    return FileResponse(
        BytesIO(issuing.pdf_of(document)),
        as_attachment=True,
        filename=document.filename,
        headers=headers,
    )


@require_safe
@with_own_order
def download(request: HttpRequest, order: Order, document_id: int) -> FileResponse:
    return pdf_response(get_object_or_404(order.documents, pk=document_id))
