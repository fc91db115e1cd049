"""Whole journeys in Chromium, through its own WebMCP API, on the demo and on the untidy shop."""

import re

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from cart.models import TaxRate
from catalog.models import Variant
from orders.models import Order
from tests.helpers import PHONE, assert_accessible, call, delay_network, outcome, start, tool_names
from tests.shop.shops import DEMO, UNTIDY


@pytest.fixture(params=[DEMO, UNTIDY], ids=["demo", "untidy"])
def shop(request, transactional_db):
    request.getfixturevalue(request.param.fixture)
    return request.param


@pytest.fixture
def page(open_browser, shop):
    return open_browser()


def minor_units(amount):
    return int(re.sub(r"\D", "", amount))


def type_in(page, fields):
    contact = {"E-mail": "guest@example.com", "Full name": "Sample Shopper"}
    for label, text in (contact | fields).items():
        page.get_by_label(label, exact=True).fill(text)


def sign_in(page, shop):
    dialog = page.get_by_role("dialog")
    dialog.locator("[name=email]").fill(shop.member)
    dialog.locator("[name=password]").fill("password123")
    dialog.locator("[name=password]").press("Enter")


def press(page, button):
    page.get_by_role("dialog").get_by_role("button", name=button).click()


def test_an_agent_finds_the_right_size_and_fills_the_bag(page, shop):
    page.goto("/")
    found = call(page, "filter_apparel", **shop.filters)
    color = shop.filters["color"]
    assert f"color={color}" in page.url
    piece = found["products"][0]["productId"]
    advice = call(page, "get_apparel_size_guide", productId=piece, bust=36, waist=28)
    assert (advice["success"], advice.get("recommendedSize")) == (True, shop.size_for_bust_36)
    wanted = {"productId": piece, "size": "M", "color": color}
    price = call(page, "check_product_stock", **wanted)["variants"][0]["price"]
    assert call(page, "add_to_cart", **wanted)["success"]
    expect(page.locator("#bag-count")).to_have_text("1")
    assert call(page, "get_cart")["cart"]["subtotal"] == price


def test_an_agent_compares_pieces_on_the_page_and_picks_one(page, shop):
    page.goto("/")
    found = call(page, "filter_apparel", **shop.compared)["products"][:3]
    ids = [piece["productId"] for piece in found]
    rows = call(page, "compare_products", productIds=ids)["attributes"]
    assert {row["name"] for row in rows} >= {"Price", "Fabric", "Fit", "Origin", "Rating"}
    assert call(page, "view_comparison_page", productIds=ids)["view"] == "parallel"
    for piece in found:
        expect(page.locator("main")).to_contain_text(piece["name"])
    size = shop.compared["size"]
    variants = call(page, "check_product_stock", productId=ids[0], size=size)["variants"]
    bag = call(page, "add_to_cart", productId=ids[0], variantId=variants[-1]["variantId"])["cart"]
    assert bag["lines"][0]["size"] == size


def test_a_guest_is_asked_to_sign_in_and_the_call_then_succeeds(page, shop):
    page.goto("/")
    assert call(page, "navigate_to_page", page="orders")["error"] == "AUTHENTICATION_REQUIRED"
    assert "get_order_history" not in tool_names(page)
    start(page, "login")
    sign_in(page, shop)
    assert outcome(page)["signedIn"] is True
    assert "get_order_history" in tool_names(page)
    assert call(page, "navigate_to_page", page="orders")["url"] == "/account/orders/"
    expect(page.get_by_role("heading", level=1)).to_have_text("Your orders")
    assert_accessible(page)


def test_three_calls_and_a_click_buy_a_piece(page, shop):
    wanted = shop.piece
    variant = Variant.objects.filter(
        product__slug=wanted["productId"], size="M", color=wanted["color"]
    )
    before = variant.get()
    page.goto("/")
    piece = call(page, "search_products", query=shop.words)["products"][0]
    assert "create_order" not in tool_names(page)
    bag = call(page, "add_to_cart", **wanted | {"productId": piece["productId"]})["cart"]
    start(page, "create_order", **shop.order)
    expect(page.get_by_role("dialog")).to_contain_text(shop.shown_total)
    assert_accessible(page)
    assert not Order.objects.filter(is_sample=False).exists()
    press(page, shop.consent_button)
    order = outcome(page)["order"]
    assert order["total"] == bag["total"] == shop.total
    assert (variant.get().stock, variant.get().sold) == (
        before.stock - before.tracked,
        before.sold + 1,
    )
    expect(page.locator("main")).to_contain_text(order["orderId"])
    expect(page.locator("#bag-count")).to_have_text("0")
    assert {"cancel_order", "get_order_details"} <= set(tool_names(page))
    assert "create_order" not in tool_names(page)
    assert_accessible(page)
    call_command("reconcile")


def test_a_declined_call_does_nothing_and_can_be_asked_again(page, shop):
    page.goto("/")
    call(page, "add_to_cart", **shop.piece)
    start(page, "clear_cart")
    press(page, "Decline")
    assert outcome(page)["error"] == "CONFIRMATION_DECLINED"
    assert call(page, "get_cart")["cart"]["lines"]
    start(page, "clear_cart")
    press(page, "Confirm")
    assert outcome(page)["cart"]["lines"] == []


def test_a_late_click_is_reported_and_orders_once(page, shop):
    page.clock.install()
    page.goto("/")
    call(page, "add_to_cart", **shop.piece)
    start(page, "create_order", **shop.order)
    expect(page.get_by_role("dialog")).to_be_visible()
    page.clock.fast_forward(21_000)
    assert outcome(page)["error"] == "CONFIRMATION_REQUIRED"
    press(page, shop.consent_button)
    expect(page.get_by_role("heading", level=1)).to_contain_text("Thank you")
    number = Order.objects.get(is_sample=False).number
    assert number in str(call(page, "get_page_context"))
    again = page.evaluate("order => webmcp.call('create_order', order)", shop.order)
    assert again["order"]["orderId"] == number


def test_tools_follow_back_forward_and_another_tabs_sign_out(page, shop):
    page.goto("/")
    start(page, "login")
    sign_in(page, shop)
    outcome(page)
    call(page, "add_to_cart", **shop.piece)
    call(page, "navigate_to_page", page="products")
    call(page, "navigate_to_page", page="cart")
    page.go_back()
    expect(page.locator("form[toolname=filter_listing]")).to_be_attached()
    page.go_forward()
    expect(page.get_by_role("heading", level=1)).to_have_text("Your bag")
    names = tool_names(page)
    assert len(names) == len(set(names)) and "filter_listing" not in names

    other = page.context.new_page()
    other.goto("/account/")
    other.get_by_role("button", name="Sign out").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Your bag is empty")
    call(page, "get_cart")
    assert not {"logout", "create_order", "get_order_history"} & set(tool_names(page))


def test_a_guest_buys_by_hand_without_javascript(open_browser, shop):
    page = open_browser(webmcp=False, java_script_enabled=False)
    page.goto("/products/{productId}/?size={size}&color={color}".format(**shop.piece))
    page.get_by_role("button", name="Add to bag").click()
    page.get_by_role("link", name="Checkout").click()
    type_in(page, shop.typed | {"Postcode": "1000"})
    page.get_by_role("button", name=shop.order_button).click()
    expect(page.locator("main")).to_contain_text("Give a postcode of that country")
    page.get_by_label("Postcode").fill(shop.typed["Postcode"])
    page.get_by_role("button", name=shop.order_button).click()
    expect(page.locator("main")).to_contain_text(shop.address_line)
    assert Order.objects.get(is_sample=False).total == minor_units(shop.total)


def test_checkout_follows_the_destination_and_passes_axe(page, shop):
    country, city, postcode, total = shop.abroad
    TaxRate.objects.create(country=country, percent=19)
    page.goto("/")
    call(page, "add_to_cart", **shop.piece)
    call(page, "navigate_to_page", page="checkout")
    assert_accessible(page)
    page.get_by_label("Country").select_option(country)
    expect(page.locator(".checkout-summary")).to_contain_text(total)
    type_in(page, {"Street": "1 Beispielstraße", "City": city, "Postcode": postcode})
    page.get_by_role("button", name="Order and pay").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Thank you")
    assert Order.objects.get(is_sample=False).total == minor_units(total)


def test_a_shopper_on_a_phone_buys_a_second_colour_by_taps_alone(open_browser, untidy_shop):
    page = open_browser(webmcp=False, **PHONE)
    page.goto("/")
    delay_network(page)
    page.get_by_role("button", name="Menu").tap()
    page.locator("#menu").get_by_role("link", name="Women").tap()
    expect(page.get_by_role("heading", level=1)).to_have_text("Women")
    page.get_by_role("link", name="Marinière").tap()
    page.get_by_role("link", name="White").tap()
    page.get_by_role("radio", name="M", exact=True).tap()
    page.get_by_role("button", name="Add to bag").tap()
    page.get_by_role("link", name="Checkout").tap()
    type_in(page, UNTIDY.typed)
    page.get_by_role("button", name=UNTIDY.order_button).tap()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Thank you")
    order = Order.objects.get()
    assert (order.lines.get().label, order.total) == ("White / M", 7380)
