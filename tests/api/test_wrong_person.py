"""Every tool that a token can call refuses those it is not for, by both remote ways in."""

from django.contrib.auth import get_user_model

from agentia.agents.api.calling import served
from tests.api.clients import Program, remote_agent
from tests.oauth.linking import Assistant
from tests.remote.client import Remote

EVERY_SCOPE = ("read", "propose", "ship", "stock", "clients")


def test_neither_way_takes_a_cookie_a_guess_or_a_shoppers_token(owner):
    for_shop = Assistant().link(owner)["access_token"]
    for secret in ("", "agt_" + "0" * 48, "agt_é", for_shop):
        agent = Remote(secret, path="/admin/mcp")
        agent.client.cookies = owner.client.cookies
        for method in ("server/discover", "tools/list"):
            response = agent.send(method)
            assert response.status_code == 401
            assert "oauth-protected-resource/admin/mcp" in response["WWW-Authenticate"]
        for send, path in (
            (agent.client.post, "tools/list_products"),
            (agent.client.get, "approvals/0"),
        ):
            assert send(f"/api/{path}", headers=agent.headers).status_code == 401


def test_a_token_opens_neither_the_admin_nor_the_browsers_tools_nor_the_shops_mcp(owner):
    program = Program(*EVERY_SCOPE)
    assert program.client.get("/admin/").status_code == 302
    assert program.client.post("/webmcp/tools/list_products").status_code == 403
    assert Remote(program.secret).respond("get_order_history").status_code == 401


def test_no_scope_gives_a_permission_that_the_account_lacks(db):
    get_user_model().objects.create_user("clerk@example.com", None, is_staff=True)
    program = Program(*EVERY_SCOPE, email="clerk@example.com")
    agent = remote_agent(*EVERY_SCOPE, email="clerk@example.com")
    assert agent.tools() == {}
    for name in served():
        assert program.post(name).status_code == 403, name
        result = agent.respond(name).json()["result"]["structuredContent"]
        assert result["error"] == "UNAUTHORIZED_ACCESS", name


def test_a_token_that_only_reads_is_refused_every_write(owner):
    program, writes = Program("read"), [n for n, item in served().items() if not item.read_only]
    assert {name: program.post(name).status_code for name in writes} == dict.fromkeys(writes, 403)
    assert set(remote_agent("read").tools()) == set(served()) - set(writes)
