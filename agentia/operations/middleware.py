"""What a node answers before the shop is involved."""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase

from agentia.operations import health, media

View = Callable[[HttpRequest], HttpResponseBase]


def client_address(get_response: View) -> View:
    """Take the client's address from our own proxies' entries. Earlier ones may be forged."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if settings.PROXIES:
            hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
            with suppress(IndexError, ValueError):
                request.META["REMOTE_ADDR"] = str(ip_address(hops[-settings.PROXIES].strip()))
        return get_response(request)

    return middleware


def pictures(get_response: View) -> View:
    """Serve uploaded pictures, with no database and no cookie."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path.startswith(settings.MEDIA_URL):
            return media.picture(request, request.path.removeprefix(settings.MEDIA_URL))
        return get_response(request)

    return middleware


def content_security(get_response: View) -> View:
    """Give every page one Content-Security-Policy, as none has an inline script or style."""
    directives = settings.CONTENT_SECURITY_POLICY.items()
    rules = {name: " ".join([name, *sources]) for name, sources in directives}
    usual = "; ".join(rules.values())
    # Browsers hold each redirect after a form to `form-action`, and another site's go anywhere.
    leaving = "; ".join(rule for name, rule in rules.items() if name != "form-action")

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        policy = leaving if getattr(request, "form_leaves_site", False) else usual
        response.headers.setdefault("Content-Security-Policy", policy)
        return response

    return middleware


def health_check(get_response: View) -> View:
    """Answer /healthz before the host is checked, since a load balancer asks by address."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path != "/healthz":
            return get_response(request)
        found = health.status(writing="read-only" not in request.GET)
        code = 200 if found == health.OK else 503
        return JsonResponse({"status": found}, status=code, headers={"Cache-Control": "no-store"})

    return middleware
