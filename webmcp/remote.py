"""Callers that are not a browser. They are known by a token or a handle, and never by a cookie."""

import hashlib
import secrets
from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare, salted_hmac

MAX_AGENT_LENGTH = 80
SIGNATURE_LENGTH = 16


@dataclass(frozen=True)
class Remote:
    """Who makes a remote request. All but `handle` is safe to store."""

    #: The way in, such as "mcp". It is the `caller` of the request's calls.
    channel: str
    #: Takes the place of a browser's visitor id.
    visitor: str
    #: The site's address, as in "https://shop.example".
    origin: str
    #: The agent's name. It is the agent's own word unless it came with a token.
    agent: str = ""
    #: Names the token, or the grant behind it, and lasts as long as that.
    grant: str = ""
    scopes: frozenset[str] = frozenset()
    #: Names the agent's platform, if that is proven. Its callers get limits of their own.
    platform: str = ""
    #: The two-letter code of the country that the caller shops for, if it has named one.
    country: str = ""
    #: The name of the route where the person answers this caller's consents, by a link's key.
    approval_route: str = "approval"
    #: How long such a link lasts.
    approval_seconds: int = 1800
    #: How long a call's outcome is repeated once it has been heard. 0 is as long as it is kept.
    replay_seconds: int = 0
    #: Tells apart calls that are alike but meant one by one, as idempotency keys do.
    attempt: str = ""
    #: The guest's secret, from which `visitor` comes unless a token acts for an account.
    handle: str = field(default="", repr=False)
    #: Whether the caller brought no handle and no account, so that nothing is hers yet.
    is_new: bool = False


def remote_of(request: HttpRequest) -> Remote | None:
    """Return who makes a remote request, or None for a browser's."""
    return getattr(request, "remote", None)


def bind(request: HttpRequest, remote: Remote, user: Any = None) -> None:
    """Make a request that caller's. It then has no cookies, and its response sets none."""
    request.remote = remote  # type: ignore[attr-defined]
    request.user = user or AnonymousUser()
    request.COOKIES = {}
    request.session = {}  # type: ignore[assignment]


def _signature(secret: str) -> str:
    return salted_hmac(__name__, secret, algorithm="sha256").hexdigest()[:SIGNATURE_LENGTH]


def new_handle() -> str:
    """Return a guest's handle. Nothing is stored to issue one."""
    secret = secrets.token_hex(16)
    return f"h{secret}{_signature(secret)}"


def is_handle(text: object) -> bool:
    """Tell whether this site issued a handle, so that nobody can choose one that is guessable."""
    if not (isinstance(text, str) and text.isascii() and text.startswith("h")):
        return False
    return constant_time_compare(text[-SIGNATURE_LENGTH:], _signature(text[1:-SIGNATURE_LENGTH]))


def visitor_of(key: str) -> str:
    """Return the visitor id of a handle or a grant. No browser's cookie can give the same."""
    return hashlib.sha256(f"remote {key}".encode()).hexdigest()[:32]


def agent_name(given: object) -> str:
    """Return what an agent calls itself as one short, printable line."""
    text = given[: MAX_AGENT_LENGTH * 4] if isinstance(given, str) else ""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:MAX_AGENT_LENGTH]
