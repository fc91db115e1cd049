"""A visitor is one browser, known by a random cookie. Nothing is stored to issue one."""

import hashlib
import re
import secrets

from django.http import HttpRequest, HttpResponse

from webmcp.remote import remote_of

COOKIE = "visitor"
TOKEN = re.compile(r"[\w-]{32,}", re.ASCII)
LIFETIME = 60 * 60 * 24 * 60


def _token(request: HttpRequest) -> str:
    token = request.COOKIES.get(COOKIE, "")
    return token if TOKEN.fullmatch(token) else forget(request)


def visitor_id(request: HttpRequest) -> str:
    """Return an id that is safe to store and show: the cookie cannot be worked out from it."""
    if remote := remote_of(request):
        return remote.visitor
    return hashlib.sha256(_token(request).encode()).hexdigest()[:32]


def is_new(request: HttpRequest) -> bool:
    """Tell whether this visitor's cookie is issued by this very request."""
    if remote := remote_of(request):
        return remote.is_new
    return _token(request) not in request.META.get("HTTP_COOKIE", "")


def forget(request: HttpRequest) -> str:
    """Make this browser a new visitor, cut off from all that the old one had."""
    token = request.COOKIES[COOKIE] = secrets.token_urlsafe(24)
    return token


def fingerprint(request: HttpRequest) -> str:
    """Return a value that changes when someone signs in or out, so that other tabs can tell."""
    return visitor_id(request)[:8] if request.user.is_authenticated else ""


def remember(request: HttpRequest, response: HttpResponse) -> None:
    """Send the cookie that this request has issued, if any."""
    if TOKEN.fullmatch(token := request.COOKIES.get(COOKIE, "")) and is_new(request):
        response.set_cookie(
            COOKIE, token, LIFETIME, httponly=True, samesite="Lax", secure=request.is_secure()
        )
