"""The page of a collection, the page of a designer, and the index of designers."""

from itertools import groupby

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from catalog.services import showcases
from catalog.services.showcases import Showcase
from catalog.views.listing import Listing
from shop.folding import fold
from webmcp.registry import offers

NO_LETTER = "0–9"


def _page(request: HttpRequest, shown: Showcase | None) -> HttpResponse:
    if shown is None:
        raise Http404
    return render(request, "catalog/listing.html", {"listing": Listing(request.GET, shown)})


@offers("site", "listing")
@require_safe
def collection(request: HttpRequest, slug: str) -> HttpResponse:
    return _page(request, showcases.collections().get(slug))


@offers("site", "listing")
@require_safe
def designer(request: HttpRequest, slug: str) -> HttpResponse:
    return _page(request, showcases.designers().get(slug))


def _initial(shown: Showcase) -> str:
    first = next(filter(str.isalnum, fold(shown.name)), "")
    return first.upper() if first.isalpha() else NO_LETTER


def _by_initial() -> list[tuple[str, list[Showcase]]]:
    ordered = sorted(showcases.designers_on_sale(), key=_initial)
    return [(initial, list(group)) for initial, group in groupby(ordered, _initial)]


@offers("site")
@require_safe
def designers(request: HttpRequest) -> HttpResponse:
    return render(request, "catalog/designers.html", {"by_initial": _by_initial})
