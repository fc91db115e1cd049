"""What a node answers before the shop is involved."""

import logging
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase

from agentia.operations import media
from catalog import changes

logger = logging.getLogger(__name__)
View = Callable[[HttpRequest], HttpResponseBase]


def client_address(get_response: View) -> View:
    """Each proxy appends its caller. Entries before those of our own proxies may be forged."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if settings.PROXIES:
            hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
            with suppress(IndexError, ValueError):
                request.META["REMOTE_ADDR"] = str(ip_address(hops[-settings.PROXIES].strip()))
        return get_response(request)

    return middleware


def pictures(get_response: View) -> View:
    """Uploaded pictures need no database and no cookie."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path.startswith(settings.MEDIA_URL):
            return media.picture(request, request.path.removeprefix(settings.MEDIA_URL))
        return get_response(request)

    return middleware


def content_security(get_response: View) -> View:
    """One policy for every page, as none has an inline script or style."""
    directives = settings.CONTENT_SECURITY_POLICY.items()
    policy = "; ".join(" ".join([name, *sources]) for name, sources in directives)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", policy)
        return response

    return middleware


def health(get_response: View) -> View:
    """Comes before the host is checked, since a load balancer asks a node by its address."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path != "/healthz":
            return get_response(request)
        headers = {"Cache-Control": "no-store"}
        try:
            if connection.vendor == "postgresql":
                connection.knock()  # type: ignore[attr-defined]
            changes.latest()
        except DatabaseError as error:
            logger.warning("The database is away (%s)", type(error).__name__)
            return JsonResponse({"status": "no database"}, status=503, headers=headers)
        return JsonResponse({"status": "ok"}, headers=headers)

    return middleware
