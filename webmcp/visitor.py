"""A visitor is one browser, known by a random cookie. Nothing is stored to issue one."""

import hashlib
import secrets

from django.http import HttpRequest, HttpResponse

COOKIE = "visitor"
LIFETIME = 60 * 60 * 24 * 60


def _token(request: HttpRequest) -> str:
    token = getattr(request, "new_visitor_token", None) or request.COOKIES.get(COOKIE, "")
    if len(token) < 32:
        return forget(request)
    return token


def visitor_id(request: HttpRequest) -> str:
    """Safe to store and to show: the cookie cannot be worked out from it."""
    return hashlib.sha256(_token(request).encode()).hexdigest()[:32]


def is_new(request: HttpRequest) -> bool:
    """Whether this visitor's cookie is issued by this very request."""
    _token(request)
    return hasattr(request, "new_visitor_token")


def forget(request: HttpRequest) -> str:
    """Make this browser a new visitor, cut off from all that the old one had."""
    token = request.new_visitor_token = secrets.token_urlsafe(24)  # type: ignore[attr-defined]
    return token


def fingerprint(request: HttpRequest) -> str:
    """Changes when someone signs in or out, so that other tabs can tell."""
    return visitor_id(request)[:8] if request.user.is_authenticated else ""


def remember(request: HttpRequest, response: HttpResponse) -> None:
    if token := getattr(request, "new_visitor_token", None):
        response.set_cookie(
            COOKIE, token, LIFETIME, httponly=True, samesite="Lax", secure=request.is_secure()
        )
