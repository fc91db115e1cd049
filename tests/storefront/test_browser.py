import pytest
from playwright.sync_api import expect

from tests.helpers import BLOUSE, assert_accessible, call, start, tool_names

PHONE = {"viewport": {"width": 360, "height": 740}}


def test_a_person_fills_the_bag_from_the_drawer(page):
    page.goto("/")
    page.evaluate("window.sameDocument = true")
    page.get_by_role("searchbox").press_sequentially("garnet")
    page.locator("#suggestions").get_by_role("link", name="Garnet Silk Bow Blouse").click()
    page.get_by_role("radio", name="M", exact=True).check()
    assert call(page, "get_page_context")["chosen"]["size"] == "M"
    page.get_by_role("button", name="Add to bag").click()
    drawer = page.get_by_role("dialog", name="Your bag")
    drawer.get_by_role("button", name="One more").click()
    expect(page.locator("#bag-count")).to_have_text("2")
    assert_accessible(page)
    page.wait_for_function("() => webmcp.state.tools.includes('create_order')")
    drawer.get_by_role("button", name="Remove").click()
    drawer.get_by_role("button", name="Undo").click()
    drawer.get_by_role("link", name="View bag").click()
    page.get_by_label("Coupon code").fill("welcome10")
    page.keyboard.press("Enter")
    expect(page.get_by_role("main")).to_contain_text("−$37.00")
    assert page.evaluate("window.sameDocument")


def test_the_shop_works_without_javascript(open_page):
    page = open_page(java_script_enabled=False, **PHONE)
    page.goto("/")
    page.get_by_role("button", name="Menu").click()
    page.locator("#menu").get_by_role("link", name="Women").click()
    page.get_by_text("Price & more").click()
    page.get_by_label("From, USD").fill("185")
    page.get_by_role("button", name="Show pieces").click()
    assert "gender=Women" in page.url
    page.get_by_role("link", name="Garnet Silk Bow Blouse").click()
    page.get_by_role("radio", name="S", exact=True).check()
    page.get_by_role("button", name="Add to bag").click()
    expect(page.get_by_role("main")).to_contain_text("Red / S")


def test_the_bag_follows_an_agent_and_the_toast_can_undo(page):
    page.goto("/cart/")
    call(page, "add_to_cart", productId=BLOUSE, size="M")
    expect(page.get_by_role("main")).to_contain_text("Garnet Silk Bow Blouse")
    assert call(page, "navigate_to_page", page="products")["url"] == "/products/"
    assert "filter_listing" in tool_names(page)
    call(page, "remove_from_cart", productId=BLOUSE)
    expect(page.locator("#bag-count")).to_have_text("0")
    page.locator("#toast").get_by_role("button", name="Undo").click()
    expect(page.locator("#bag-count")).to_have_text("1")
    page.keyboard.press("Escape")
    start(page, "clear_cart")
    expect(page.get_by_role("button", name="Confirm")).to_be_visible()
    assert_accessible(page)


def test_back_returns_to_the_same_place_in_the_listing(page):
    page.goto("/products/")
    card = page.locator(".card-name a").nth(18)
    card.click()
    expect(page.get_by_role("button", name="Add to bag")).to_be_visible()
    page.go_back()
    expect(card).to_be_in_viewport()
    expect(page).to_have_title("The collection · Agentia")


def test_the_header_opens_the_sign_in_dialog(page):
    page.goto("/products/")
    page.get_by_role("link", name="Sign in", exact=True).click()
    page.locator("dialog [name=email]").fill("demo@example.com")
    page.locator("dialog [name=password]").fill("password123")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Account", exact=True)).to_be_visible()
    assert page.url.endswith("/products/")


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_pages_are_accessible_and_fit_the_screen(open_page, coat, screen):
    page = open_page(**screen)
    for url in (
        "/",
        "/products/?color=Red&gender=Women&size=bad",
        "/products/coat/",
        f"/compare/?ids={BLOUSE},coat",
        "/size-guide/?category=WomensTops&bust=36",
    ):
        page.goto(url)
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), url


def test_what_was_typed_at_checkout_outlasts_a_change_to_the_bag(page):
    page.goto("/")
    call(page, "add_to_cart", productId=BLOUSE, size="M")
    page.goto("/checkout/")
    page.get_by_label("Street").fill("1 Example Street")
    call(page, "add_to_cart", productId=BLOUSE, size="S")
    expect(page.get_by_role("main")).to_contain_text("Red / S")
    expect(page.get_by_label("Street")).to_have_value("1 Example Street")


def test_a_guest_of_a_members_only_shop_is_sent_to_sign_in(page, settings):
    settings.MEMBERS_ONLY = True
    page.goto("/")
    page.get_by_role("link", name="Bag 0").click()
    expect(page).to_have_url("/account/login/?next=/cart/")
