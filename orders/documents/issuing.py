"""Numbering, drawing and mailing a recorded document. Each step is safe to repeat."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_tasks import task

from cart.places import Place
from cart.tax.territories import territory_of
from orders.documents import figures, parties, wording
from orders.models import Document, DocumentFile, DocumentSeries, Order
from orders.models.documents import DEFAULT_PREFIXES, Kind
from orders.services import emails, status
from shop import languages
from shop.current import get_shop

PDF = "application/pdf"


@task(priority=40)
def send_all(order_id: int) -> None:
    """Issue, draw and mail what an order is owed. The upkeep repeats this until it is done."""
    for waiting in Document.objects.filter(order=order_id, sent=False):
        document = issue(waiting)
        attachment = (document.filename, pdf_of(document), PDF)
        with transaction.atomic():
            if Document.objects.filter(pk=document.pk, sent=False).update(sent=True):
                emails.to_shopper(
                    "document", document.order, attachments=[attachment], document=document
                )


def issue(document: Document) -> Document:
    """Return the document with its number and content, which it is given once.

    The series' count and the document are written together, so a crash leaves no gap. No other
    lock is taken while the series is held.
    """
    if document.number:
        return document
    if document.corrects:
        issue(document.corrects)
    with transaction.atomic():
        document = Document.objects.select_for_update().get(pk=document.pk)
        if not document.number:
            with languages.using(document.order.language):  # an address names its country
                content = _content(document)
            incomplete = not document.order.is_sample and bool(parties.missing_of_seller())
            series = _lock_series(Kind(document.kind))
            now, sequence = timezone.now(), series.next_sequence
            status.write(series, issued=series.issued + 1)
            status.write(
                document,
                series=series,
                sequence=sequence,
                number=series.number(sequence),
                issued_at=now,
                incomplete=incomplete,
                content=content | {"issued_on": timezone.localdate(now).isoformat()},
            )
    return document


def _lock_series(kind: Kind) -> DocumentSeries:
    own = DocumentSeries.objects.filter(kind=kind)
    if not own.exists():
        DocumentSeries.objects.get_or_create(kind=kind, prefix=DEFAULT_PREFIXES[kind])
    return own.select_for_update().latest("pk")


def _content(document: Document) -> dict[str, Any]:
    """Return all that the document will say, so that nothing is read from the shop again."""
    order = document.order
    content: dict[str, Any]
    if earlier := document.corrects:
        buyer = amended_buyer(order.documents.filter(pk__lt=document.pk), earlier)
        kept = ("ship_to", "order", "language", "currency", "exchange_rate")
        cited = {"number": earlier.number, "issued_on": earlier.content["issued_on"]}
        content = {name: earlier.content[name] for name in kept} | {"buyer": buyer}
        content |= {"taxed_elsewhere": earlier.content.get("taxed_elsewhere")} | document.content
        content["corrects"] = cited
    else:
        content = {**figures.of_order(order), **_sale(order)}
    content["shop_currency"] = get_shop().currency
    content["shop_rates"] = [
        {name: order.in_shop_currency(rate[name]) for name in ("base", "tax")}
        for rate in content["rates"]
    ]
    paid_on = timezone.localdate(document.paid_at).isoformat()
    return content | {"seller": parties.seller(), "paid_on": paid_on}


def amended_buyer(documents: QuerySet[Document], cited: Document) -> parties.Buyer:
    """Return a document's buyer, as the latest amendment among its order's documents has her."""
    return (documents.filter(content__rebilled=True).last() or cited).content["buyer"]


def _sale(order: Order) -> dict[str, Any]:
    place = Place(str(order.country), order.state, order.zip_code)
    facts = (
        "number",
        "coupon_code",
        "automatic_discounts",
        "tax_included",
        "payment_method",
        "cash_part",
        "is_sample",
        "prepaid",
    )
    return {
        "buyer": parties.buyer(order),
        "ship_to": [] if order.collected or order.digital else order.address_lines,
        "order": {name: getattr(order, name) for name in (*facts, *Order.AMOUNTS)},
        "taxed_elsewhere": bool(order.tax) and not territory_of(place).in_vat_area,
        "language": order.language,
        "currency": order.currency,
        "exchange_rate": f"{order.exchange_rate.normalize():f}",
    }


def pdf_of(document: Document) -> bytes:
    """Return an issued document's PDF. The first one drawn is kept, and no other is seen."""
    file = getattr(document, "file", None)
    if file is None:
        from orders.documents import pdf  # here, to spare every web worker its memory

        with languages.using(document.content["language"]):
            drawn = pdf.draw(wording.sheet_of(document))
        file, _ = DocumentFile.objects.get_or_create(document=document, defaults={"pdf": drawn})
    return bytes(file.pdf)
