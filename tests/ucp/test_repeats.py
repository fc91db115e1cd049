"""Idempotency keys, and calls that race."""

from functools import partial

from django.core.cache import cache

from agentia.agents.ucp.models import Session
from orders.models import Order
from tests.helpers import Agent, race
from tests.ucp.platform import Platform, fields_of, lines


def test_a_key_gives_its_first_reply_to_its_owner_alone(either, coat):
    create = partial(either.checkout, coat, key="one")
    first = create()
    cache.clear()  # as on another node
    assert create() == first and Session.objects.count() == 1
    conflict = either.refused("create_checkout", line_items=lines((coat, 2)), key="one")
    assert conflict == (409, "idempotency_conflict")
    assert Platform("other.example").checkout(coat, key="one")["id"] != first["id"]
    either.client.defaults["REMOTE_ADDR"] = "192.0.2.7"
    second = create()
    assert second["id"] != first["id"]  # a key so short could have been guessed

    cancelled = either.call("cancel_checkout", first["id"], key="two")
    assert either.call("cancel_checkout", first["id"], key="two") == cancelled
    assert either.refused("cancel_checkout", second["id"], key="two")[0] == 409


def test_races_make_one_checkout_and_one_order(transactional_db, coats):
    coat, key = coats["Black", "M"], "0b9c4f0e-5a55-4c0e-9d53-5f6f3f1f7a10"

    def at_once(name, *args, **payload):
        callers = [Platform(transport=way) for way in ("rest", "mcp") * 2]
        return race(*(partial(each.call, name, *args, **payload) for each in callers))

    carts = at_once("create_cart", line_items=lines(coat), key=key)
    assert carts == carts[:1] * 4 and Session.objects.count() == 1
    [checkout_id] = {each["id"] for each in at_once("create_checkout", cart_id=carts[0]["id"])}

    platform, shopper = Platform(), Agent()
    ready = platform.checkout(coat)
    form = fields_of(shopper.client.get(ready["continue_url"], follow=True))
    second_tab = Agent()
    second_tab.client.cookies.update(shopper.client.cookies)
    race(
        partial(shopper.client.post, "/checkout/", form),
        partial(second_tab.client.post, "/checkout/", form),
        partial(Platform().call, "update_checkout", ready["id"], line_items=lines((coat, 3))),
        partial(Platform().call, "complete_checkout", ready["id"]),
    )
    done = platform.call("get_checkout", ready["id"])
    assert done["order"]["label"] == Order.objects.get().number
    assert done["totals"] == ready["totals"]
    assert platform.call("get_checkout", checkout_id)["status"] == "incomplete"
