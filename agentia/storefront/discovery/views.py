from itertools import islice

from django.conf import settings
from django.core.paginator import EmptyPage
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from agentia.storefront import features
from agentia.storefront.discovery import sitemap
from agentia.storefront.discovery.addresses import sections
from agentia.storefront.pages import published
from catalog.services.shop import policies
from shop import languages, markets, ways
from shop.current import get_shop
from shop.origin import origin_of
from webmcp.definitions import public_document
from webmcp.registry import SITE, tools

TEXT = "text/plain; charset=utf-8"
XML = "application/xml; charset=utf-8"
MAX_SECTIONS = 50
FITTING_TOOLS = "fitting"

for_a_while = cache_control(public=True, max_age=600)


@require_safe
@for_a_while
def llms(request: HttpRequest) -> HttpResponse:
    has_fittings = features.has_fittings()
    public = [item for item in tools.values() if not item.private]
    public = [item for item in public if has_fittings or item.group != FITTING_TOOLS]
    context = {
        "origin": origin_of(request),
        "shop": get_shop(),
        "ways": ways.switches(),
        "members_only": settings.MEMBERS_ONLY,
        "languages": [(languages.NAMES[c], languages.prefix(c)) for c in languages.offered()],
        "currencies": _countries_by_currency(),
        "sections": islice(sections().items(), MAX_SECTIONS),
        "has_fittings": has_fittings,
        "has_size_guide": features.has_size_guide(),
        "pages": published.pages().values(),
        "policies": policies().values(),
        "everywhere": [item for item in public if item.group == SITE],
        "elsewhere": [item for item in public if item.group != SITE],
        "definitions": public_document(request).url,
    }
    return HttpResponse(render_to_string("discovery/llms.txt", context), TEXT)


def _countries_by_currency() -> list[tuple[str, list[str]]]:
    found: dict[str, list[str]] = {}
    for country, market in sorted(markets.abroad().items()):
        found.setdefault(market.currency, []).append(country)
    return sorted(found.items())


@require_safe
@for_a_while
def robots(request: HttpRequest) -> HttpResponse:
    context = {"origin": origin_of(request), "prefixes": map(languages.prefix, languages.offered())}
    return HttpResponse(render_to_string("discovery/robots.txt", context), TEXT)


@require_safe
@for_a_while
def whole_sitemap(request: HttpRequest) -> HttpResponse:
    return HttpResponse(sitemap.whole(origin_of(request)), XML)


@require_safe
@for_a_while
def sitemap_part(request: HttpRequest, number: int) -> HttpResponse:
    try:
        return HttpResponse(sitemap.part(origin_of(request), number), XML)
    except EmptyPage:
        raise Http404 from None
