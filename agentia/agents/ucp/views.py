"""UCP's addresses. Each view imports what it needs, so a shop that no platform calls loads none."""

from collections.abc import Mapping

from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseRedirect,
    JsonResponse,
)
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import (
    conditional_page,
    require_GET,
    require_http_methods,
    require_safe,
)

from agentia.agents.ucp import protocol
from cart.views import shoppers_only
from shop import actors, ways
from shop.origin import origin_of


@ways.needs("ucp")
@require_safe
@cache_control(public=True, max_age=300)
@conditional_page
def profile(request: HttpRequest) -> HttpResponse:
    from agentia.agents.ucp.profile import describe

    actors.bind(request, channel=protocol.CHANNEL)  # so that a shared cache gets no cookie
    return JsonResponse(describe(origin_of(request)), headers={"Access-Control-Allow-Origin": "*"})


@csrf_exempt  # it reads no cookie
@ways.needs("ucp")
def rest(request: HttpRequest, by_method: Mapping[str, str], token: str = "") -> HttpResponse:
    from agentia.agents.ucp.rest import answer

    return answer(request, by_method, token)


@csrf_exempt
@ways.needs("ucp")
def mcp(request: HttpRequest) -> HttpResponseBase:
    from agentia.agents.ucp.mcp import UcpEndpoint

    return UcpEndpoint.as_view()(request)


@ways.needs("ucp")
@require_GET
@never_cache
def permalink(request: HttpRequest, items: str = "") -> HttpResponse:
    from agentia.agents.ucp.browsing import follow_permalink

    headers = {"Referrer-Policy": "no-referrer"}
    return HttpResponseRedirect(follow_permalink(request, items), status=303, headers=headers)


@require_http_methods(["GET", "POST"])
@never_cache
@shoppers_only
def continuing(request: HttpRequest, token: str) -> HttpResponse:
    from agentia.agents.ucp.browsing import open_session

    return open_session(request, token)
