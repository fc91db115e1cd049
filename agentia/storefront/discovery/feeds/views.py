from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from agentia.storefront.discovery.feeds import google, openai, streaming
from shop.origin import origin_of
from webmcp import limits

#: A catalogue's feed is the dearest thing that anyone may ask for.
MAX_A_MINUTE = 30


@require_safe
@never_cache
def google_feed(request: HttpRequest) -> HttpResponseBase:
    around = {"head": google.head(origin_of(request)), "tail": google.TAIL}
    return _send(request, "application/xml; charset=utf-8", google.row, **around)


@require_safe
@never_cache
def openai_feed(request: HttpRequest) -> HttpResponseBase:
    return _send(request, "application/gzip", openai.row, gzip=True)


def _send(request: HttpRequest, kind: str, row: streaming.Row, **options: Any) -> HttpResponseBase:
    if request.method == "HEAD":
        return StreamingHttpResponse((), content_type=kind)
    if limits.exceeded(f"feeds:{limits.network(request)}", limit=MAX_A_MINUTE, seconds=60):
        return _later(429)
    try:
        content = streaming.stream(origin_of(request), row, **options)
    except streaming.Busy:
        return _later(503)
    return StreamingHttpResponse(content, content_type=kind)


def _later(status: int) -> HttpResponse:
    message = "Too many feeds are being read. Try again in a minute.\n"
    return HttpResponse(message, "text/plain", status=status, headers={"Retry-After": "60"})
