from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.urls import is_valid_path
from django.utils.encoding import escape_uri_path

from agentia.storefront.pages import published
from agentia.storefront.redirects.guessing import guess
from agentia.storefront.redirects.models import Redirect, comparable
from catalog.services import showcases
from shop import languages


class RedirectMiddleware:
    """Looks only after a 404, so pages that exist pay nothing."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.status_code != 404 or request.method not in ("GET", "HEAD"):
            return response
        if _lacks_slash(request) or "\0" in request.path:
            return response
        target = _listed(request) or guess(request.path_info, request.GET.get("q", ""))
        if not target or target == request.get_full_path():
            return response
        # Browsers would keep a permanent redirect for ever, and staff may yet correct it.
        return HttpResponsePermanentRedirect(target, headers={"Cache-Control": "max-age=3600"})


def _lacks_slash(request: HttpRequest) -> bool:
    """Django's own middleware redirects these, and the address with the slash may be a page."""
    match = not request.path.endswith("/") and is_valid_path(f"{request.path_info}/")
    if match and match.url_name == "collection":
        return match.kwargs["slug"] in showcases.collections()
    if match and match.url_name == "page":
        return match.kwargs["slug"] in published.pages()
    return bool(match)


def _listed(request: HttpRequest) -> str | None:
    """Return where staff have said that the address leads, with or without its language."""
    if request.path_info.startswith("//"):
        return None
    with_prefix = [request.get_full_path(), escape_uri_path(request.path)]
    without = [request.get_full_path_info(), escape_uri_path(request.path_info)]
    olds = [comparable(old) for old in with_prefix + without]
    rows = Redirect.objects.filter(old__in=[old for old in olds if "\0" not in old])
    known = dict(rows.values_list("old", "new"))
    new = next((known[old] for old in olds if old in known), None)
    if new and new.startswith("/") and languages.split(new)[1] == new:
        return languages.local_path(new)
    return new
