"""A remote guest's bag, and the link that opens it in her browser."""

from functools import partial

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from cart.models import Bag
from orders.models import Order
from tests.helpers import Agent, race
from tests.markets.milan import hidden
from tests.oauth.linking import person
from tests.remote.client import ORDER, Remote, answer, path_of
from tests.untidy import COUPON, MEMBER, PASSWORD, SCARF, TOP

A_TOP = {"size": "S", "color": "Black"}


def held(agent):
    return [
        (line["productId"], line["quantity"]) for line in agent.call("get_cart")["cart"]["lines"]
    ]


def filled_checkout(shopper):
    """Return the click that would place the order."""
    page = shopper.client.post("/checkout/summary/", ORDER).text
    details = {**ORDER, "country": "FR", "paymentMethod": "BANK_TRANSFER", **hidden(page)}
    return partial(shopper.client.post, "/checkout/", details)


def check_out(shopper):
    assert filled_checkout(shopper)().status_code == 302
    return Order.objects.latest("pk")


def test_a_bag_belongs_to_its_handle_alone(guest):
    cart = guest.add()
    assert held(guest) == [(SCARF, 1)] and held(Remote()) == []
    assert cart["cartId"] not in cart["checkoutUrl"]
    forged = ["mine", cart["cartId"][:-1] + "g", Bag.objects.get().visitor, 7, "\ud800"]
    for handle in [*forged, cart["checkoutUrl"].split("/")[-2]]:
        assert Remote().call("get_cart", cartId=handle)["fields"][0]["field"] == "cartId"
    impostor = Agent()
    impostor.client.cookies["visitor"] = cart["cartId"]
    assert held(impostor) == []
    assert "Pass the cartId" in Remote().call("create_order", **ORDER)["message"]


def test_the_link_shows_the_bag_and_its_order_keeps_the_agent(guest):
    link = path_of(guest.add()["checkoutUrl"])
    total = guest.call("apply_coupon", code=COUPON)["cart"]["total"]
    shopper = Agent()
    with CaptureQueriesContext(connection) as queries:
        page = shopper.client.get(link).text
    assert all(query["sql"].startswith("SELECT") for query in queries)
    assert total in page and "Add to my bag" not in page

    for _ in range(2):
        assert shopper.client.post(link, {"choice": "join"}).url == "/checkout/"
    assert shopper.call("get_cart")["cart"]["total"] == total
    shopper.call("add_to_cart", productId=TOP, **A_TOP)
    assert held(guest) == [(SCARF, 1)]
    order = check_out(shopper)
    assert (order.channel, order.agent) == ("mcp", "Sample Assistant")

    assert guest.call("get_cart")["lastOrder"]["orderId"] == order.number
    refused = guest.call("create_order", **ORDER)
    assert refused["error"] == "CART_EMPTY" and "add_to_cart" not in refused["message"]
    assert guest.call("get_order_details", orderId=order.number)["error"] == "ORDER_NOT_FOUND"
    assert "This bag is empty" in shopper.client.get(link).text
    shopper.call("add_to_cart", productId=SCARF)
    later = check_out(shopper)
    assert (later.channel, later.agent, later.source) == ("page", "", "")


def test_she_is_asked_before_it_joins_her_own_bag(guest):
    link = path_of(guest.add()["checkoutUrl"])
    for choice, lines in [("join", [(TOP, 1), (SCARF, 1)]), ("replace", [(SCARF, 1)])]:
        shopper = Agent()
        shopper.call("add_to_cart", productId=TOP, **A_TOP)
        page = shopper.client.get(link).text
        assert "Already in your bag" in page and "Add to my bag" in page
        assert held(shopper) == [(TOP, 1)]
        shopper.client.post(link, {"choice": choice})
        assert held(shopper) == lines


def test_a_later_copy_replaces_the_earlier_and_survives_signing_in(guest):
    link, shopper = path_of(guest.add(quantity=3)["checkoutUrl"]), Agent()
    shopper.client.post(link, {"choice": "browse"})
    guest.call("update_cart_quantity", productId=SCARF, quantity=1)
    assert "Already in your bag" not in shopper.client.get(link).text
    shopper.client.post(link, {"choice": "join"})
    shopper.client.post("/account/login/", {"email": MEMBER, "password": PASSWORD})
    assert held(shopper) == [(SCARF, 1)]
    order = check_out(shopper)
    assert (order.user.email, order.channel) == (MEMBER, "mcp")


def test_an_order_by_the_agent_leaves_no_copy_to_order_again(guest):
    shopper = Agent()
    shopper.call("add_to_cart", productId=TOP, **A_TOP)
    shopper.client.post(path_of(guest.add()["checkoutUrl"]), {"choice": "join"})
    guest.confirm(shopper.client, "create_order", **ORDER)
    assert held(shopper) == [(TOP, 1)]


def test_an_accounts_link_opens_for_that_account_alone(link, owner):
    agent = link()
    cart = agent.add()
    path = path_of(cart["checkoutUrl"])
    assert "cartId" not in cart
    assert Client().get(path).url.startswith("/account/login/")
    assert person().client.post(path, {"choice": "join"}).status_code == 403
    assert Client().get(path.replace("/u", "/u1")).status_code == 404
    assert owner.client.get(path).url == "/checkout/"
    order = check_out(owner)
    assert order.agent == "assistant.example"
    owner.call("add_to_cart", productId=SCARF)
    check_out(owner)  # her own, of which the agent is not told
    assert agent.call("get_cart")["lastOrder"]["orderId"] == order.number


def test_additions_at_once_are_all_kept(transactional_db, guest):
    handle = guest.add()["cartId"]
    race(*[lambda: Remote().add(cartId=handle)] * 4)
    assert held(guest) == [(SCARF, 5)]


def test_a_bag_and_its_copies_checked_out_at_once_make_one_order(transactional_db, guest):
    link, phone, laptop = path_of(guest.add()["checkoutUrl"]), Agent(), Agent()
    for shopper in (phone, laptop):
        shopper.client.post(link, {"choice": "join"})
    confirm = partial(answer, Client(), guest.ask("create_order", **ORDER))
    pages = race(confirm, filled_checkout(phone), filled_checkout(laptop))
    assert [page.status_code for page in pages] == [302] * 3
    assert Order.objects.count() == 1
    assert held(guest) == held(phone) == held(laptop) == []
    told = guest.call("create_order", **ORDER)
    assert told.get("order", told.get("lastOrder"))["orderId"] == Order.objects.get().number
