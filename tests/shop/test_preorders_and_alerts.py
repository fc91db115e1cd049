"""Pieces that are not in the shop now: pre-orders, and alerts for what has sold out."""

import re
from datetime import date, timedelta

import pytest
from django.utils import timezone

from agentia.accounts.models import User
from cart import upkeep
from cart.models import StockAlert
from catalog import upkeep as catalog_upkeep
from catalog.models import Product, Variant
from catalog.services import stock
from orders.models import Order
from tests.helpers import Agent
from tests.orders.counter import emails, work
from tests.orders.test_delivery import BERLIN
from tests.tax.house import House

MONDAY = date(timezone.now().year + 1, 3, 1)
MONDAY += timedelta(days=-MONDAY.weekday() % 7)


@pytest.fixture
def shop(db, settings):
    """A coat with one left in S, and none in M."""
    settings.DEMO = False
    house = House("IT", "EUR", included=True, shipping=10).rate("IT", 22)
    house.coat, house.shopper = house.piece(122), Agent()
    for variant in Variant.objects.all():
        variant.tracked = True
        variant.save()
    receive("S")
    return house


def receive(size):
    stock.move({Variant.objects.get(size=size).pk: 1}, reason=stock.Reason.RECEIVED)


def take_preorders(shop, **more):
    data = {"action": "take_preorders", "_selected_action": Product.objects.get().pk}
    assert "Take pre-orders" in shop.owner.client.post("/admin/catalog/product/", data).text
    reply = shop.owner.client.post("/admin/catalog/product/", data | {"ships_on": MONDAY, **more})
    assert reply.status_code == 302


def test_a_preorder_has_its_date_everywhere_and_is_not_called_in_stock(shop):
    take_preorders(shop)
    ships, arrives = f"ships on {MONDAY.day} March", str(MONDAY + timedelta(days=3))
    page = shop.shopper.client.get(f"/products/{shop.coat}/?size=M").text
    assert f"Pre-order: {ships}" in page and f"Arrives {MONDAY.day + 3} – " in page
    checked = shop.shopper.call("check_product_stock", productId=shop.coat, size="M")
    assert (checked["inStock"], checked["sizesInStock"]) == (False, ["S"])
    assert checked["variants"][0]["preorder"] == {"shipsOn": str(MONDAY)}
    assert not shop.shopper.call("search_products", size="M")["total"]
    added = shop.shopper.call("add_to_cart", productId=shop.coat, size="M")
    assert ships in added["warnings"][0]
    assert shop.shopper.call("get_shipping_estimate")["arrivesFrom"] == arrives
    reply = shop.shopper.reply("create_order", **BERLIN)
    number = shop.shopper.click(reply["confirm"]["url"])["order"]["orderId"]
    assert ships in reply["confirm"]["html"] and ships in emails(BERLIN["email"])[0].body
    work(shop.owner, Order.objects.get(), "mark_paid")
    assert shop.shopper.call("get_order_details", orderId=number)["order"]["arrivesFrom"] == arrives


def test_only_what_exceeds_the_stock_is_a_preorder(shop):
    take_preorders(shop)
    assert "warnings" not in shop.shopper.call("add_to_cart", productId=shop.coat, size="S")
    assert (
        "pre-order"
        in shop.shopper.call("add_to_cart", productId=shop.coat, size="S")["warnings"][0]
    )


def test_a_limited_preorder_sells_only_what_is_expected(shop):
    take_preorders(shop, limited="on")
    assert "Pre-order" in shop.shopper.client.get("/products/").text
    refused = shop.shopper.call("add_to_cart", productId=shop.coat, size="S", quantity=2)
    assert refused["error"] == "INSUFFICIENT_STOCK"


def test_no_arrival_is_promised_once_the_date_has_passed_without_stock(shop, monkeypatch):
    take_preorders(shop)
    monkeypatch.setattr("django.utils.timezone.localdate", lambda *_: MONDAY + timedelta(days=1))
    catalog_upkeep.run()
    added = shop.shopper.call("add_to_cart", productId=shop.coat, size="M")
    assert "no date yet" in added["warnings"][0]
    assert shop.shopper.call("get_shipping_estimate")["arrivesBy"] is None
    assert "Arrives" not in shop.shopper.client.get("/checkout/").text


def ask_by_page(shop, email):
    page = shop.shopper.client.get(f"/products/{shop.coat}/").text
    form = page[page.index('action="/back-in-stock/"') :].partition("</form>")[0]
    data = dict(re.findall(r'name="(\w+)" value="([^"]*)"', " ".join(form.split())))
    return shop.shopper.client.post("/back-in-stock/", data | {"email": email}, follow=True).text


def link_in(sent):
    return re.search(r"/back-in-stock/\S+", sent.body)[0]


def test_a_guest_is_told_once_and_only_at_a_confirmed_address(shop):
    assert 'value="nobody"' in ask_by_page(shop, "nobody")
    for email in ("Her@example.com", "her@example.com", "unread@example.com"):
        assert "We have sent you a link" in ask_by_page(shop, email)
    [asking] = emails("her@example.com")
    assert "Confirm" in Agent().client.get(link_in(asking)).text
    Agent().client.get(link_in(emails("unread@example.com")[0]))
    Agent().client.post(link_in(asking))
    upkeep.run()
    assert len(emails("her@example.com")) == 1
    assert ">1<" in shop.owner.client.get("/admin/cart/stockalert/").text
    receive("M")
    upkeep.run(), upkeep.run()
    _, back = emails("her@example.com")
    assert back.subject == f"{shop.coat}, M is back" and "€122.00" in back.body
    assert f"/products/{shop.coat}/?size=M" in back.body
    assert len(emails("unread@example.com")) == 1
    assert "closed" in Agent().client.get(link_in(asking)).text


def test_a_request_can_be_cancelled(shop):
    ask_by_page(shop, "her@example.com")
    Agent().client.post(link_in(emails("her@example.com")[0]), {"cancel": ""})
    assert not StockAlert.objects.exists()


def test_an_agent_asks_for_a_member_without_a_link_unless_the_address_is_another(shop):
    User.objects.create_user("member@example.com", None, email_confirmed=True)
    member = Agent().sign_in("member@example.com")

    def ask(**given):
        return member.call("notify_when_in_stock", productId=shop.coat, **given)

    assert ask()["error"] == "VARIANT_REQUIRED" and "not sold out" in ask(size="S")["message"]
    assert ask(size="M")["confirmed"] and not ask(size="M", email="x@example.com")["confirmed"]
    receive("M")
    upkeep.run()
    assert [len(emails(f"{name}@example.com")) for name in ("member", "x")] == [1, 1]
