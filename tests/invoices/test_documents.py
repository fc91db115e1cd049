"""What invoices and credit notes say, who gets them, and that they never change."""

import io
from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone
from pypdf import PdfReader

from agentia.accounts.models import User
from agentia.operations import queue
from cart.models import Coupon, ShippingZone
from catalog.models import Product
from orders import privacy
from orders.models import BillingAddress, Document, DocumentFile, Order, Payment
from shop.models import Market, Shop
from tests.helpers import Agent
from tests.invoices.books import LONDON, ZURICH, assert_says, exported, numbers, text_of
from tests.orders.counter import emails, let_time_run_out, refund, work


def test_the_shopper_gets_one_invoice_on_the_page_by_mail_and_from_the_tool(paris):
    order = paris.order(paris.piece(450), paid=False)
    assert numbers(order) == []
    work(paris.owner, order, "mark_paid")
    assert not DocumentFile.objects.exists()  # nothing is drawn while the payment is recorded
    (mail,) = emails(order.email, documents=True)
    ((name, pdf, _),) = mail.attachments
    assert (name, mail.subject) == ("INV-0001.pdf", f"Invoice INV-0001 for order {order}")
    assert_says(
        text_of(pdf),
        *("Invoice INV-0001", "Sample Company Ltd", "2 Example Row", "VAT number FR40303265045"),
        *("Sample register", "Sample Shopper", "1 Example Street", "DATE OF PAYMENT AND SUPPLY"),
        *("1 €375.00 €375.00 20% €450.00", "Shipping 1 €10.00", "20% €385.00 €77.00"),
        "Total paid €462.00",
    )
    (listed,) = paris.shopper.call("get_order_details", orderId=order.number)["order"]["documents"]
    path = order.documents.get().get_absolute_url()
    assert listed["url"].endswith(path) and listed["number"] == "INV-0001"
    assert Agent().client.get(path).status_code == 302
    elsewhere = Agent().client
    link = next(word for word in mail.body.split() if "key=" in word)
    assert path in elsewhere.get(link, follow=True).text
    assert elsewhere.get(path).getvalue() == pdf


def test_an_export_says_why_it_bears_no_vat(paris):
    order = paris.order(paris.piece(120), **ZURICH)
    assert_says(paris.read(order.documents.get()), "€100.00 0% €100.00", "Article 146(1)(a)")


def test_vat_in_another_currency_is_also_given_in_the_shops_at_the_orders_rate(paris):
    paris.rate("GB", 20, parcel_limit=1000)
    pounds = {"currency": "GBP", "rate": Decimal("0.75")}
    market = Market.objects.create(name="UK", countries=["GB"], **pounds)
    shopper = Agent()
    shopper.client.get("/?country=GB")
    order = paris.order(paris.piece(120), shopper=shopper, **LONDON)
    market.rate = 2
    market.save()
    refund(paris.owner, order, whole="on")
    assert (order.currency, order.total, order.tax) == ("GBP", 9900, 1650)
    for document in order.documents.all():
        assert_says(paris.read(document), "£82.50 £16.50", "€110.00 €22.00", "1 EUR = 0.75 GBP")
    assert exported(columns="Currency|Total|Tax in EUR|Total in EUR") == [
        "GBP|99.00|22.00|132.00",
        "GBP|-99.00|-22.00|-132.00",
    ]


def test_credit_notes_cite_the_invoice_and_add_up_to_it(paris):
    Coupon.objects.create(code="TEN", percent=10)
    coat, book = paris.piece("333.33"), paris.piece(20, taxable=False)
    order = paris.order(coat, coat, coat, book, couponCode="TEN")
    line = order.lines.first()
    work(paris.owner, order, "change", lineId=line.pk, size="S")
    assert numbers(order) == [("INV-0001", order.total)]  # an exchange moves no money
    work(paris.owner, order, "ship")
    work(paris.owner, order, "open_return", lineId=line.pk, reason="Fit", quantity=1)
    for step in ("receive", "refund_return"):
        work(paris.owner, order, step, row=line.returns.get().pk)
    refund(paris.owner, order, whole="on")
    assert numbers(order) == [("INV-0001", 92999), ("CN-0001", 29999), ("CN-0002", 63000)]
    invoice, first, second = order.documents.all()
    assert first.tax + second.tax == invoice.tax == order.tax
    assert_says(paris.read(invoice), "3 €249.9967 €749.99", "€1,019.99, less €102.00", "zero-rated")
    assert_says(paris.read(first), "Credit note CN-0001", "credits INV-0001", "credited €299.99")


def test_only_money_that_paid_for_an_order_is_invoiced(paris):
    piece = paris.piece(100)
    cancelled, late = paris.order(piece, paid=False), paris.order(piece, paid=False)
    work(paris.owner, cancelled, "cancel")
    let_time_run_out()
    for order in (cancelled, late):
        work(paris.owner, order, "mark_paid")
    assert (numbers(cancelled), numbers(late)) == ([], [("INV-0001", 11200)])
    assert exported(columns="Type|Document|Rate|Tax|Total") == [
        "Payment||||112.00",
        "Refund||||-112.00",
        "Payment|INV-0001|20|18.67|112.00",
    ]


def test_an_invoice_outlasts_every_change_and_an_erasure(paris):
    user = User.objects.create_user("member@example.com", email_confirmed=True)
    order = paris.order(paris.piece(100), shopper=Agent().sign_in(user.email), company="Sample SA")
    invoice = order.documents.get()
    before = paris.read(invoice)
    paris.change(legal_name="Another Name", time_zone="Pacific/Kiritimati")
    address = {"fullName": "Someone Else", "street": "9 Other Street", "city": "Paris"}
    assert "Corrected" in work(paris.owner, order, "readdress", **address, zipCode="75002")
    Product.objects.all().delete()
    for step in ("ship", "deliver"):
        work(paris.owner, order, step)
    assert privacy.export(user)["orders"][0]["documents"][0]["number"] == "INV-0001"
    privacy.erase(user)
    assert not (Order.objects.get().street or BillingAddress.objects.exists())
    assert paris.read(invoice) == before
    refund(paris.owner, order, whole="on")
    assert_says(paris.read(order.documents.last()), "Another Name", "Sample SA", "1 Example Street")


def test_no_script_is_lost_and_a_long_order_runs_over_pages(paris):
    slugs = [paris.piece(10) for _ in range(16)]
    names = [
        "Żółć Łęcka",
        "Ελένη Παπαδοπούλου",
        "Фёдор Щукин",
        "山田 はなこ 김민준 张伟",
        "<b>&amp;",
    ]
    for slug, name in zip(slugs, [*names, "محمد", "Long " * 50], strict=False):
        (product := Product.objects.get(slug=slug)).name = name.strip()
        product.save()
    paris.order(*slugs, fullName=names[0], street=names[3])
    pdf = bytes(DocumentFile.objects.get().pdf)
    assert len(PdfReader(io.BytesIO(pdf)).pages) == 2
    assert_says(text_of(pdf), *names, "mhmd", "Page 1 of 2", "Page 2 of 2", "€172.00")


def test_an_order_from_before_documents_gets_them_only_when_staff_ask(paris):
    piece = paris.piece(100)
    old = paris.order(piece, piece, issued=False)
    Document.objects.all().delete()
    Payment.objects.update(received_at=timezone.now() - timedelta(days=400))
    refund(paris.owner, old, **{f"line{old.lines.get().pk}": 1})
    assert (numbers(old), numbers(paris.order(piece))) == ([], [("INV-0001", 11200)])
    call_command("reconcile")
    assert work(paris.owner, old, "issue_documents") == "Issued its documents."
    assert "Nothing was changed" in work(paris.owner, old, "issue_documents")
    assert numbers(old) == [("INV-0002", 21200), ("CN-0001", 10000)]


def test_reconcile_names_what_does_not_match(paris):
    order = paris.order(paris.piece(100))
    refund(paris.owner, order, whole="on")
    queue.drain()
    invoice, note = (Document.objects.filter(pk=each.pk) for each in order.documents.all())
    for rows, change, said in (
        (invoice, {"sequence": 2}, "numbering is broken"),
        (invoice, {"total": 1}, "does not match its payment"),
        (note, {"tax": 1}, "does not match its refund"),
        (order.refunds.all(), {"credit_note": None}, "has no credit note"),
        (order.taxes.filter(on_shipping=True), {"tax": 1}, "export has a tax of"),
    ):
        kept = rows.values(*change).get()
        rows.update(**change)
        with pytest.raises(CommandError):
            call_command("reconcile", stderr=(errors := io.StringIO()))
        assert said in errors.getvalue()
        rows.update(**kept)


def test_the_sellers_numbers_are_checked_and_tidied(paris):
    paris.change(legal_name="", vat_number="")
    assert "need your legal name and VAT number" in paris.owner.client.get("/admin/").text
    url = f"/admin/shop/shop/{Shop.objects.get().pk}/change/"
    form = paris.owner.client.get(url).context["adminform"].form
    data = {field.name: field.value() for field in form if field.value() not in (None, False)}
    refused = paris.owner.client.post(url, data | {"vat_number": "41 303 265 045", "eori": "1"})
    assert set(refused.context["adminform"].form.errors) == {"vat_number", "eori"}
    paris.owner.client.post(url, data | {"vat_number": "40 303 265 045", "eori": "fr 303"})
    assert Shop.objects.values_list("vat_number", "eori").get() == ("FR40303265045", "FR303")


def test_a_document_is_in_its_orders_language_whoever_asks(paris):
    paris.change(other_languages=["de"])
    order = paris.order(paris.piece(1200), paid=False)
    Order.objects.update(language="de")
    work(paris.owner, order, "mark_paid")
    assert_says(paris.read(order.documents.get()), "1.212,00 €", "20 %", "Frankreich")


def test_a_withdrawal_credits_the_standard_part_of_a_dearer_delivery(paris):
    ShippingZone.objects.get().rates.create(name="Express", price=3000)
    order = paris.order(paris.piece(120), shippingMethod="Express")
    work(paris.owner, order, "ship")
    statement = {"name": "Sample Shopper", "order": order.number, "email": order.email, "key": "a"}
    Agent().client.post("/withdraw/confirm/", statement | {f"line{order.lines.get().pk}": 1})
    work(paris.owner, order, "settle_withdrawal", row=order.withdrawals.get().pk)
    assert numbers(order) == [("INV-0001", 15000), ("CN-0001", 13200)]
    assert_says(paris.read(order.documents.last()), "Shipping 1 €10.00", "20% €110.00 €22.00")


def test_a_states_sales_tax_is_not_called_vat(paris):
    paris.rate("US", 10, "NY")
    order = paris.order(paris.piece(120), country="US", zipCode="10013", city="New York")
    refund(paris.owner, order, whole="on")
    texts = list(map(paris.read, order.documents.all()))
    assert ["Net total €112.00 Tax €11.20" in text for text in texts] == [True, True]


def test_a_shop_that_charges_uk_vat_is_asked_for_its_number_there(paris):
    def is_asked():
        return "Give your UK VAT number" in paris.owner.client.get("/admin/").text

    assert not is_asked()
    paris.rate("GB", 20)
    assert is_asked()
    paris.change(other_tax_numbers="UK VAT GB980780684")
    assert not is_asked()
