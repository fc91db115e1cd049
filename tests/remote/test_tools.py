"""The tools themselves, called remotely. The client holds each result to its output schema."""

from dataclasses import replace

from django import forms
from django.test import Client

from agentia.fittings import sample
from catalog.models import Photo, Product
from orders.models import Order
from orders.services import access
from shop.actors import actor_of
from shop.models import Market
from tests.helpers import Agent
from tests.orders.counter import work
from tests.remote.client import ORDER, Remote, answer, path_of
from tests.untidy import COAT, OWNER, SCARF, TOP
from webmcp import budget, registry
from webmcp.consent import Summary
from webmcp.forms import Form


def test_every_remote_tool_declares_its_output(guest):
    assert [name for name in guest.tools() if not registry.tools[name].output] == []


def test_the_catalogue_answers_with_addresses_that_stand_alone(guest):
    product = Product.objects.get(slug=COAT)
    Photo.objects.create(product=product, file="photos/coat.jpg")
    for name, arguments in {
        "search_products": {"query": "manteau"},
        "filter_apparel": {"size": "L"},
        "filter_products": {"minPrice": 400},
        "sort_products": {"sortBy": "price_desc"},
    }.items():
        found = guest.call(name, **arguments)["products"][0]
        assert found["url"] == f"http://testserver/products/{COAT}/", name
        assert found["image"].startswith("http://testserver/")
    assert "url" not in Agent().call("search_products", query="manteau")["products"][0]
    for name, arguments in {
        "get_product_details": {"productId": COAT},
        "get_product_recommendations": {},
        "get_available_product_variants": {"productId": "übergangsjacke"},
        "check_product_stock": {"productId": "escarpins"},
        "compare_products": {"productIds": [COAT, TOP]},
        "get_apparel_size_guide": {"productId": COAT},
        "get_current_promotions": {},
        "get_shipping_estimate": {"items": [{"productId": SCARF}], "country": "DE"},
        "notify_when_in_stock": {"productId": "escarpins", "size": "38", "email": ORDER["email"]},
    }.items():
        assert guest.call(name, **arguments)["success"], name
    [passage, *_] = guest.call("search_policies", query="retours")["passages"]
    assert Client().get(path_of(passage["url"])).status_code == 200


def test_country_chooses_the_market_of_prices_and_links(guest):
    Market.objects.create(name="Switzerland", countries=["CH"], currency="CHF", rate=2)
    abroad = guest.call("search_products", query="foulard", country="Switzerland")
    [piece] = abroad["products"]
    assert (
        abroad["currency"] == "CHF" and piece["price"] in Client().get(path_of(piece["url"])).text
    )
    assert Remote(path="/mcp?country=CH").call("search_products", query="foulard") == abroad
    cart = guest.add(country="ch")
    assert cart["subtotal"] == piece["price"] and cart["checkoutUrl"].endswith("?country=CH")
    assert guest.call("get_cart")["cart"]["subtotal"] == "85.00"
    assert guest.call("get_cart", country="Atlantis")["fields"][0]["field"] == "country"


def test_a_guest_looks_after_her_order(guest, browser):
    guest.add(TOP, size="S", color="Black", quantity=2)
    number = guest.confirm(browser, "create_order", **ORDER)["order"]["orderId"]
    [line] = guest.call("get_order_details", orderId=number)["order"]["lines"]
    changed = guest.confirm(browser, "change_order_item", lineId=line["lineId"], size="M")
    assert changed["line"]["size"] == "M"
    for step in ("mark_paid", "ship"):
        work(Agent().sign_in(OWNER), Order.objects.get(), step)
    wanted = {"lineId": line["lineId"], "reason": "Too small", "quantity": 1}
    returned = guest.confirm(browser, "request_return", **wanted)
    guest.add()  # what she does meanwhile does not make the repeat a second return
    assert guest.call("request_return", **wanted) == returned
    assert (
        "Confirm withdrawal" in browser.get(guest.ask("withdraw_from_order", orderId=number)).text
    )
    assert guest.confirm(browser, "withdraw_from_order", orderId=number)["withdrawal"]["units"]
    assert guest.call("get_order_details", orderId=number)["order"]["lastWithdrawal"]


def test_the_mailed_link_brings_an_order_that_was_made_on_the_page(guest, browser):
    shopper = Agent()
    shopper.call("add_to_cart", productId=SCARF)
    shopper.confirm("create_order", **ORDER)
    order = Order.objects.get()
    which = {"orderId": order.number, "orderUrl": f"http://testserver{access.link(order)}"}
    assert guest.call("get_order_details", **which)["order"]["cancellable"]
    assert guest.confirm(browser, "cancel_order", **which)["order"]["status"] == "CANCELLED"
    assert guest.cart_id is None


def test_a_guest_books_and_cancels_a_fitting_and_keeps_a_wishlist(guest, browser):
    sample.load()
    slot = guest.call("get_fitting_slots", offset=10)["slots"][0]
    booked = guest.call("book_fitting", **slot, name="Sample Shopper", email=ORDER["email"])
    which = {"fittingId": booked["fitting"]["fittingId"]}
    assert guest.call("get_fitting_slots")["yourFittings"][0]["fittingId"] == which["fittingId"]
    assert Remote().call("cancel_fitting", **which)["error"] == "FITTING_NOT_FOUND"
    assert guest.confirm(browser, "cancel_fitting", **which)["success"]
    guest.call("add_to_wishlist", productId=SCARF)
    assert guest.call("get_wishlist")["total"] == 1
    guest.add()
    emptied = guest.confirm(browser, "clear_cart")["cart"]
    assert (emptied["lines"], emptied["cartId"]) == ([], booked["cartId"])


def test_a_member_keeps_addresses_and_sees_her_orders_masked(link, owner):
    agent = link()
    address = {name: value for name, value in ORDER.items() if name != "email"}
    saved = agent.confirm(owner.client, "update_shipping_address", **address, label="Work")
    agent.add()
    agent.confirm(owner.client, "create_order", addressId=saved["address"]["addressId"])
    told = [agent.call(name) for name in ("get_account_info", "get_saved_addresses")]
    told += [history := agent.call("get_order_history")]
    told += [agent.call("get_order_details", orderId=history["orders"][0]["orderId"])]
    assert "Exemple" not in str(told) and "member@" not in str(told) and "75001" not in str(told)


def test_a_review_that_goes_back_to_earlier_words_is_asked_for_again(link, owner):
    agent = link()
    agent.buy(owner.client)
    for step in ("mark_paid", "ship"):
        work(Agent().sign_in(OWNER), Order.objects.get(), step)
    for rating in (5, 3, 5):
        review = {"productId": SCARF, "rating": rating, "body": "Sample words."}
        assert agent.confirm(owner.client, "write_review", **review)["rating"] == rating
    assert agent.call("get_product_details", productId=SCARF)["product"]["rating"] == 5


class NoteForm(Form):
    text = forms.CharField(help_text="The words")


def test_a_merchants_own_tools_are_served_and_kept_to_their_gates(
    guest, link, browser, settings, monkeypatch
):
    def leave_note(request, *, text):
        return {"rows": budget.Paged.of([text * 40] * 50), "for": actor_of(request).email}

    note = registry.Tool("leave_note", "Leave a note.", leave_note, NoteForm)
    for item in (
        replace(note, consent=lambda request, text: Summary("Leave this note?", note=text)),
        replace(note, name="members_note", available=registry.signed_in),
        replace(note, name="staff_note", available=registry.staff_with("orders.view_order")),
    ):
        item = replace(item, output={"rows": [str], "for": str})
        monkeypatch.setitem(registry.tools, item.name, item)
    settings.WEBMCP = settings.WEBMCP | {"EXTRA_PACKAGES": [__name__.partition(".")[0]]}

    assert {"leave_note", "members_note", "staff_note"} - set(guest.tools()) == {"staff_note"}
    asked = guest.ask("leave_note", text="<b>Sample</b>")
    assert "&lt;b&gt;Sample" in browser.get(asked).text
    answer(browser, asked)
    told = guest.call("leave_note", text="<b>Sample</b>")
    assert budget.size(told) > budget.RESULT and told["nextOffset"] == len(told["rows"])
    assert link().call("members_note", text="Sample")["for"] == "m***@example.com"
    assert link("bag").respond("members_note", text="Sample").status_code == 403
