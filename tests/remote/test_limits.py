"""One platform brings many shoppers from one address, and a handle costs nothing."""

import pytest
from django.test import Client

from cart import guesses
from orders.models import Order
from orders.services import allowance
from tests.remote.client import ORDER, Remote

pytestmark = pytest.mark.usefixtures("untidy_shop", "one_window")


def is_limited(agent, tool="get_cart", **arguments):
    return agent.call(tool, **arguments).get("error") == "RATE_LIMITED"


def test_calls_count_by_bag_or_token_under_a_ceiling_that_new_handles_share(settings, link):
    busy, linked = Remote(), link()
    busy.add()
    settings.WEBMCP = settings.WEBMCP | {"RATE": 2, "CROWD": 3}
    assert [is_limited(busy) for _ in range(4)] == [False, False, True, True]
    assert [is_limited(Remote()) for _ in range(5)] == [False] * 4 + [True]
    assert not is_limited(Remote(address="198.51.100.7"))
    # Strangers at the platform's address have not used up what its linked shoppers get.
    assert [is_limited(linked) for _ in range(3)] == [False, False, True]


def test_coupon_guesses_count_by_bag_and_new_bags_do_not_dodge_the_ceiling(monkeypatch):
    monkeypatch.setattr(guesses.WRONG_CODES, "each", 1)
    monkeypatch.setattr(guesses.WRONG_CODES, "crowd", 2)
    outcomes = []
    for agent in (Remote(), Remote(), Remote()):
        agent.add()
        outcomes.append([is_limited(agent, "apply_coupon", code="GUESS") for _ in range(2)])
    assert outcomes == [[False, True], [False, True], [True, True]]


def test_unpaid_orders_count_in_the_network_of_whoever_confirms(monkeypatch):
    monkeypatch.setattr(allowance, "UNCONFIRMED", allowance.UNCONFIRMED._replace(orders=1))
    homes = ["198.51.100.1", "198.51.100.2", "198.51.100.2"]
    for number, home in enumerate(homes):
        Remote().buy(Client(REMOTE_ADDR=home), email=f"guest{number}@example.com")
    assert [order.reserved for order in Order.objects.order_by("pk")] == [True, True, False]


def test_one_handle_holds_only_so_many_unpaid_orders(guest, monkeypatch):
    monkeypatch.setattr(allowance, "SHOPPER", allowance.SHOPPER._replace(orders=1))
    guest.buy()
    guest.add()
    other = ORDER | {"email": "other@example.com"}
    assert guest.call("create_order", **other)["error"] == "TOO_MANY_UNPAID_ORDERS"
