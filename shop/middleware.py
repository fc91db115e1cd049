from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from shop import languages
from shop.current import visit

STAFF_PATHS = ("/admin/", "/api/")


class VisitMiddleware:
    """Checks the change log once a request, and puts the request in the shop's time zone."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with visit():
            return self.get_response(request)


class LanguageMiddleware:
    """Answers in the language that the path names, and takes its prefix off `path_info`."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        code, path = languages.split(request.path_info)
        if _has_needless_prefix(request.path_info, path):
            plain = "/" + request.get_full_path()[3:].lstrip("/")
            # Not permanent, since the merchant may choose another main language.
            return HttpResponseRedirect(plain, preserve_request=True)
        if path[1:] in languages.offered()[1:] and path == request.path_info:
            return HttpResponseRedirect(request.get_full_path(force_append_slash=True))
        request.path_info = path
        with languages.for_staff() if is_for_staff(request) else languages.using(code):
            response = self.get_response(request)
            response.headers.setdefault("Content-Language", languages.active())
        return response


def _has_needless_prefix(whole: str, rest: str) -> bool:
    if whole != rest:
        return rest.startswith(STAFF_PATHS)
    return whole.startswith(f"/{languages.main()}/")


def is_for_staff(request: HttpRequest) -> bool:
    """Tell whether this is a staff page, or a call that such a page makes."""
    return request.META.get("HTTP_X_WEBMCP_PAGE", request.path_info).startswith(STAFF_PATHS)
