"""What /mcp says on the wire, in each version."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from django.test import Client
from jsonschema import Draft202012Validator
from mcp import Client as OfficialClient
from mcp import types

from orders.models import Order
from shop.models import WaysIn
from tests.remote.client import META, MODERN, ORDER, Remote, answer, path_of
from tests.untidy import NAME, SCARF
from webmcp.models import ToolCall

OPENS_LINKS = {"elicitation": {"url": {}}}


def post(body, **headers):
    text = body if isinstance(body, str | bytes) else json.dumps({"jsonrpc": "2.0", **body})
    return Client().post("/mcp", text, "application/json", headers=headers)


def shake_hands(version, capabilities=None):
    """Return what the handshake gave, and a function that calls a tool as that client."""
    info = {"name": "Older Assistant", "version": "1"}
    params = {"protocolVersion": version, "clientInfo": info, "capabilities": capabilities or {}}
    response = post({"id": 0, "method": "initialize", "params": params})
    result = response.json()["result"]
    headers = {"Mcp-Session-Id": response["Mcp-Session-Id"]}
    headers["MCP-Protocol-Version"] = result["protocolVersion"]
    assert post({"method": "notifications/initialized"}, **headers).status_code == 202

    def call(name, **arguments):
        params = {"name": name, "arguments": arguments}
        return post({"id": "a", "method": "tools/call", "params": params}, **headers).json()

    return result, call


def test_discovery_names_the_versions_and_the_shop(guest):
    found = guest.send("server/discover").json()["result"]
    assert found["supportedVersions"] == [MODERN, "2025-11-25", "2025-06-18"]
    assert NAME in found["instructions"] and "EUR" in found["instructions"]
    assert found["_meta"][f"{META}serverInfo"]["title"] == NAME


def test_the_list_has_valid_schemas_and_true_annotations(guest):
    tools = guest.tools()
    assert {"book_fitting", "cancel_order", "withdraw_from_order", "write_review"} <= set(tools)
    assert not {"login", "logout", "navigate_to_page", "get_store_summary"} & set(tools)
    for name, tool in tools.items():
        for schema in (tool["inputSchema"], tool["outputSchema"]):
            Draft202012Validator.check_schema(schema)
        assert len(tool["description"]) <= 500
        reads = name.startswith(("get_", "search_", "filter_", "sort_", "check_", "compare_"))
        assert tool["annotations"]["readOnlyHint"] is reads, name
    hints = {name: tool["annotations"] for name, tool in tools.items()}
    assert hints["cancel_order"]["destructiveHint"] and not hints["add_to_cart"]["destructiveHint"]
    assert hints["create_order"]["idempotentHint"] and not hints["add_to_cart"]["idempotentHint"]
    assert {"cartId", "country"} <= set(tools["get_cart"]["inputSchema"]["properties"])


@pytest.mark.parametrize(
    ("asked", "agreed"),
    [("2025-06-18", "2025-06-18"), ("2025-11-25", "2025-11-25"), ("2024-11-05", "2025-11-25")],
)
def test_an_older_client_shakes_hands_and_is_named_in_the_log(untidy_shop, asked, agreed):
    result, call = shake_hands(asked)
    assert result["protocolVersion"] == agreed
    told = call("get_product_details", productId=SCARF)["result"]
    assert json.loads(told["content"][0]["text"]) == told["structuredContent"]
    assert "resultType" not in told
    assert ToolCall.objects.get().agent == "Older Assistant"


def test_a_call_needs_no_handshake(untidy_shop):
    call = {"id": 1, "method": "tools/call", "params": {"name": "get_cart"}}
    assert post(call).json()["result"]["structuredContent"]["cart"]["lines"] == []


def test_a_malformed_request_gets_the_protocols_own_error(guest):
    def error(response):
        return response.status_code, response.json()["error"]["code"]

    ping = {"id": 1, "method": "ping"}
    assert error(post("{")) == error(post(b"\xff")) == (400, -32700)
    assert error(post("[]")) == error(post({"id": None, "method": "ping"})) == (400, -32600)
    assert error(post(" " * 300_000)) == (413, -32600)
    assert error(post(ping, Origin="https://other.example")) == (403, -32600)
    assert error(post(ping, **{"MCP-Protocol-Version": "1999-01-01"})) == (400, -32022)
    assert error(post(ping, **{"MCP-Protocol-Version": MODERN})) == (400, -32602)
    assert error(guest.send("ping")) == (404, -32601)
    for header in ("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name"):
        for value in (None, "other"):
            sent = guest.send("tools/call", {header: value}, name="get_cart")
            assert error(sent) == (400, -32020)
    assert error(guest.send("tools/call", name="get_cart", arguments=[])) == (200, -32602)
    assert post(ping | {"id": "\ud800"}).json()["id"] == "\ud800"
    assert Client().get("/mcp").status_code == Client().delete("/mcp").status_code == 405


def test_a_tool_that_needs_a_page_says_what_to_do_instead(guest):
    assert "asks for the sign-in" in guest.respond("login").json()["error"]["message"]
    assert "no such tool" in guest.respond("get_store_summary").json()["error"]["message"]


@pytest.mark.parametrize("name", ["get_carts", "login", "get_store_summary"])
def test_a_tool_that_is_not_offered_is_unknown(guest, name):
    error = guest.respond(name).json()["error"]
    assert (error["code"], error["data"]["error"]) == (-32602, "TOOL_NOT_FOUND")
    assert name not in error["message"] and ToolCall.objects.get().outcome == "TOOL_NOT_FOUND"


def test_a_resources_uri_that_is_not_text_is_not_sent_back(guest):
    response = guest.send("resources/read", uri=float("nan"))
    assert response.json()["error"]["code"] == -32602 and "NaN" not in response.text


def test_cookies_count_for_nothing(guest, owner):
    owner.call("add_to_cart", productId=SCARF)
    guest.client.cookies = owner.client.cookies
    guest.client.cookies["country"] = "DE"
    assert guest.call("get_account_info")["signedIn"] is False
    assert guest.call("get_cart")["cart"]["lines"] == []
    assert guest.call("get_shipping_estimate")["country"] == "FR"


def test_the_owner_can_switch_it_off(guest):
    WaysIn.objects.create(mcp=False)
    assert guest.respond("get_cart").status_code == 404


def test_a_client_that_opens_links_is_asked_once_and_cannot_answer_for_her(untidy_shop):
    agent = Remote(capabilities=OPENS_LINKS)
    order = {**ORDER, "cartId": agent.add()["cartId"]}

    def retry(action):
        answers = {"approval": {"action": action}}
        sent = agent.send(
            "tools/call", name="create_order", arguments=order, inputResponses=answers
        )
        return sent.json()["result"]["structuredContent"]

    asked = agent.respond("create_order", **order).json()["result"]
    question = asked["inputRequests"]["approval"]["params"]
    assert (asked["resultType"], question["message"]) == ("input_required", "Place this order?")
    assert retry("accept")["approvalUrl"] == retry("cancel")["approvalUrl"] == question["url"]
    assert retry("decline")["error"] == "CONFIRMATION_DECLINED"
    answer(Client(), path_of(question["url"]))
    assert not Order.objects.exists()


def test_an_older_client_that_opens_links_is_asked_by_its_own_error(guest):
    order = {**ORDER, "cartId": guest.add()["cartId"]}
    _, call = shake_hands("2025-11-25", OPENS_LINKS)
    error = call("create_order", **order)["error"]
    assert error["code"] == -32042
    answer(Client(), path_of(error["data"]["elicitations"][0]["url"]))
    assert call("create_order", **order)["result"]["structuredContent"]["success"]


def press_confirm(url):
    with requests.Session() as browser:
        browser.get(url)
        form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"], "answer": "confirm"}
        browser.post(url, form).raise_for_status()


async def purchase(url, *, mode, elicits):
    async def open_link(context, question):
        press_confirm(question.url)
        return types.ElicitResult(action="accept")

    options = {"elicitation_callback": open_link} if elicits else {}
    async with OfficialClient(url, mode=mode, **options) as client:

        async def call(name, **arguments):
            return (await client.call_tool(name, arguments)).structured_content

        [found] = (await call("search_products", query="foulard"))["products"]
        cart = (await call("add_to_cart", productId=found["productId"]))["cart"]
        told = await call("create_order", **ORDER, cartId=cart["cartId"])
        if not elicits:
            press_confirm(told["approvalUrl"])
            told = await call("create_order", **ORDER, cartId=cart["cartId"])
        assert told["order"]["total"] == cart["total"]
        return client.protocol_version, told["order"]["orderId"]


def test_the_official_python_client_buys(live_server, transactional_db, untidy_shop):
    ways = [("auto", False, MODERN), ("auto", True, MODERN), ("legacy", False, "2025-11-25")]
    for mode, elicits, version in ways:
        # On a thread, since Playwright may have left an event loop running on this one.
        with ThreadPoolExecutor(1) as pool:
            buying = purchase(f"{live_server.url}/mcp", mode=mode, elicits=elicits)
            spoken, number = pool.submit(asyncio.run, buying).result()
        assert spoken == version and Order.objects.get(number=number).channel == "mcp"
    assert Order.objects.count() == len(ways)
