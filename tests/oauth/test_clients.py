"""Clients register, or publish a document. Every connection goes to this file's own server."""

import base64
import json
import threading
import time
import uuid
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from django.utils import timezone

from agentia.agents.oauth import assertions, clients, upkeep
from agentia.agents.oauth.models import Client, Link
from shop import outbound
from tests.oauth.linking import CALLBACK, ORIGIN, Assistant, access, person, register

pytestmark = pytest.mark.django_db


class Documents(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.path)
        self.send_response(200 if self.path in self.server.files else 404)
        self.send_header("Cache-Control", "public, max-age=3600")
        self.end_headers()
        self.wfile.write(json.dumps(self.server.files.get(self.path)).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def site(monkeypatch, settings):
    """A client's own site. Only the demo reads one on loopback."""
    settings.DEMO = True
    monkeypatch.setattr(outbound, "resolve", lambda host: ["127.0.0.1"])
    with ThreadingHTTPServer(("127.0.0.1", 0), Documents) as server:
        server.seen, server.files = [], {}
        server.url = f"http://localhost:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def publish(site, callback=CALLBACK, **metadata):
    url = f"{site.url}/client.json"
    usual = {"client_id": url, "client_name": "Published", "redirect_uris": [CALLBACK]}
    site.files["/client.json"] = usual | metadata
    return Assistant(url, callback)


def test_a_client_with_a_secret_must_show_it():
    assistant, ada = Assistant(token_endpoint_auth_method=None), person()
    code = assistant.code(ada)
    for secret in (None, "wrong", Client.objects.get().client_secret):
        assert assistant.exchange(code, client_secret=secret)["error"] == "invalid_client"
    pair = f"{assistant.client_id}:{assistant.told['client_secret']}".encode()
    basic = {"Authorization": f"Basic {base64.b64encode(pair).decode()}"}
    assert access(assistant.exchange(code, headers=basic, client_id=None))


def test_only_safe_redirects_are_registered():
    unsafe = [
        "http://assistant.example/",
        "javascript:alert(1)",
        "https://claude.ai@assistant.example/",
        "https://assistant.example\\.claude.ai/",
        "https://clаude.example/",
        f"{CALLBACK}#part",
        7,
    ]
    assert register(redirect_uris=unsafe).json()["error"] == "invalid_redirect_uri"
    assert register(redirect_uris=[*unsafe, CALLBACK]).json()["redirect_uris"] == [CALLBACK]
    for bad in ({"grant_types": ["password"]}, {"token_endpoint_auth_method": "private_key_jwt"}):
        assert register(**bad).json()["error"] == "invalid_client_metadata"


def test_registrations_are_limited_and_unlinked_ones_are_forgotten(monkeypatch, one_window):
    monkeypatch.setattr(clients, "NETWORK_REGISTRATIONS", 4)
    ada, (linked, abandoned, _) = person(), [Assistant() for _ in range(3)]
    tokens = linked.link(ada)
    abandoned.code(ada)
    Client.objects.get(client_id=abandoned.client_id).grant_set.update(expires=timezone.now())
    Client.objects.update(kept_until=timezone.now())
    recent = Assistant()
    assert register().status_code == 429
    upkeep.run()
    kept = set(Client.objects.values_list("client_id", flat=True))
    assert (kept, Link.objects.count()) == ({linked.client_id, recent.client_id}, 1)
    assert access(tokens)


def test_a_document_is_read_once_while_it_is_fresh(site, client):
    """As Claude's: grants that the shop does not serve, and a loopback address with no port."""
    assistant, ada = (
        publish(
            site,
            "http://localhost:51234/callback",
            redirect_uris=["http://localhost/callback"],
            grant_types=["authorization_code", "urn:ietf:params:oauth:grant-type:jwt-bearer"],
        ),
        person(),
    )
    assert (client.get(assistant.url()).status_code, site.seen) == (302, [])
    assert "Published by" in ada.client.get(assistant.url()).text
    assert access(assistant.link(ada)) and site.seen == ["/client.json"]
    assert Client.objects.get().cimd_expires_at > timezone.now() + timedelta(minutes=30)
    publish(site)
    Client.objects.update(cimd_expires_at=timezone.now())
    assert ada.client.get(assistant.url()).status_code == 400


def test_a_real_shop_reads_no_document_from_a_private_address(site, settings):
    settings.DEMO, ada = False, person()
    for url in (publish(site).client_id, f"https://inner.example:{site.server_port}/client.json"):
        assert "cannot be read" in ada.client.get(Assistant(url).url()).text
    assert site.seen == []


@pytest.mark.parametrize(
    ("metadata", "reason"),
    [
        ({"client_id": "https://claude.example/client.json"}, "not its own address"),
        ({"client_secret": "shared"}, "cannot have a secret"),
        ({"redirect_uris": "none"}, "must be an array"),
        ({"client_name": "x" * 20_000}, "is over"),
    ],
)
def test_a_bad_document_is_explained(site, metadata, reason):
    assert reason in person().client.get(publish(site, **metadata).url()).text
    assert not Client.objects.exists()


def test_a_client_may_sign_for_itself(site, one_window):
    """As ChatGPT's: `private_key_jwt`, with or without the offer to be a public client."""
    signs = {"token_endpoint_auth_method": "private_key_jwt", "jwks_uri": f"{site.url}/keys"}
    assistant, ada = publish(site, **signs), person()
    keys = {name: ec.generate_private_key(ec.SECP256R1()) for name in ("old", "new")}

    def serve(name):
        public = jwt.algorithms.ECAlgorithm.to_jwk(keys[name].public_key(), as_dict=True)
        site.files["/keys"] = {"keys": [public | {"kid": name}]}

    def signed(key="old", kid=None, **claims):
        own = dict.fromkeys(["iss", "sub"], assistant.client_id) | {"jti": uuid.uuid4().hex}
        own |= {"aud": f"{ORIGIN}/oauth/token", "exp": time.time() + 600}
        assertion = jwt.encode(own | claims, keys[key], "ES256", {"kid": kid or key})
        return {"client_assertion": assertion, "client_assertion_type": assertions.TYPE}

    serve("old")
    code, good = assistant.code(ada), signed()
    wrong = [
        signed(aud="https://other.example"),
        signed(exp=1),
        signed("new", "old"),
        signed("new"),
    ]
    for proof in ({}, {"client_secret": "x"}, *wrong):
        assert assistant.exchange(code, **proof)["error"] == "invalid_client"
    tokens = assistant.exchange(code, client_id=None, **good)
    assert assistant.refresh(tokens, **good)["error"] == "invalid_client"
    serve("new")
    assert access(assistant.refresh(tokens, **signed("new")))

    publish(site, **signs, token_endpoint_auth_methods_supported=["none", "private_key_jwt"])
    Client.objects.update(cimd_expires_at=timezone.now())
    assert access(assistant.refresh(assistant.link(ada), **signed("new")))
