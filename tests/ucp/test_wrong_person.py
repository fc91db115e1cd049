"""Nobody reads or changes another's cart, checkout or order. A linked account adds only its own."""

import pytest

from agentia.accounts.services import personal_data
from agentia.agents.ucp.models import Session
from agentia.agents.ucp.protocol import CHECKOUT, IDENTITY, ORDER, SCOPES
from cart.models import Bag
from orders.models import Order
from orders.services import addresses
from tests.helpers import Agent
from tests.oauth.linking import Assistant, person
from tests.ucp.platform import OPERATIONS, Platform, lines, place, said

ON_CARTS = [name for name in OPERATIONS if name.endswith("_cart") and name != "create_cart"]
ON_CHECKOUTS = [n for n in OPERATIONS if n.endswith("_checkout") and n != "create_checkout"]
HOME = {"full_name": "Ada Sample", "street": "7 Private Mews", "city": "Milano", "country": "IT"}


def linked(who, *capabilities, transport="rest"):
    platform, scope = Platform(transport=transport), " ".join(SCOPES[c] for c in capabilities)
    tokens = Assistant().link(who, scope=scope, resource="http://testserver/ucp")
    platform.token = tokens["access_token"]
    return platform


@pytest.fixture
def ada(milan):
    ada = person()
    addresses.save_address(ada.user, **HOME, zip_code="20122")
    return ada


def outcomes(platform, cart_id, checkout_id, order_id):
    """Try every operation that names something. None may change anything."""
    before = list(Session.objects.values()), list(Bag.objects.values())
    calls = [(name, cart_id, {}) for name in ON_CARTS]
    calls += [(name, checkout_id, {}) for name in ON_CHECKOUTS]
    calls += [("create_checkout", "", {"cart_id": cart_id}), ("get_order", order_id, {})]
    found = set()
    for name, resource_id, more in calls:
        response = platform.send(name, resource_id, line_items=[], **more)
        assert "Wool" not in response.text
        found.add(
            response.status_code if response.status_code > 200 else "not_found" in response.text
        )
    assert before == (list(Session.objects.values()), list(Bag.objects.values()))
    return found


def begin(platform, coat, shopper):
    ordered = platform.checkout(coat)
    place(shopper, ordered["continue_url"])
    return (
        platform.call("create_cart", line_items=lines(coat))["id"],
        platform.checkout(coat)["id"],
        platform.call("get_checkout", ordered["id"])["order"]["id"],
    )


def test_an_id_works_only_whole_for_its_purpose_and_for_its_platform(either, coat):
    cart, checkout, order = ids = begin(either, coat, Agent())
    assert outcomes(Platform("other.example", transport=either.transport), *ids) == {True}
    assert outcomes(either, *(each[:-2] for each in ids)) == {True}
    assert outcomes(either, checkout, cart, checkout) == {True}
    link = either.call("get_checkout", checkout)["continue_url"].split("/")[-2]
    assert outcomes(either, link, link, link) == {True}
    assert Agent().client.get(f"/checkout/continue/{checkout}/").status_code == 404
    assert either.refused("get_order", order.partition(".")[0]) == (401, "identity_required")


def test_what_a_signed_request_began_needs_a_signed_request(milan, coat):
    platform = Platform(signs=True)
    ids = begin(platform, coat, Agent())
    order = Order.objects.get()
    assert order.agent == "platform.example"
    assert platform.call("get_order", order.number)["id"] == ids[2]
    assert outcomes(Platform("other.example", signs=True), *ids) == {True}
    platform.signs = False
    assert outcomes(platform, *ids) == {True}


def test_a_linked_account_has_its_address_and_keeps_its_own_bag(ada, coats):
    platform = linked(ada, CHECKOUT)
    ada.call("add_to_cart", productId="wool-coat", size="L")
    reply = platform.call("create_checkout", line_items=lines(coats["Black", "S"]))
    assert reply["status"] == "requires_escalation"
    assert not any(private in str(reply) for private in ("Private", "20122", "ada@"))
    assert [line["size"] for line in ada.call("get_cart")["cart"]["lines"]] == ["L"]

    url = reply["continue_url"]
    assert Agent().client.get(url).url.startswith("/account/login/")
    assert person("eve").client.get(url).status_code == 403
    ada.client.post(url, {"choice": "join"})
    order = Order.objects.get(number=place(ada, "/checkout/"))
    assert (order.user, order.street, order.lines.count()) == (ada.user, HOME["street"], 2)
    assert platform.call("get_checkout", reply["id"])["status"] == "completed"

    assert (
        personal_data.export(user=ada.user)["agent_checkouts"][0]["order__number"] == order.number
    )
    personal_data.erase(user=ada.user)
    assert not Session.objects.exists()


def test_a_guests_checkout_becomes_hers_at_its_first_linked_update(ada, coat):
    guest = Platform()
    begun = guest.call("create_checkout", line_items=lines(coat))
    hers = linked(ada, CHECKOUT).call("update_checkout", begun["id"], line_items=lines(coat))
    assert (begun["status"], hers["status"]) == ("incomplete", "requires_escalation")
    assert guest.refused("get_checkout", begun["id"]) == (401, "identity_required")


def test_an_accounts_sessions_need_its_own_token(ada, coat):
    cart, checkout, _ = begin(linked(ada, CHECKOUT), coat, ada)
    number = Order.objects.get().number
    eve = linked(person("eve"), CHECKOUT, ORDER)
    assert outcomes(eve, cart, checkout, number) == {True}
    assert outcomes(Platform(), cart, checkout, number) == {401}
    saved = {"methods": [{"selected_destination_id": f"saved_{ada.user.addresses.first().pk}"}]}
    theft = eve.checkout(coat, fulfillment=saved)
    assert theft["status"] == "incomplete" and "Milano" not in str(theft)


@pytest.mark.parametrize("transport", ["rest", "mcp"])
def test_an_accounts_orders_need_the_scope_to_read_them(ada, coat, transport):
    ada.call("add_to_cart", productId="wool-coat", variantId=str(coat.pk))
    number = place(ada, "/checkout/")
    reader = linked(ada, ORDER, transport=transport)
    order = reader.call("get_order", number)
    assert order["label"] == number and "Private" not in str(order)
    # That scope alone does not make a checkout hers.
    assert "missing $.buyer.email" in said(reader.call("create_checkout", line_items=lines(coat)))

    narrow = linked(ada, CHECKOUT, transport=transport).send("get_order", number)
    assert narrow.status_code == 403 and SCOPES[ORDER] in narrow["WWW-Authenticate"]
    reader.token = Assistant().link(ada)["access_token"]  # for /mcp
    elsewhere = reader.send("get_order", number)
    assert elsewhere.status_code == 401 and "invalid_token" in elsewhere["WWW-Authenticate"]
    reader.token, reader.client.cookies = "", ada.client.cookies
    assert reader.refused("get_order", number) == (401, "identity_required")


def test_a_token_works_for_the_first_profile_that_uses_it_until_she_links_again(ada, coat):
    assistant, asked = Assistant(), {"scope": SCOPES[CHECKOUT], "resource": "http://testserver/ucp"}
    first, other = Platform(), Platform("other.example", signs=True)
    first.token = other.token = assistant.link(ada, **asked)["access_token"]
    assert "Milano" in str(first.call("create_checkout", line_items=lines(coat)))
    refused = other.send("create_checkout", line_items=lines(coat))
    assert refused.status_code == 401 and "invalid_token" in refused["WWW-Authenticate"]
    assert first.checkout(coat)["status"] == "requires_escalation"

    other.token = assistant.link(ada, **asked)["access_token"]
    assert "Milano" in str(other.call("create_checkout", line_items=lines(coat)))
    assert first.refused("create_checkout", line_items=lines(coat)) == (401, "identity_required")


def test_a_members_only_shop_says_so_and_takes_no_guest(ada, coat, settings, client):
    settings.MEMBERS_ONLY = True
    capabilities = client.get("/.well-known/ucp").json()["ucp"]["capabilities"]
    gated = set(capabilities[IDENTITY][0]["config"]["scopes"])
    offered = client.get("/.well-known/oauth-authorization-server").json()["scopes_supported"]
    assert gated == set(SCOPES.values()) <= set(offered)
    for name in ("create_cart", "create_checkout"):
        assert Platform().refused(name, line_items=lines(coat)) == (401, "identity_required")
    assert linked(ada, CHECKOUT).checkout(coat)["status"] == "requires_escalation"
    landed = client.get(f"/buy/{coat.pk}:1", follow=True)
    assert landed.request["PATH_INFO"] == "/account/login/"
