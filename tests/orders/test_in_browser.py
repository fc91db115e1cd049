from agentia.accounts import signin
from orders.models import Order
from tests.helpers import BLOUSE, assert_accessible, call, outcome, start
from tests.orders.counter import details, left, state


def confirm(page, tool, **arguments):
    start(page, tool, **arguments)
    page.get_by_role("button", name="Confirm").click()
    return outcome(page)


def test_an_order_from_checkout_through_stripe_to_an_exchange(stripe, page, staff, live_server):
    page.goto("/")
    call(page, "add_to_cart", productId=BLOUSE, size="M", quantity=2)
    page.goto("/checkout/")
    for name, value in details().items():
        page.locator(f"#checkout [name={name}]").fill(value)
    page.get_by_role("button", name="Place order").click()
    page.wait_for_url(f"{stripe.url}/pay/cs_0")
    order = Order.objects.get(is_sample=False)
    page.goto(order.get_absolute_url())
    line = str(order.lines.get().pk)
    assert confirm(page, "change_order_item", lineId=line, size="S")["success"]
    page.get_by_text("/ S · Quantity 2").wait_for()
    page.get_by_text("Change size").click()
    assert_accessible(page)
    stripe.pay()
    page.goto(f"{order.get_absolute_url()}paid/")

    token = staff.client.cookies[signin.COOKIE].value
    page.context.add_cookies([{"name": signin.COOKIE, "value": token, "url": live_server.url}])
    desk = f"/admin/orders/order/{order.pk}/change/"
    page.goto(desk)
    page.get_by_label("Tracking number").fill("T123")
    page.get_by_role("button", name="Mark shipped").click()
    page.get_by_text("Marked shipped.").wait_for()
    page.goto(order.get_absolute_url())
    wanted = {"lineId": line, "reason": "Tight", "exchangeSize": "L", "quantity": 1}
    assert confirm(page, "request_return", **wanted)["return"]["status"] == "REQUESTED"
    page.goto(desk)
    page.get_by_role("button", name="Receive").click()
    page.get_by_role("button", name="Replace").wait_for()
    page.locator("summary", has_text="Refund").click()
    assert_accessible(page)
    page.get_by_role("button", name="Replace").click()
    page.get_by_text("Replaced 1 ×").wait_for()
    page.get_by_role("link", name="Packing slip").click()
    page.get_by_text("Thank you.").wait_for()
    assert_accessible(page)
    assert (state(order), left("S"), left("L")) == ("SHIPPED", 4, 4)


def test_an_agent_gets_its_result_before_the_page_goes_on_to_pay(stripe, page):
    page.goto("/")
    call(page, "add_to_cart", productId=BLOUSE, size="M")
    results = []
    page.expose_function("report", results.append)
    start(page, "create_order", **details())
    page.evaluate("() => void window.pending.then(report)")
    page.get_by_role("button", name="Confirm").click()
    page.wait_for_url(f"{stripe.url}/pay/cs_0")
    assert '"status":"PENDING"' in results[0]
