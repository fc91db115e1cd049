"""The parties on an issued document are corrected by another, and the first never changes."""

from datetime import timedelta

from django.utils import timezone

from orders.models import Document, Order
from tests.invoices.books import DOCUMENTS, MILAN, assert_says, exported, numbers
from tests.orders.counter import emails, refund, said, work

COMPANY = {"company": "Beispiel GmbH", "taxNumber": "DE136695976"}
BERLIN = {"billingStreet": "Musterweg 7", "billingCity": "Berlin", "billingCountry": "DE"}
BERLIN |= {"billingZipCode": "10115"}


def rebill(shop, order, **typed):
    return shop.shopper.client.post(f"{order.get_absolute_url()}billing/", typed)


def test_a_collected_orders_invoice_gets_its_address_by_one_amendment(paris):
    order = paris.order(paris.piece(120), shippingMethod="COLLECTION")
    invoice = paris.read(order.documents.get())
    assert "Add or correct billing" in paris.shopper.client.get(order.get_absolute_url()).text
    assert "billing_street" in rebill(paris, order, **COMPANY).context["form"].errors
    for _ in range(2):
        assert "saved" in said(rebill(paris, order, **COMPANY, **BERLIN))
    refund(paris.owner, order, whole="on")
    assert numbers(order) == [("INV-0001", 12000), ("AM-0001", 12000), ("CN-0001", 12000)]
    first, amendment, credit = map(paris.read, order.documents.all())
    assert first == invoice and "Beispiel" not in first
    assert_says(amendment, "This amends INV-0001", "Musterweg 7", "DE136695976", "€100.00")
    assert_says(credit, "This credits INV-0001", "Beispiel GmbH")
    assert len(emails(order.email, documents=True)) == 3
    assert exported("payments", columns="Document|Total") == ["INV-0001|120.00", "CN-0001|-120.00"]


def test_details_that_come_before_the_invoice_need_no_amendment(paris):
    piece = paris.piece(100)
    for paid in (False, True):
        order = paris.order(piece, paid=paid, issued=False)
        said(rebill(paris, order, **COMPANY))
        if not paid:
            work(paris.owner, order, "mark_paid")
        assert len(numbers(order)) == 1 and "Beispiel GmbH" in paris.read(order.documents.get())


def test_a_late_request_in_italy_is_exported_once_in_the_period_when_it_was_made(milan):
    order = milan.order(*[milan.piece(122)] * 2, shippingMethod="COLLECTION")
    refund(milan.owner, order, **{f"line{order.lines.get().pk}": 1})
    numbers(order)
    Document.objects.update(paid_at=timezone.now() - timedelta(days=9))
    at = {"billingStreet": "Via Esempio 1", "billingCity": "Milano"}
    at["billingZipCode"] = MILAN["zipCode"]
    said(rebill(milan, order, taxNumber="RSSMRA80A01F205X", **at))
    assert "Saved" in work(milan.owner, order, "rebill", taxNumber="00743110157", **at)
    numbers(order)
    assert_says(milan.read(order.documents.last()), "not a tax invoice", "SDI", "to RR-0001")
    since = ("--from", f"{timezone.localdate() - timedelta(days=1)}")
    columns = "Type|Receipt|Partita IVA|Codice fiscale|Total|Amended by"
    for period in ((), since):
        assert exported("invoice-requests", *period, columns=columns) == [
            "Invoice|R-0001|IT00743110157||244.00|AM-0002",
            "Credit note|RR-0001|IT00743110157||-122.00|AM-0002",
        ]
    assert exported("takings", columns="Total|Of the total, invoice asked for") == ["122.00|122.00"]


def test_after_three_amendments_or_thirty_days_only_staff_can_change_the_buyer(paris):
    piece = paris.piece(100)
    order = paris.order(piece)
    for name in "ABCC":
        said(rebill(paris, order, company=name))
    assert "Please write to us" in rebill(paris, order, company="D").text
    assert len(numbers(order)) == 4
    order = paris.order(piece)
    Order.objects.update(placed_at=timezone.now() - timedelta(days=31))
    assert "Please write to us" in rebill(paris, order, company="D").text
    assert "Saved" in work(paris.owner, order, "rebill", company="D")
    assert len(numbers(order)) == 2


def test_documents_that_lack_the_sellers_number_are_counted_and_amended_once(paris):
    paris.change(vat_number="")
    order = paris.order(paris.piece(100))
    refund(paris.owner, order, whole="on")
    numbers(order)
    chosen = {"action": "amend", "_selected_action": [each.pk for each in order.documents.all()]}
    client = paris.owner.client
    assert "First give your VAT number" in said(client.post(DOCUMENTS, chosen))
    paris.change(vat_number="FR40303265045")
    assert "Amend 2 documents" in client.get("/admin/").text
    assert "INV-0001" in client.get(DOCUMENTS, {"incomplete__exact": 1}).text
    assert "1 order" in said(client.post(DOCUMENTS, chosen))
    assert "0 orders" in said(client.post(DOCUMENTS, chosen))
    assert [number for number, _ in numbers(order)] == ["INV-0001", "CN-0001", "AM-0001"]
    assert_says(paris.read(order.documents.last()), "FR40303265045", "apply to CN-0001")
    assert "Amend 2 documents" not in client.get("/admin/").text
