"""Serves uploaded pictures from the data directory."""

from pathlib import PurePath

from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation
from django.http import Http404, HttpRequest, HttpResponseNotFound
from django.http.response import HttpResponseBase
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe
from django.views.static import serve

# Nothing else is served, whatever else the directory holds.
TYPES = {
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}


@require_safe
def picture(request: HttpRequest, name: str) -> HttpResponseBase:
    suffix = PurePath(name).suffix.lower()
    if suffix not in TYPES:
        return HttpResponseNotFound()
    try:
        response = (_drawing if suffix == ".svg" else _file)(request, name)
    except (Http404, SuspiciousFileOperation, OSError, ValueError):
        return HttpResponseNotFound()
    response["Content-Type"] = TYPES[suffix]
    response["Cache-Control"] = settings.MEDIA_CACHE_CONTROL
    # An SVG that is opened by itself is a document, and could otherwise run scripts.
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'; sandbox"
    return response


def _file(request: HttpRequest, name: str) -> HttpResponseBase:
    return serve(request, name, document_root=str(settings.MEDIA_ROOT))


_drawing = gzip_page(_file)
