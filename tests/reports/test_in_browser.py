from agentia.accounts import signin
from tests.helpers import PHONE, assert_accessible, call
from tests.reports.boutique import EVER


def test_the_owner_reads_her_shop_on_a_phone_and_her_agent_does_too(
    open_browser, live_server, shop
):
    order = shop.buy((shop.stocked("Coat", 600, cost=200), "M", 8))
    page = open_browser(**PHONE)
    token = signin.issue_token(shop.owner.user)
    page.context.add_cookies([{"name": signin.COOKIE, "value": token, "url": live_server.url}])
    daily = page.get_by_role("navigation", name="Daily work")

    def check():
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.goto("/admin/")
    assert daily.evaluate("nav => nav.scrollWidth <= nav.clientWidth")
    page.get_by_role("link", name="Orders to ship 1").click()
    page.get_by_role("link", name=order.number).click()
    page.get_by_role("link", name="Client’s page").click()
    page.get_by_label("New note").fill("Prefers navy")
    page.get_by_role("button", name="Add note").click()
    page.get_by_text("The note is saved.").wait_for()
    check()

    daily.get_by_role("link", name="Reports").click()
    assert page.get_by_role("img", name="Net sales by day").bounding_box()["height"] > 100
    check()
    sold = call(page, "get_sales_report", **EVER, groupBy="product")
    advice = call(page, "get_reorder_advice")
    assert (sold["rows"][0]["units"], advice["products"][0]["sizes"][0]["reorder"]) == (8, 6)
    page.get_by_role("button", name="More").click()
    page.get_by_role("link", name="View shop").click()
    page.wait_for_url(f"{live_server.url}/")
