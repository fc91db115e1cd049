"""A billing address, at checkout and in create_order."""

import pytest

from orders.models import BillingAddress, Order
from tests.helpers import Agent
from tests.invoices.books import MILAN, PARIS, assert_says
from webmcp.models import ToolCall

COMPANY = {"company": "Beispiel GmbH", "taxNumber": "de 136 695 976"}


def test_an_agents_billing_details_reach_the_dialog_and_the_invoice_but_no_log(paris):
    address = "Musterweg 7, 10115 Berlin, Germany"
    order = paris.order(paris.piece(100), **COMPANY, billingAddress=address)
    for shown in (paris.dialog, paris.read(order.documents.get())):
        assert_says(shown, "Beispiel GmbH", "Musterweg 7, 10115 Berlin", "DE136695976")
    told = [paris.shopper.call("get_order_details", orderId=order.number)]
    told += ToolCall.objects.values()
    assert not any(private in str(told) for private in ("Musterweg", "695"))


def test_wrong_details_are_refused_by_field(milan):
    piece = milan.piece(100)
    for details, field in (
        ({"company": "Esempio"}, "taxNumber"),
        ({"taxNumber": "00743110158"}, "taxNumber"),
        ({"taxNumber": "RSSMRA80A01F205Y"}, "taxNumber"),
        ({"taxNumber": "00743110157", "sdi": "ABC"}, "sdi"),
        (COMPANY | {"billingAddress": "Musterweg 7, Berlin"}, "billingAddress"),
        (COMPANY | {"paymentMethod": "ON_COLLECTION"}, "billingAddress"),
    ):
        result = milan.ask(piece, **MILAN, **details)["result"]
        assert [fault["field"] for fault in result["fields"]] == [field]


@pytest.mark.parametrize("method", ["BANK_TRANSFER", "ON_COLLECTION"])
def test_the_page_folds_billing_away_until_it_is_used(paris, method):
    shopper = Agent()
    shopper.call("add_to_cart", productId=paris.piece(100), size="M")
    assert '<details class="billing">' in shopper.client.get("/checkout/").text
    typed = PARIS | COMPANY | {"fullName": "Sample Shopper", "street": "1 Example Street"}
    typed |= {"email": "guest@example.com", "paymentMethod": method}
    typed |= {"billingStreet": "Musterweg 7", "billingCity": "Berlin", "billingCountry": "DE"}
    shown = shopper.client.post("/checkout/summary/", typed).context
    assert "Beispiel GmbH" in shopper.client.get("/checkout/").text
    typed |= {"bag": shown["bag"].state, "shown": shown["shown"]}
    refused = shopper.client.post("/checkout/", typed)
    assert list(refused.context["form"].errors) == ["billing_zip_code"]
    assert '<details class="billing" open>' in refused.text
    page = shopper.client.post("/checkout/", typed | {"billingZipCode": "10115"}, follow=True)
    lines = ["Beispiel GmbH", "Sample Shopper", "Musterweg 7", "10115 Berlin", "Germany"]
    assert BillingAddress.objects.get().lines == [*lines, "DE136695976"]
    assert "Musterweg 7" in page.text and Order.objects.get().country == "FR"
