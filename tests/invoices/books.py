"""A small real shop that sells in euros, and ways to read what it issues."""

import csv
import io

from django.core.management import call_command
from pypdf import PdfReader

from agentia.operations import queue
from orders.models import Order
from tests.helpers import Agent
from tests.orders.counter import work
from tests.tax.house import GUESTS, House

PARIS = {"country": "FR", "zipCode": "75001", "city": "Paris"}
MILAN = {"country": "IT", "zipCode": "20121", "city": "Milano", "state": "MI"}
ZURICH = {"country": "CH", "zipCode": "8001", "city": "Zürich"}
LONDON = {"country": "GB", "zipCode": "SW1A 1AA", "city": "London"}
DOCUMENTS = "/admin/orders/document/"


class Atelier(House):
    def __init__(self, country, vat_number, **settings):
        super().__init__(
            country,
            "EUR",
            included=True,
            shipping=12,
            name="Maison Exemple",
            legal_name="Sample Company Ltd",
            address="2 Example Row\nSampletown",
            email="owner@example.com",
            company_register="Sample register 000 000",
            vat_number=vat_number,
            **settings,
        )

    def ask(self, *slugs, shopper=None, **details):
        """Fill a bag and call create_order, which answers with a dialog or a refusal."""
        self.shopper = shopper or Agent()
        for slug in slugs:
            assert self.shopper.call("add_to_cart", productId=slug, size="M")["success"]
        who = {"fullName": "Sample Shopper", "street": "1 Example Street"}
        who |= {"email": f"guest{next(GUESTS)}@example.com", "paymentMethod": "BANK_TRANSFER"}
        return self.shopper.reply("create_order", **who | PARIS | details)

    def order(self, *slugs, paid=True, issued=True, **details):
        reply = self.ask(*slugs, **details)
        assert "confirm" in reply, reply
        self.dialog = reply["confirm"]["html"]
        number = self.shopper.click(reply["confirm"]["url"])["order"]["orderId"]
        order = Order.objects.get(number=number)
        if paid:
            assert "Marked paid." in work(self.owner, order, "mark_paid")
        if issued:
            queue.drain()
        order.refresh_from_db()
        return order

    def read(self, document):
        return text_of(self.owner.client.get(f"{DOCUMENTS}{document.pk}/pdf/").getvalue())


def text_of(pdf):
    pages = (page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)
    return " ".join(" ".join(pages).split())


def assert_says(text, *phrases):
    assert [phrase for phrase in phrases if phrase not in text] == [], text


def numbers(order):
    queue.drain()
    return [(document.number, document.total) for document in order.documents.all()]


def exported(*arguments, columns):
    """Return some columns of the command's export, each row joined by bars."""
    call_command("export_accounts", *arguments, stdout=(out := io.StringIO()))
    rows = csv.DictReader(io.StringIO(out.getvalue()))
    return ["|".join(row[name] for name in columns.split("|")) for row in rows]
