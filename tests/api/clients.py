"""A program that calls the JSON API, and an agent at /admin/mcp, each with a token of its own."""

from django.contrib.auth import get_user_model
from django.test import Client

from agentia.accounts.staff_scopes import DEFAULT
from agentia.agents.api import openapi, tokens
from tests.outputs import check_output
from tests.remote.client import Remote, path_of

OWNER = "owner@example.com"
_document = {}


def secret_for(*scopes, email=OWNER):
    user = get_user_model().objects.get(email=email)
    return tokens.create(user=user, name="Sample agent", scopes=scopes or DEFAULT)[1]


def remote_agent(*scopes, **account):
    return Remote(secret_for(*scopes, **account), path="/admin/mcp")


def answer(person, waiting, button="confirm"):
    """Open a result's link in this person's browser, and press a button."""
    return person.client.post(path_of(waiting["approvalUrl"]), {"answer": button}, follow=True)


def _declared(path, status):
    if path not in _document.get("paths", ()):
        _document.update(openapi.document())
    response = _document["paths"][path]["post"]["responses"][str(status)]
    if "$ref" in response:
        name = "Waiting" if status == 202 else "Failure"
        return _document["components"]["schemas"][name]
    return response["content"]["application/json"]["schema"]


class Program:
    """Holds every answer to what the OpenAPI document says of its status."""

    def __init__(self, *scopes, secret=None, **account):
        self.secret = secret or secret_for(*scopes, **account)
        bearer = {"Authorization": f"Bearer {self.secret}"}
        self.client = Client(enforce_csrf_checks=True, headers=bearer)

    def post(self, tool, /, key=None, **arguments):
        path, headers = f"/api/tools/{tool}", {} if key is None else {"Idempotency-Key": key}
        response = self.client.post(path, arguments, "application/json", headers=headers)
        assert not response.cookies
        check_output(_declared(path, response.status_code), response.json())
        return response

    def call(self, tool, /, **arguments):
        return self.post(tool, **arguments).json()
