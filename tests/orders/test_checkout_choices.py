"""Which address an order gets, and what the checkout remembers."""

import pytest
from playwright.sync_api import expect

from cart.models import ShippingZone
from orders.models import Address, Order
from tests.helpers import ADDRESS, BLOUSE, Agent, assert_accessible
from tests.shop.test_checkout import checkout_form

pytestmark = pytest.mark.usefixtures("boutique")

BLANK = dict.fromkeys(ADDRESS, "")
COLLECT = {"paymentMethod": "ON_COLLECTION"}


def with_bag(agent):
    agent.call("add_to_cart", productId=BLOUSE, size="M")
    return agent


def placed():
    return Order.objects.filter(is_sample=False)


def test_another_address_left_blank_orders_nothing(member):
    form = checkout_form(with_bag(member)) | BLANK | {"addressId": "", "fullName": "Sample"}
    html = " ".join(member.client.post("/checkout/", form).text.split())
    assert "This field is required" in html and 'name="addressId" value="" checked' in html
    assert not placed()


@pytest.mark.parametrize("part", [{"country": "France"}, {"state": "CA"}, {"city": "Albany"}])
def test_part_of_another_address_does_not_fall_back_to_the_default(member, part):
    result = with_bag(member).call("create_order", **part, confirmDemoOrder=True)
    assert "street" in [fault["field"] for fault in result["fields"]]


def test_a_saved_address_takes_another_recipient_for_one_order(member):
    given = {"fullName": "Sample Friend", "country": "USA", "confirmDemoOrder": True}
    with_bag(member).confirm("create_order", **given)
    home, order = Address.objects.get(user=member.user), placed().get()
    assert (order.full_name, order.street) == ("Sample Friend", home.street)
    assert home.full_name != "Sample Friend"


def test_collection_needs_only_a_name_by_tool(agent, staff):
    ShippingZone.objects.all().delete()
    given = {**COLLECT, "email": "guest@example.com", "confirmDemoOrder": True}
    assert [f["field"] for f in with_bag(agent).call("create_order", **given)["fields"]] == [
        "fullName"
    ]
    assert agent.confirm("create_order", **given, fullName="Sample")["order"]["total"] == "199.80"
    assert with_bag(staff).confirm("create_order", **given)["success"]
    assert [o.address_lines for o in placed()] == [[staff.user.name], ["Sample"]]


def test_collection_keeps_nothing_of_a_hidden_address(member):
    hidden = {"zipCode": "1", "addressId": "", "saveAddress": "on"}
    member.client.post("/checkout/", checkout_form(with_bag(member)) | COLLECT | hidden)
    assert placed().values_list("full_name", "street", "shipping").get() == (
        "Sample Shopper",
        "",
        0,
    )
    assert Address.objects.filter(user=member.user).count() == 1


def test_what_was_typed_is_kept_until_the_order_is_placed(agent):
    form = checkout_form(with_bag(agent))
    agent.client.post("/checkout/summary/", form)
    assert ADDRESS["street"] in agent.client.get("/checkout/").text
    assert ADDRESS["street"] not in with_bag(Agent()).client.get("/checkout/").text
    agent.client.post("/checkout/", form)
    assert ADDRESS["street"] not in with_bag(agent).client.get("/checkout/").text


def test_what_was_typed_is_gone_after_signing_out(member):
    member.client.post("/checkout/summary/", checkout_form(with_bag(member)))
    member.client.post("/account/logout/")
    assert ADDRESS["street"] not in with_bag(member).client.get("/checkout/").text


def test_a_members_form_sent_after_her_sign_in_has_ended_asks_her_to_sign_in(member):
    assert 'name="member"' in with_bag(member).client.get("/checkout/").text
    form, stranger = checkout_form(member) | {"member": "yes"}, Agent().client
    assert stranger.post("/checkout/summary/", form).status_code == 204
    assert 'type="password"' in stranger.post("/checkout/", form, follow=True).text


def open_checkout(page):
    page.goto(f"/products/{BLOUSE}/?size=M")
    page.get_by_role("button", name="Add to bag").click()
    page.get_by_role("link", name="Checkout").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Checkout")


def test_an_address_typed_by_a_guest_outlasts_her_signing_in(page):
    open_checkout(page)
    page.get_by_label("Country").select_option("IE")
    expect(page.locator('#regions option[value="Co. Cork"]')).to_have_count(1)
    typed = {"Full name": "Sample Guest", "Street": "9 Sample Quay", "City": "Kinsale"}
    for label, text in typed.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_label("State or region").fill("Cork")
    with page.expect_response(
        lambda reply: "summary" in reply.url and "Cork" in reply.request.post_data
    ):
        page.locator("main").get_by_role("link", name="Sign in").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("E-mail").fill("demo@example.com")
    dialog.get_by_label("Password").fill("password123")
    dialog.get_by_role("button", name="Sign in", exact=True).click()
    expect(page.get_by_label("Another address")).to_be_checked()
    page.get_by_role("button", name="Order and pay").click()  # as EU law names it
    expect(page.get_by_role("heading", level=1)).to_contain_text("Thank you")
    lines = ["Sample Guest", "9 Sample Quay", "Kinsale", "Co. Cork", "Ireland"]
    assert placed().get(user__email="demo@example.com").address_lines == lines


def test_choosing_collection_puts_the_address_fields_away(page):
    open_checkout(page)
    page.get_by_label("Pay on collection").check()
    expect(page.get_by_label("Street")).to_be_hidden()
    page.get_by_label("E-mail", exact=True).fill("guest@example.com")
    page.get_by_label("Full name").fill("Sample Guest")
    assert_accessible(page)
    page.get_by_role("button", name="Place order").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Thank you")
    assert placed().get().collected
