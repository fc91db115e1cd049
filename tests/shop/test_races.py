"""Concurrent requests, each on its own connection."""

from collections import Counter
from functools import partial

import pytest
from django.core.management import call_command

from cart.models import Coupon
from orders.models import Order
from tests.helpers import BLOUSE, GUEST_ORDER, Agent, race
from tests.shop.test_checkout import checkout_form

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _books_balance(demo):
    yield
    call_command("reconcile")


def ready(*sizes, coupon=""):
    """A guest with a dialog open, and the click that would answer it."""
    agent = Agent()
    agent.call("add_items_to_cart", items=[{"productId": BLOUSE, "size": s} for s in sizes or "M"])
    if coupon:
        agent.call("apply_coupon", code=coupon)
    return agent, agent.reply("create_order", **GUEST_ORDER)["confirm"]["url"]


def twin(agent):
    other = Agent()
    other.client.cookies.update(agent.client.cookies)
    return other


def placed():
    return Order.objects.filter(is_sample=False)


def test_thirty_shoppers_confirm_for_three_units(variant):
    variant(BLOUSE, "M", left=3)
    shoppers = [ready() for _ in range(30)]
    results = race(*(partial(agent.click, url) for agent, url in shoppers))
    assert Counter(r.get("error") for r in results) == {None: 3, "INSUFFICIENT_STOCK": 27}
    assert (placed().count(), variant(BLOUSE, "M").stock) == (3, 0)
    for (agent, _), result in zip(shoppers, results, strict=True):
        assert len(agent.call("get_cart")["cart"]["lines"]) == (0 if result["success"] else 1)


def test_bags_filled_in_opposite_orders_do_not_deadlock(variant):
    variant(BLOUSE, "S", left=20), variant(BLOUSE, "M", left=20)
    shoppers = [ready(*sizes) for sizes in ["SM", "MS"] * 4]
    assert all(r["success"] for r in race(*(partial(a.click, url) for a, url in shoppers)))


def test_repeated_clicks_all_get_the_one_order():
    agent, url = ready()
    results = race(*(partial(twin(agent).click, url) for _ in range(6)))
    assert {result["order"]["orderId"] for result in results} == {placed().get().number}


def test_a_checkout_form_sent_from_several_tabs_makes_one_order():
    agent, _ = ready()
    form = checkout_form(agent)
    responses = race(*(partial(twin(agent).client.post, "/checkout/", form) for _ in range(5)))
    assert all(placed().get().number in response.url for response in responses)


def test_a_coupons_last_use_goes_to_one_and_the_other_is_not_charged():
    Coupon.objects.filter(code="SAVE20").update(max_uses=1)
    shoppers = [ready(coupon="SAVE20") for _ in range(4)]
    results = race(*(partial(agent.click, url) for agent, url in shoppers))
    assert placed().get().discount == 3700
    assert {r.get("error") for r in results} <= {None, "COUPON_EXPIRED", "CONFIRMATION_STALE"}


def test_cancelling_twice_at_once_gives_back_once(variant):
    before = variant(BLOUSE, "M").stock
    agent, url = ready(coupon="SAVE20")
    number = agent.click(url)["order"]["orderId"]
    race(*(partial(twin(agent).client.post, f"/account/orders/{number}/cancel/") for _ in range(4)))
    assert placed().get().status == "CANCELLED"
    assert (variant(BLOUSE, "M").stock, Coupon.objects.get(code="SAVE20").uses) == (before, 0)


def test_parallel_adds_to_one_new_bag_are_all_kept():
    agent = Agent()
    agent.client.get("/")
    sizes = ["XS", "S", "M", "L", "XL"]
    race(*(partial(twin(agent).call, "add_to_cart", productId=BLOUSE, size=s) for s in sizes))
    assert {line["size"] for line in agent.call("get_cart")["cart"]["lines"]} == set(sizes)
