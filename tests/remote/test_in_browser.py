from playwright.sync_api import expect

from orders.models import Order
from tests.helpers import PHONE, assert_accessible
from tests.remote.client import ORDER, path_of


def test_she_opens_the_bag_then_confirms_an_order_on_her_phone(open_browser, guest):
    page = open_browser(webmcp=False, **PHONE)
    page.goto(path_of(guest.add()["checkoutUrl"]))
    assert_accessible(page)
    page.get_by_role("button", name="Checkout").click()
    expect(page.get_by_role("textbox", name="Full name").first).to_be_visible()

    page.goto(guest.ask("create_order", **ORDER))
    assert_accessible(page)
    page.get_by_role("button", name="Decline").click()
    expect(page.get_by_role("heading", name="You have declined")).to_be_visible()
    assert guest.call("create_order", **ORDER)["error"] == "CONFIRMATION_DECLINED"

    page.goto(guest.ask("create_order", **ORDER))
    page.get_by_role("button", name="Order and pay").click()
    expect(page.locator("main")).to_contain_text("Virement sous 7 jours")
    assert guest.call("create_order", **ORDER)["order"]["orderId"] == Order.objects.get().number
