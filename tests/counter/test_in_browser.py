"""The counter and the stock screen on a phone, with a scanner that types a code and Enter."""

from playwright.sync_api import expect

from agentia.accounts import signin
from orders.models import Order
from tests.counter.till import BARCODE, BELT, COAT, left
from tests.helpers import PHONE, assert_accessible


def test_a_sale_and_a_delivery_are_scanned_and_tapped(open_browser, live_server, owner):
    page = open_browser(**PHONE)
    token = owner.client.cookies[signin.COOKIE].value
    page.context.add_cookies([{"name": signin.COOKIE, "value": token, "url": live_server.url}])

    def scan(*codes):
        page.keyboard.type("".join(f"{code}\n" for code in codes))

    page.goto("/admin/counter/")
    page.get_by_label("Scan, or type a name or SKU").fill("ceinture")
    page.get_by_role("button", name="Brown").tap()
    expect(page.locator("#due")).to_contain_text("€72.00")
    scan(BARCODE, BARCODE)  # with the focus on no field
    expect(page.locator("#due")).to_contain_text("€1,092.00")
    assert_accessible(page)
    page.get_by_label("Cash given").fill("92")
    expect(page.get_by_text("€1,000.00 is left for the card.")).to_be_in_viewport()
    page.get_by_role("button", name="Rest by card").tap()
    expect(page.get_by_role("heading", name="Sold")).to_be_visible()
    assert (Order.objects.get().total, left(COAT), left(BELT)) == (109200, 4, 0)

    page.get_by_role("link", name="Stock").tap()
    page.wait_for_url("**/admin/inventory/")
    scan(BARCODE, "99999999", BARCODE, BELT)
    expect(page.locator("#units")).to_have_text("3")
    expect(page.get_by_text("Nothing has the code “99999999”")).to_be_visible()
    page.get_by_label("Ceinture tressée, Black").fill("5")
    page.reload()
    expect(page.locator("#units")).to_have_text("8")
    assert_accessible(page)
    page.get_by_role("button", name="Book in").tap()
    expect(page.get_by_text("+8 in all")).to_be_visible()
    assert (left(COAT), left(BELT), left("CT-2")) == (6, 1, 17)
    page.wait_for_load_state()
    page.get_by_role("link", name="Receive").tap()
    page.wait_for_url("**/admin/inventory/")
    expect(page.locator(".stock-grid")).to_have_count(0)
