import re

import pytest
from django.test import Client

from catalog.models import Policy, Product
from orders.models import Order, Terms
from tests.law.boutique import BERLIN, LONDON, NEW_YORK, WHO, words
from tests.orders.counter import emails


@pytest.fixture
def policy(db):
    Policy.objects.create(slug="care", title="Care", body="Wash cold.")
    return Policy.objects.create(slug="legal", title="Terms of sale", body="First <edition>.")


def hidden(html):
    return dict(re.findall(r'name="(bag|shown)" value="([^"]*)"', html))


@pytest.mark.parametrize(
    ("to", "on_page", "in_dialog"),
    [
        (BERLIN, "Order and pay", "Order and pay"),
        (LONDON, "Order and pay", "Order and pay"),
        (NEW_YORK, "Place order", "Confirm"),
    ],
    ids=["EU", "UK", "US"],
)
def test_checkout_and_dialog_name_the_material_the_terms_and_the_duty_to_pay(
    new_york, policy, to, on_page, in_dialog
):
    shopper = new_york.fill_bag((100, 1))
    product = Product.objects.get()
    product.fabric = "100% Silk"
    product.save()
    page = shopper.client.post("/checkout/summary/", WHO | to).text
    dialog = shopper.reply("create_order", **WHO, **to)["confirm"]["html"]
    assert words(page.partition('id="order-button"')[2].partition(">")[2]).startswith(on_page)
    assert words(dialog).endswith(f"Decline {in_dialog}")
    for shown in (page, dialog):
        assert "100% Silk" in shown and "/policies/legal/" in shown
        assert "/policies/care/" not in shown
        assert ("/withdraw/terms/" in shown) == (to is not NEW_YORK)
        assert ("/guarantee/" in shown) == (to is BERLIN)


def test_a_shop_in_the_eu_says_order_and_pay_to_everyone(milan):
    shopper = milan.fill_bag((100, 1))
    assert "Order and pay" in shopper.client.get("/checkout/").text
    assert "Order and pay" in shopper.client.post("/checkout/summary/", WHO | NEW_YORK).text


def test_the_confirmation_holds_the_withdrawal_terms_and_the_form(milan, policy, client):
    milan.change(legal_name="Sample & Figli S.r.l.", phone="+39 02 0000 0000")
    milan.order((100, 1), steps=[])
    (sent,) = emails()
    page = words(client.get("/withdraw/terms/").text)
    for fact in (
        "within 14 days without giving any reason",
        "Sample & Figli S.r.l.",
        "+39 02 0000 0000",
        "/withdraw/",
        "You bear the direct cost of returning the goods.",
        "I/We (*) hereby give notice",
    ):
        assert fact in sent.body and fact in page
    assert "First <edition>." in sent.attachments[0].content


def test_an_order_keeps_the_terms_that_it_was_placed_under(milan, policy):
    first, same = milan.order((100, 1), steps=[]), milan.order((100, 1), steps=[])
    address = f"{same.get_absolute_url()}terms/"
    holder = milan.shopper.client
    policy.body = "Second edition."
    policy.save()
    later = milan.order((100, 1), steps=[])
    assert first.terms == same.terms != later.terms
    assert address in holder.get(same.get_absolute_url()).text
    kept = words(holder.get(address).text)
    assert "First <edition>." in kept and "Wash cold." in kept and "Second" not in kept
    assert Client().get(address).status_code == 302
    in_admin = milan.owner.client.get(f"/admin/orders/terms/{same.terms_id}/change/")
    assert "First &lt;edition&gt;." in in_admin.text
    with pytest.raises(TypeError):
        Terms.objects.update(withdrawal="")


def test_nothing_is_ordered_under_terms_that_changed_after_they_were_shown(milan, policy):
    shopper, details = milan.fill_bag((100, 1)), WHO | BERLIN
    seen = hidden(shopper.client.post("/checkout/summary/", details).text)
    dialog = shopper.reply("create_order", **details)["confirm"]
    policy.body = "Second edition."
    policy.save()
    assert shopper.click(dialog["url"])["error"] == "CONFIRMATION_STALE"
    again = shopper.client.post("/checkout/", details | seen).text
    assert "The terms for this order have changed" in again and not Order.objects.exists()
    assert shopper.client.post("/checkout/", details | hidden(again)).status_code == 302
