"""All the values of a long filter, found by name: a page, or the part that its panel shows."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from rapidfuzz import fuzz, process

from catalog.links import filters_of, listing_url, with_query
from catalog.search.filters import FACETS
from catalog.search.query import Query
from catalog.search.words import fold
from catalog.services import showcases
from catalog.services.labels import label_of
from catalog.views.facets import Facet
from catalog.views.listing import Listing, page_number, paging
from webmcp.registry import offers

PER_PAGE = 200
IN_PANEL = 60
MIN_LIKENESS = 80  # of 100, for a name that is only like what was typed


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _matching(facet: Facet, typed: str) -> list[str]:
    """Return the values whose names start with the text, then hold it, or else are like it."""
    if not (wanted := _plain(typed)):
        return list(facet.numbers)
    names = {value: _plain(label_of(facet.name, value)) for value in facet.numbers}
    if holding := [value for value, name in names.items() if wanted in name]:
        return sorted(holding, key=lambda value: not names[value].startswith(wanted))
    alike = process.extract(wanted, names, scorer=fuzz.WRatio, score_cutoff=MIN_LIKENESS)
    return [value for _, _, value in alike]


@offers("site")
@require_safe
@vary_on_headers("HX-Target")
def facet_page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in FACETS:
        raise Http404
    scope = Query(
        collection=request.GET.get("collection", ""), designer=request.GET.get("designer", "")
    )
    listing = Listing(request.GET, showcases.of_query(scope))
    typed = request.GET.get("find", "").strip()[:80]
    facet = listing.facet(name)
    names = _matching(facet, typed)
    if request.headers.get("HX-Target") == f"options-{name}":
        options = facet.options(names[:IN_PANEL]) if typed else facet.shown()
        return render(request, "catalog/facet_options.html", {"facet": facet, "options": options})
    page = Paginator(names, PER_PAGE).get_page(page_number(request.GET.get("page", "")))

    def url(number: int) -> str:
        return with_query(facet.path, **filters_of(facet.query), find=typed, page=number)

    context = {
        "facet": facet,
        "typed": typed,
        "options": facet.options(list(page)),
        "back": listing_url(listing.asked),
        "paging": paging(page.number, page.paginator.num_pages, url),
    }
    return render(request, "catalog/facet.html", context)
