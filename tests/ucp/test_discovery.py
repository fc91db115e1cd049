"""The shop's profile, the caller's profile, and its signature."""

import base64
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from django.core.cache import cache
from jsonschema import Draft202012Validator
from ucp_sdk.models.schemas.profile import BusinessSchema

from agentia.agents.ucp import platforms, protocol, signatures
from shop import outbound
from shop.models import WaysIn
from tests.ucp.platform import (
    OPERATIONS,
    PROFILES,
    Platform,
    digest_of,
    is_the_shops,
    lines,
    refusal,
    said,
)

SEARCH = {"query": "coat"}


def test_the_profile_names_what_works_and_no_way_to_pay(milan, client, settings):
    settings.SITE_URL = "https://shop.example"
    response = client.get("/.well-known/ucp")
    BusinessSchema.model_validate_json(response.content)
    ucp, [key] = response.json().values()
    assert [(s["transport"], s["endpoint"]) for s in ucp["services"]["dev.ucp.shopping"]] == [
        ("rest", "https://shop.example/ucp"),
        ("mcp", "https://shop.example/ucp/mcp"),
    ]
    assert (ucp["version"], ucp["payment_handlers"]) == ("2026-08-25", {})
    assert ucp["capabilities"][protocol.PERMALINK][0]["config"]["endpoint"].endswith("example/buy")
    assert key["crv"] == "P-256" and "d" not in key
    assert response["Cache-Control"] == "public, max-age=300" and not response.cookies
    again = client.get("/.well-known/ucp", headers={"If-None-Match": response["ETag"]})
    assert again.status_code == 304

    WaysIn.objects.create(ucp=False)
    for path in ("/.well-known/ucp", "/ucp/carts", "/ucp/mcp", "/buy/1:1"):
        assert client.get(path).status_code == 404


def test_mcp_lists_every_operation_with_a_schema_that_takes_its_calls(milan, coat, client):
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    tools = client.post("/ucp/mcp", listing, "application/json").json()["result"]["tools"]
    assert [tool["name"] for tool in tools] == list(OPERATIONS)
    for tool in tools:
        Draft202012Validator.check_schema(tool["inputSchema"])
        Draft202012Validator.check_schema(tool["outputSchema"])
        assert "$ref" not in str(tool)
    schema = next(tool["inputSchema"] for tool in tools if tool["name"] == "create_cart")
    meta = {"ucp-agent": {"profile": "https://platform.example/profile"}}
    assert Draft202012Validator(schema).is_valid(
        {"meta": meta, "cart": {"line_items": lines(coat)}}
    )
    assert not Draft202012Validator(schema).is_valid({"meta": meta, "cart": {"line_items": [{}]}})


def test_a_profile_is_fetched_once_and_its_faults_have_their_own_codes(either, profiles):
    for _ in range(2):
        either.call("search_catalog", **SEARCH)
    assert profiles == [either.url]
    for profile, expected in (
        ([], (422, "profile_malformed")),
        ({"ucp": {"version": "soon"}}, (422, "profile_malformed")),
        ({"ucp": {"version": protocol.VERSION, "capabilities": [1]}}, (422, "profile_malformed")),
        ({"ucp": {"version": "2026-04-08"}}, (422, "version_unsupported")),
    ):
        cache.clear()
        PROFILES[either.url] = profile
        assert either.refused("search_catalog", **SEARCH) == expected
    either.url = "https://platform.example/gone"
    for _ in range(2):
        assert either.refused("search_catalog", **SEARCH) == (424, "profile_unreachable")
    assert profiles.count(either.url) == 1
    for either.url in ("", "nowhere", "https://a@platform.example/", "https://[/"):
        assert either.refused("search_catalog", **SEARCH) == (400, "invalid_profile_url")


def test_an_operation_needs_its_capability_in_this_version(either):
    either.publish(without=[protocol.CART])
    either.profile["ucp"]["capabilities"][protocol.SEARCH] = [{"version": "2026-04-08"}]
    for name, payload in (("search_catalog", SEARCH), ("create_cart", {"line_items": []})):
        assert said(either.call(name, **payload)) == ["capabilities_incompatible"]
    assert list(either.call("lookup_catalog", ids=["x"])["ucp"]["capabilities"]) == [
        protocol.LOOKUP
    ]


def test_one_network_can_have_only_so_many_profiles_fetched(milan, one_window, monkeypatch):
    monkeypatch.setattr(platforms, "FETCHES_EACH", 2)
    callers = [Platform(f"p{n}.example") for n in range(3)]
    answers = [each.send("search_catalog", **SEARCH) for each in (*callers, callers[0])]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200]
    assert answers[2]["Retry-After"] == "60"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.path)
        self.send_response(302 if self.path == "/moved" else 200)
        self.send_header("Location", "/profile")
        self.end_headers()
        self.wfile.write(json.dumps(self.server.profile).encode())

    def log_message(self, *args):
        pass


def test_only_the_demo_fetches_a_loopback_profile_and_never_by_redirect(db, settings, monkeypatch):
    monkeypatch.setattr(outbound, "resolve", lambda host: ["127.0.0.1"])
    platform = Platform()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.profile, port = [], PROFILES.pop(platform.url), server.server_port
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            statuses = []
            for settings.DEMO, platform.url in (
                (False, f"http://127.0.0.1:{port}/profile"),
                (False, f"https://inside.example:{port}/profile"),
                (True, f"http://inside.example:{port}/profile"),
                (True, f"http://127.0.0.1:{port}/moved"),
                (True, f"http://127.0.0.1:{port}/profile"),
            ):
                cache.clear()
                statuses.append(platform.send("search_catalog", **SEARCH).status_code)
        finally:
            server.shutdown()
    assert (statuses, server.seen) == ([400, 400, 400, 424, 200], ["/moved", "/profile"])


@pytest.mark.parametrize("algorithm", ["ES256", "ES384", "EdDSA"])
def test_a_signature_on_each_curve_is_verified(platform, algorithm):
    keys = {"ES384": ec.generate_private_key(ec.SECP384R1())}
    keys["EdDSA"] = ed25519.Ed25519PrivateKey.generate()
    platform.algorithm, platform.key = algorithm, keys.get(algorithm, platform.key)
    platform.signs = True
    platform.publish()
    assert platform.send("search_catalog", **SEARCH).wsgi_request.remote.agent == "platform.example"


def test_a_wrong_signature_is_refused_and_never_taken_for_none(either):
    def attempt(change=dict, *, body=None, **options):
        method, path, signed, headers = either.request("search_catalog", **SEARCH)
        headers["Idempotency-Key"] = "k"
        either.sign(method, path, signed, headers, **options)
        return either.deliver(method, path, body or signed, change(headers))

    other = either.request("search_catalog", query="hat")[2]
    assert attempt(more=f";created={int(time.time())}").status_code == 200
    assert refusal(attempt(body=other)) == (400, "digest_mismatch")
    for wrong in (
        attempt(lambda headers: headers | {"Idempotency-Key": "other"}),
        attempt(lambda headers: headers | {"Signature": "("}),
        attempt(omit=["content-digest"]),
        attempt(omit=["idempotency-key"]),
        attempt(omit=["@path"]),
        attempt(more=";created=1000"),
    ):
        assert refusal(wrong) == (401, "signature_invalid")
    assert refusal(attempt(more=';tag="web-bot-auth"')) == (401, "key_not_found")
    assert attempt(more=';tag="other"').wsgi_request.remote.platform == ""
    either.key = ec.generate_private_key(ec.SECP256R1())
    assert refusal(attempt()) == (401, "signature_invalid")


def test_a_web_bot_auth_signature_is_verified_by_the_profiles_key(platform):
    platform.publish(kid=signatures.thumbprint(platform.profile["keys"][0]))
    agent, member = f'profile="{platform.url}"', f'"{platform.url}";type=jwks_uri'
    covered = {
        '"@method"': "GET",
        '"@authority"': "testserver",
        '"@path"': "/ucp/carts/1",
        '"ucp-agent"': agent,
        '"signature-agent";key="sig1"': member,
    }
    now = int(time.time())
    parameters = f'({" ".join(covered)});created={now};expires={now + 600};nonce="n"'
    parameters += f';keyid="{platform.kid}";tag="web-bot-auth"'
    rows = covered | {'"@signature-params"': parameters}
    base = "\n".join(f"{name}: {value}" for name, value in rows.items()).encode()
    signature = base64.b64encode(jwt.get_algorithm_by_name("ES256").sign(base, platform.key))
    headers = {
        "UCP-Agent": agent,
        "Signature-Agent": f"sig1={member}",
        "Signature-Input": f"sig1={parameters}",
        "Signature": f"sig1=:{signature.decode()}:",
    }
    answer = platform.deliver("GET", "/ucp/carts/1", b"", headers)
    assert answer.wsgi_request.remote.platform == "platform.example"


def test_a_checkouts_reply_is_signed_as_it_is_sent(either, coat):
    *request, headers = either.request("complete_checkout", either.checkout(coat)["id"])
    reply = either.deliver(*request, headers | {"Accept-Encoding": "gzip"})
    assert "requires_escalation" in reply.text
    rows = [
        '"@status": 200',
        '"content-type": application/json',
        f'"content-digest": {digest_of(reply.content)}',
        f'"@signature-params": {reply["Signature-Input"].removeprefix("sig1=")}',
    ]
    assert is_the_shops("\n".join(rows).encode(), reply.headers)


def test_a_new_key_is_looked_for_once_a_minute(platform, profiles):
    platform.signs = True
    platform.call("search_catalog", **SEARCH)
    platform.publish(kid=signatures.thumbprint(platform.profile["keys"][0]))
    request = platform.request("search_catalog", **SEARCH)
    platform.sign(*request, more=';tag="web-bot-auth"')
    assert platform.deliver(*request).wsgi_request.remote.platform == "platform.example"
    platform.publish(kid="three")
    assert platform.refused("search_catalog", **SEARCH) == (401, "key_not_found")
    assert len(profiles) == 2


def test_a_verified_agent_is_not_limited_with_the_strangers_at_its_address(
    platform, settings, one_window
):
    settings.WEBMCP = settings.WEBMCP | {"RATE": 1, "CROWD": 2}
    statuses = [platform.send("search_catalog", **SEARCH).status_code for _ in range(3)]
    assert statuses == [200, 200, 429]
    platform.signs = True
    assert [platform.send("search_catalog", **SEARCH).status_code for _ in range(3)] == [200] * 3
