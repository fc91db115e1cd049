import pytest

from tests import untidy
from tests.helpers import Agent

SWITCHES = "/admin/shop/waysin/"
ADDRESSES = {
    "stylist": ["/stylist/", "/stylist/log"],
    "mcp": ["/mcp"],
    "ucp": ["/.well-known/ucp", "/ucp/mcp", "/ucp/carts"],
    "staff": ["/admin/mcp", "/api/openapi.json", "/api/tools/list_orders"],
    "feeds": ["/feeds/google.xml", "/feeds/openai.jsonl.gz"],
}
WAYS = ["browser", "stylist", "mcp", "ucp", "feeds", "staff"]


@pytest.fixture
def owner(untidy_shop):
    return Agent().sign_in(untidy.OWNER)


def switch_off(owner, *closed):
    url = owner.client.get(SWITCHES).url
    left_on = {way: "on" for way in WAYS if way not in closed}
    assert owner.client.post(url, left_on).status_code == 302


@pytest.mark.parametrize("way", ADDRESSES)
def test_a_way_that_is_off_answers_nothing_and_the_others_go_on(owner, client, way):
    def closed():
        return [p for own in ADDRESSES.values() for p in own if client.head(p).status_code == 404]

    assert closed() == []
    switch_off(owner, way)
    assert closed() == ADDRESSES[way]
    assert f"testserver{ADDRESSES[way][0]}" not in client.get("/llms.txt").text
    assert ("stylist" in client.get("/").text) == (way != "stylist")
    switch_off(owner)
    assert closed() == []
    assert way == "stylist" or f"testserver{ADDRESSES[way][0]}" in client.get("/llms.txt").text


def test_without_browsers_agents_pages_offer_no_tool_and_staff_keep_theirs(owner, client):
    assert "toolname" in client.get("/products/").text
    switch_off(owner, "browser")
    page = client.get("/products/").text
    assert '"tools": []' in page and "toolname" not in page
    assert Agent().call("search_products", query="manteau")["error"] == "TOOL_NOT_FOUND"
    assert owner.call("get_store_summary")["success"]
    assert client.post("/cart/add/", {"productId": untidy.SCARF}).status_code == 302


def test_without_browsers_agents_the_badge_is_gone_and_the_inspector_says_why(owner, client):
    assert "data-show-agent-badge" in owner.client.get("/").text
    assert "<tool-runner>" in client.get("/inspector/").text
    switch_off(owner, "browser")
    assert "data-show-agent-badge" not in owner.client.get("/").text
    page = client.get("/inspector/").text
    assert "switched off" in page and "<tool-runner>" not in page and SWITCHES not in page
    assert SWITCHES in owner.client.get("/inspector/").text
