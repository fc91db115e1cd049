from playwright.sync_api import expect

from orders.models import Order
from tests.helpers import PHONE, assert_accessible, call
from tests.law.boutique import EMAIL


def test_a_german_orders_and_pays_on_a_phone_then_withdraws_from_one_piece(open_browser, new_york):
    page = open_browser(**PHONE)
    page.goto(f"/products/{new_york.piece(100)}/")
    call(page, "add_to_cart", productId="piece-0", size="M", quantity=2)
    page.goto("/checkout/")
    expect(page.get_by_role("button", name="Place order")).to_be_visible()
    page.locator("#checkout [name=country]").select_option("DE")
    typed = {"email": EMAIL, "fullName": "Sample Shopper", "street": "Weg 1", "city": "Berlin"}
    for name, value in (typed | {"zipCode": "10115"}).items():
        page.locator(f"#checkout [name={name}]").fill(value)
    expect(
        page.locator("#checkout").get_by_role("link", name="Right of withdrawal")
    ).to_be_visible()
    page.get_by_role("button", name="Order and pay").click()
    expect(page.get_by_role("link", name="The terms of this order")).to_be_visible()

    page.context.clear_cookies()
    page.goto("/")
    page.get_by_role("link", name="Withdraw from contract here").click()
    form = page.locator("main")
    form.get_by_label("Order number").fill(Order.objects.get().number)
    form.get_by_label("Name").fill("Sample Shopper")
    form.get_by_label("E-mail").fill(EMAIL)
    page.get_by_role("button", name="Continue").click()
    form.get_by_label("piece-0").select_option("1")
    expect(page.locator("#refund")).to_contain_text("1 × piece-0, M")
    assert_accessible(page)
    page.get_by_role("button", name="Confirm withdrawal").click()
    expect(page.get_by_role("heading", name="We have your withdrawal")).to_be_visible()
    assert Order.objects.get().withdrawals.get().lines.get().quantity == 1
