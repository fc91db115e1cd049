"""What the shopper's order page says and offers."""

import re

import pytest

from catalog.models import Variant
from catalog.services import stock
from orders.models import ReturnRequest
from orders.services import access
from tests.helpers import Agent
from tests.orders.counter import blouse, buy, emails, left, refund, said, set_stock, work

pytestmark = pytest.mark.usefixtures("boutique")


def page_of(who, order):
    return who.client.get(order.get_absolute_url()).text


def offered(who, order):
    return dict(re.findall(r'<option value="(\d+)">([^<]+)', page_of(who, order)))


def test_a_guest_sees_where_her_confirmation_went(agent):
    order = buy(agent, email="mistyped@exmaple.com")
    assert "sent your confirmation to mistyped@exmaple.com" in page_of(agent, order)


def test_a_members_link_asks_to_sign_in_where_a_guest_once_bought(agent, member):
    buy(agent)
    link = access.link(buy(member))
    for path in (link, f"{link}pay/", f"{link}paid/", f"{link}back/"):
        assert agent.client.get(path).url == f"/account/login/?next={path}"
    for step in ("cancel", "change", "return"):
        assert 'type="password"' in agent.client.post(f"{link}{step}/").text
    assert Agent().sign_in("staff@example.com").client.get(link).status_code == 404


def test_only_what_is_in_stock_for_the_whole_line_is_offered(agent):
    set_stock(XS=0, S=1, XL=0)
    for size, count in (("XS", 2), ("M", 0)):
        options = {"option1": "Teal", "option2": size, "color": "Teal", "size": size}
        teal = Variant.objects.create(product=blouse("L").product, price=18500, **options)
        stock.count(teal.pk, stock=count)
    for _ in "12":
        agent.call("add_to_cart", productId=teal.product.slug, size="L")
    order = buy(agent, "")
    choices = offered(agent, order)
    assert list(choices.values()) == ["Teal / XS", "Red / M"]
    data = {"lineId": order.lines.get().pk, "variantId": next(iter(choices))}
    for _ in "12":
        told = said(agent.client.post(f"{order.get_absolute_url()}change/", data))
        assert told == "Your order is changed."
    assert (order.lines.get().label, left("L")) == ("Teal / XS", 5)


@pytest.mark.parametrize(("method", "mailed"), [("BANK_TRANSFER", 0), ("DEMO_CARD", 1)])
def test_the_owner_is_told_to_repack_only_a_paid_order(agent, method, mailed):
    order = buy(agent, paymentMethod=method)
    agent.confirm("change_order_item", lineId=str(order.lines.get().pk), size="L")
    assert sum("Pack" in mail.body for mail in emails("owner@example.com")) == mailed


def test_a_refunded_order_says_so_everywhere_and_invites_no_return(member, staff):
    order = buy(member, "MM")
    work(staff, order, "ship")
    refund(staff, order, **{f"line{order.lines.get().pk}": 1})
    page = page_of(member, order)
    assert "<h1>Shipped, partly refunded</h1>" in page and "ask for a return" in page
    refund(staff, order, whole="on")
    page = page_of(member, order)
    assert "<h1>Refunded</h1>" in page and "Shipped" not in page
    assert "ask for a return" not in page and "Return or exchange" not in page
    assert ">Refunded<" in member.client.get("/account/orders/").text
    assert member.call("get_order_history")["orders"][0]["status"] == "REFUNDED"
    assert member.call("get_order_details", orderId=order.number)["order"]["status"] == "REFUNDED"
    assert ">Refunded<" in staff.client.get("/admin/orders/order/").text
    assert ">Refunded<" in staff.client.get(f"/admin/orders/order/{order.pk}/change/").text


def test_a_return_that_is_sent_twice_is_opened_once(agent, staff):
    order = buy(agent, "MM")
    work(staff, order, "ship")
    hidden = dict(re.findall(r'name="(lineId|seen)" value="(\d+)"', page_of(agent, order)))
    for _ in "12":
        data = hidden | {"reason": "Tight", "quantity": 1}
        told = said(agent.client.post(f"{order.get_absolute_url()}return/", data))
        assert "We have your request" in told
    assert ReturnRequest.objects.count() == 1


def test_cancelling_twice_refunds_once_and_reads_as_success(agent):
    order = buy(agent)
    for _ in "12":
        response = agent.client.post(f"{order.get_absolute_url()}cancel/")
        assert said(response).endswith(f"Order {order} is cancelled.")
    assert order.refunds.count() == 1
