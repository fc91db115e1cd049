"""The stylesheet and the icon that are made from the look."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from catalog.look import current

FOR_EVER = "public, max-age=31536000, immutable"


def _hashed(content: str, content_type: str, digest: str) -> HttpResponse:
    """A page from before a change gets today's content, which no cache may keep under that name."""
    caching = FOR_EVER if digest == current.digest(content) else "no-cache"
    return HttpResponse(content, content_type=content_type, headers={"Cache-Control": caching})


@require_safe
def stylesheet(request: HttpRequest, digest: str) -> HttpResponse:
    return _hashed(current.appearance().css, "text/css; charset=utf-8", digest)


@require_safe
def monogram(request: HttpRequest, digest: str) -> HttpResponse:
    return _hashed(current.appearance().monogram, "image/svg+xml", digest)


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(current.appearance().icon_url)
