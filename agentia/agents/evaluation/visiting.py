"""The shopper on whose behalf a model works."""

from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest
from django.test import RequestFactory

from agentia.accounts.models import User
from agentia.agents.evaluation.cases import Example
from webmcp import visitor

MEMBER = "demo@example.com"
VISITOR = "the-one-browser-of-an-evaluation"


def guest_request(page: str = "/") -> HttpRequest:
    headers = {"X-WebMCP-Page": page, "Cookie": f"{visitor.COOKIE}={VISITOR}"}
    request = RequestFactory().post("/", headers=headers, SERVER_NAME="localhost")
    request.user = AnonymousUser()
    request.session = SessionStore()
    return request


def request_for(example: Example) -> HttpRequest:
    request = guest_request(example.page)
    if example.signed_in:
        request.user = User.objects.get(email=MEMBER)
    return request
