"""A client's side of linking, by hand."""

import base64
from hashlib import sha256
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.contrib.auth import get_user_model
from django.test import Client, RequestFactory

from agentia.agents.oauth import bearer, resources
from tests.helpers import Agent

ORIGIN = "http://testserver"
CALLBACK = "https://assistant.example/callback"
VERIFIER = "v" * 43
CHALLENGE = base64.urlsafe_b64encode(sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
PASSWORD = "a long sample phrase"


def person(name="ada", **fields):
    email = f"{name}@example.com"
    get_user_model().objects.create_user(email, PASSWORD, **fields)
    return Agent().sign_in(email)


def register(**metadata):
    usual = {"client_name": "Sample Assistant", "redirect_uris": [CALLBACK]}
    usual["token_endpoint_auth_method"] = "none"
    return Client().post("/oauth/register", usual | metadata, "application/json")


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def access(tokens, resource=resources.MCP):
    """What the ways in learn from a token, or None if they refuse it."""
    request = RequestFactory().post(
        "/", headers={"Authorization": f"Bearer {tokens['access_token']}"}
    )
    try:
        return bearer.authenticate(request, resource)
    except bearer.InvalidToken:
        return None


class Assistant:
    def __init__(self, client_id=None, callback=CALLBACK, **metadata):
        self.callback = callback
        self.told = {} if client_id else register(redirect_uris=[callback], **metadata).json()
        self.client_id = client_id or self.told["client_id"]

    def url(self, **parameters):
        usual = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": self.callback,
            "state": "sample state",
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
            "resource": f"{ORIGIN}/mcp",
        }
        sent = {name: value for name, value in (usual | parameters).items() if value is not None}
        return f"/oauth/authorize?{urlencode(sent)}"

    def code(self, who, tick=None, **parameters):
        """She allows, with the boxes as they come unless `tick` names others."""
        url = self.url(**parameters)
        ticked = tick or who.client.get(url).context["form"].initial["scopes"]
        answer = who.client.post(url, {"account": who.user.pk, "scopes": ticked})
        return query_of(answer["Location"])["code"]

    def post(self, path="/oauth/token", headers=None, **form):
        sent = {k: v for k, v in ({"client_id": self.client_id} | form).items() if v is not None}
        kind = "application/x-www-form-urlencoded"
        return Client().post(path, urlencode(sent), kind, headers=headers)

    def exchange(self, code, **form):
        usual = {"redirect_uri": self.callback, "code_verifier": VERIFIER}
        return self.post(grant_type="authorization_code", code=code, **usual | form).json()

    def refresh(self, tokens, **form):
        token = tokens["refresh_token"]
        return self.post(grant_type="refresh_token", refresh_token=token, **form).json()

    def link(self, who, tick=None, **parameters):
        return self.exchange(self.code(who, tick, **parameters))
