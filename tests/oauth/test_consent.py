"""The screen on which she links an assistant."""

import pytest
from django.test import Client

from agentia.agents.oauth import resources
from agentia.agents.oauth.models import Link
from shop.models import Shop
from tests.oauth.linking import CALLBACK, ORIGIN, PASSWORD, Assistant, access, person, query_of

pytestmark = pytest.mark.django_db
STAFF = f"{ORIGIN}/admin/mcp"


def test_metadata_leads_from_each_resource_to_the_server(client):
    for path in ("", "/mcp", "/ucp", "/ucp/mcp", "/admin/mcp"):
        described = client.get(f"/.well-known/oauth-protected-resource{path}").json()
        assert (described["resource"], described["authorization_servers"]) == (
            ORIGIN + path,
            [ORIGIN],
        )
    assert described["scopes_supported"] == ["read", "propose"]
    assert client.get("/.well-known/oauth-protected-resource/cart").status_code == 404
    response = client.get("/.well-known/oauth-authorization-server")
    server = response.json()
    assert (server["issuer"], server["token_endpoint"]) == (ORIGIN, f"{ORIGIN}/oauth/token")
    assert server["code_challenge_methods_supported"] == ["S256"]
    assert "dev.ucp.shopping.order:read" in server["scopes_supported"]
    assert (response["Access-Control-Allow-Origin"], response.cookies) == ("*", {})


def test_the_screen_names_the_host_and_keeps_a_chosen_name_as_text():
    assistant, ada = Assistant(client_name="<b>Claude</b>\u202e\n"), person()
    page = ada.client.get(assistant.url(scope="orders:read openid ship"))
    assert "assistant.example asks to shop with you" in page.text
    assert "<bdi>&lt;b&gt;Claude&lt;/b&gt;</bdi>" in page.text
    assert list(page.context["asking"].offered) == ["orders:read"]
    assert "frame-ancestors 'none'" in page["Content-Security-Policy"]
    assert not Link.objects.exists()
    local = Assistant(callback="http://localhost:4000/back", client_name="claude.ai")
    assert "We cannot tell which app this is" in ada.client.get(local.url()).text
    assert access(local.link(ada)).agent == "claude.ai (localhost)"


def test_she_grants_only_what_she_leaves_ticked():
    assistant, ada = Assistant(), person()
    url, form = assistant.url(scope="bag orders:read"), {"account": ada.user.pk}
    assert "Tick at least one" in ada.client.post(url, form).text
    assert ada.client.post(url, form | {"scopes": ["bag", "checkout"]}).status_code == 200
    declined = query_of(ada.client.post(url, form | {"decline": "", "scopes": "bag"})["Location"])
    assert (declined["error"], declined["iss"]) == ("access_denied", ORIGIN)
    assert not Link.objects.exists()
    back = ada.client.post(url, form | {"scopes": ["bag"]})["Location"]
    assert back.startswith(f"{CALLBACK}?")
    assert (query_of(back)["state"], query_of(back)["iss"]) == ("sample state", ORIGIN)
    tokens = assistant.exchange(query_of(back)["code"])
    granted = access(tokens)
    assert (tokens["scope"], granted.user, granted.agent) == ("bag", ada.user, "assistant.example")
    assert granted.scopes == {"bag", "dev.ucp.shopping.cart:manage"}


def test_a_box_unticked_later_is_taken_from_the_earlier_token():
    assistant, ada = Assistant(), person()
    first = assistant.link(ada, scope="profile fittings")
    second = assistant.link(ada, ["orders:manage"], scope="profile orders:manage")
    assert (access(first).scopes, access(second).scopes) == ({"fittings"}, {"orders:manage"})
    assert Link.objects.count() == 1


def test_a_platform_asks_and_is_answered_in_the_names_of_ucp():
    asked = "dev.ucp.shopping.checkout:manage dev.ucp.shopping.order:read"
    assistant, ada = Assistant(), person()
    tokens = assistant.link(ada, scope=asked, resource=None)
    assert tokens["scope"] == asked
    assert {*asked.split(), "checkout"} <= access(tokens, resources.UCP).scopes
    assert assistant.link(ada, ["bag"], scope=asked, resource=None)["scope"] == "bag"


@pytest.mark.parametrize(
    ("parameters", "error"),
    [
        ({"client_id": "unknown"}, None),
        ({"client_id": "a\0b"}, None),
        ({"redirect_uri": f"{CALLBACK}/other"}, None),
        ({"redirect_uri": "https://assistant.example:99999/callback"}, None),
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"resource": "https://other.example/mcp"}, "invalid_target"),
        ({"resource": f"{ORIGIN}.example/mcp"}, "invalid_target"),
    ],
)
def test_a_bad_request_is_explained_and_forwards_nobody(parameters, error):
    ada, url = person(), Assistant().url(**parameters)
    for page in (
        ada.client.get(url),
        ada.client.post(url, {"account": ada.user.pk, "scopes": "bag"}),
    ):
        assert (page.status_code, "cannot be linked" in page.text) == (400, True)
        assert query_of(page.context["problem"].back).get("error") == error
    assert not Link.objects.exists()


def test_an_answer_counts_only_from_the_account_that_read_the_screen():
    url, ada, eve = Assistant().url(), person(), person("eve")
    form = {"account": ada.user.pk, "scopes": "bag"}
    assert "Not you?" in eve.client.post(url, form, follow=True).text
    assert Client().post(url, form, follow=True).request["PATH_INFO"] == "/account/login/"
    ada.client.handler.enforce_csrf_checks = True
    assert ada.client.post(url, form).status_code == 403
    assert not Link.objects.exists()


def test_signing_in_on_the_way_keeps_a_long_request_and_her_language(client):
    shop = Shop.objects.first() or Shop()
    shop.other_languages = ["it", "de"]
    shop.save()
    person()
    url = Assistant().url(state="s/+& " * 200)
    sign_in = client.get(url, headers={"Accept-Language": "nl, it-CH;q=0.8"})["Location"]
    assert sign_in.startswith("/it/account/login/")
    assert client.get(f"{url}&ui_locales=de-AT")["Location"].startswith("/de/")
    screen = client.post(sign_in, {"email": "ada@example.com", "password": PASSWORD}, follow=True)
    assert screen.context["asking"].parameters["state"] == "s/+& " * 200
    assert screen["Content-Language"] == client.get(url)["Content-Language"] == "it"


def test_staff_must_tick_the_stronger_scopes_and_a_shopper_cannot_link_the_back_office():
    assistant, owner, ada = Assistant(), person("owner", is_staff=True), person()
    asked = {"resource": STAFF, "scope": "read propose ship stock clients bag"}
    tokens = assistant.link(owner, **asked)
    assert access(tokens, resources.STAFF).scopes == {"read", "propose"}
    tokens = assistant.link(owner, ["read", "ship"], **asked)
    assert access(tokens, resources.STAFF).scopes == {"read", "ship"}
    assert access(tokens, resources.MCP) is None
    for resource in (None, ORIGIN, f"{ORIGIN}/mcp"):
        shopping = assistant.link(owner, resource=resource, scope="read ship")
        assert access(shopping, resources.STAFF) is None
        assert not {"read", "ship"} & access(shopping).scopes
    form = {"account": ada.user.pk, "scopes": "read"}
    assert ada.client.post(assistant.url(**asked), form).status_code == 403
    owner.user.is_staff = False
    owner.user.save()
    assert access(tokens, resources.STAFF) is None
