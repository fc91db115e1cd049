"""How /mcp asks for an account, and how far a token reaches."""

from agentia.fittings import sample
from tests.helpers import Agent
from tests.oauth.linking import Assistant, person
from tests.remote.client import ORDER, Remote
from tests.robustness import audiences
from tests.untidy import MEMBER, PASSWORD, SCARF
from webmcp.models import ToolCall
from webmcp.registry import tools

METADATA = 'resource_metadata="http://testserver/.well-known/oauth-protected-resource/mcp"'


def test_claude_is_asked_by_401_and_chatgpt_in_the_result(guest):
    response = guest.respond("get_order_history")
    assert response.status_code == 401 and METADATA in response["WWW-Authenticate"]
    assert "login" not in response.json()["result"]["structuredContent"]["message"]

    by_meta = Remote()
    by_meta.meta["openai/locale"] = "en-US"
    for chatgpt in (Remote(name="openai-mcp"), by_meta):
        response = chatgpt.respond("get_order_history")
        result = response.json()["result"]
        [challenge] = result["_meta"]["mcp/www_authenticate"]
        assert response.status_code == 200 and result["isError"]
        assert METADATA in challenge and "error_description=" in challenge


def kinds(tool):
    return [scheme["type"] for scheme in tool["securitySchemes"]]


def test_each_tool_says_whether_it_needs_an_account_and_keeps_to_it(guest, settings):
    for members_only in (False, True):
        settings.MEMBERS_ONLY = members_only
        closed = {"members", "shoppers"} if members_only else {"members"}
        for name, tool in guest.tools().items():
            if audiences.of_tool(tools[name]) in closed:
                assert kinds(tool) == ["oauth2"] and Remote().respond(name).status_code == 401, name
            else:
                assert "noauth" in kinds(tool), name
    assert guest.call("search_products", query="foulard")["total"] == 1


def test_a_members_only_shop_sells_to_a_linked_account(link, owner, settings):
    settings.MEMBERS_ONLY = True
    assert link().buy(owner.client)["orderId"] == owner.user.orders.get().number


def test_a_token_reaches_no_further_than_its_scopes(link):
    agent = link("orders:read")
    assert agent.call("get_order_history")["total"] == 0
    assert agent.call("search_products", query="foulard")["success"]
    others = [name for name in agent.tools() if tools[name].scope not in ("", "orders:read")]
    for name in others:
        response = agent.respond(name)
        wanted = " ".join(sorted(["orders:read", tools[name].scope]))
        assert response.status_code == 403, name
        assert f'scope="{wanted}"' in response["WWW-Authenticate"]
        assert 'error="insufficient_scope"' in response["WWW-Authenticate"]
    [(name, grant)] = set(ToolCall.objects.values_list("agent", "grant"))
    assert name == "assistant.example" and grant


def test_a_wrong_token_is_refused_and_never_taken_for_a_guest(untidy_shop):
    response = Remote("made-up").respond("add_to_cart", productId=SCARF)
    assert response.status_code == 401 and "invalid_token" in response["WWW-Authenticate"]


def test_linking_midway_keeps_her_bag_and_her_order(guest, link, owner):
    number = guest.buy()["orderId"]
    guest.add(quantity=2)
    linked = link()
    linked.cart_id = guest.cart_id
    for _ in range(2):
        assert linked.call("get_cart")["cart"]["lines"][0]["quantity"] == 2
    assert owner.call("get_cart")["cart"]["lines"][0]["quantity"] == 2
    assert linked.call("get_order_details", orderId=number)["success"]


def test_her_fittings_follow_her_when_she_links_or_signs_in(guest, link, owner):
    def book(agent, offset):
        slot = agent.call("get_fitting_slots", offset=offset)["slots"][0]
        booked = agent.call("book_fitting", **slot, name="Sample Shopper", email=ORDER["email"])
        return booked["fitting"]["fittingId"]

    def held(agent):
        return [f["fittingId"] for f in agent.call("get_fitting_slots").get("yourFittings", [])]

    sample.load()
    first, shopper = book(guest, 10), Agent()
    link("bag").call("get_cart", cartId=guest.cart_id)
    assert (held(guest), held(owner)) == ([first], [])
    linked = link()
    linked.call("get_cart", cartId=guest.cart_id)
    assert (held(guest), held(linked)) == ([], [first])

    second = book(shopper, 15)
    shopper.client.post("/account/login/", {"email": MEMBER, "password": PASSWORD})
    assert held(shopper) == [first, second]
    assert linked.confirm(owner.client, "cancel_fitting", fittingId=first)["success"]


def test_nobody_reaches_another_shoppers_order(guest, link, owner):
    member = link()
    other = Remote(Assistant().link(person())["access_token"])
    stranger = Remote()
    stranger.add()
    for buyer, browser in ((guest, None), (member, owner.client)):
        number = buyer.buy(browser)["orderId"]
        line = buyer.call("get_order_details", orderId=number)["order"]["lines"][0]["lineId"]
        forged = {"orderUrl": f"http://testserver/account/orders/{number}/?key=guess"}
        for name, arguments in {
            "get_order_details": {"orderId": number},
            "cancel_order": {"orderId": number},
            "withdraw_from_order": {"orderId": number},
            "change_order_item": {"lineId": line, "size": "M"},
            "request_return": {"lineId": line, "reason": "Too small"},
        }.items():
            for wrong, more in ((stranger, {}), (other, {}), (stranger, forged)):
                assert wrong.call(name, **arguments, **more)["error"] == "ORDER_NOT_FOUND", name
    assert other.call("create_order", **ORDER)["error"] == "CART_EMPTY"
