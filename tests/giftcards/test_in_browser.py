from playwright.sync_api import expect

from orders.models import Order
from tests.helpers import PHONE, assert_accessible, call


def test_a_card_is_entered_and_removed_without_losing_what_she_typed(open_browser, maison):
    code, page = maison.issue(200), open_browser(**PHONE)
    page.goto("/gift-cards/")
    page.get_by_label("Gift card code").fill(code)
    page.get_by_role("button", name="See the balance").click()
    expect(page.get_by_text("€200.00")).to_be_visible()
    assert_accessible(page)
    call(page, "add_to_cart", productId=maison.piece(120), size="M")
    page.goto("/checkout/")
    page.locator("#checkout [name=street]").fill("1 Example Street")
    page.get_by_text("Use a gift card").click()
    page.get_by_label("Gift card code").fill(code)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing more is due.")).to_be_visible()
    assert_accessible(page)
    page.locator("#gift-cards").get_by_role("button", name="Remove").click()
    expect(page.get_by_label("Bank transfer")).to_be_visible()
    expect(page.locator("#checkout [name=street]")).to_have_value("1 Example Street")
    assert not Order.objects.exists()
