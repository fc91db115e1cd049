"""The one public address of each page."""

from django.http import HttpRequest
from django.utils.encoding import escape_uri_path

from catalog import links
from catalog.search.filters import values
from catalog.search.membership import members
from catalog.services import showcases
from shop import languages

LISTING = "/products/"
SECTIONS = ("gender", "category")  # a listing by these is a page of its own; by others, a view
ALIASES = {"/products/compare/": "/compare/"}


def canonical_path(request: HttpRequest) -> str:
    shown = showcases.of_route(request.resolver_match) if request.GET else None
    if not shown and ((path := request.path_info) != LISTING or not request.GET):
        return languages.local_path(ALIASES.get(path) or escape_uri_path(path))
    alone = [name for name in SECTIONS if not shown and len(request.GET.getlist(name)) == 1]
    kept = {name: _spelling(name, request.GET[name]) for name in alone if request.GET.get(name)}
    given = {name for name, value in request.GET.items() if value and not name.startswith("utm_")}
    page = request.GET.get("page", "")[:9]
    if given <= {*alone, "page"} and page.isdecimal() and int(page) > 1:
        kept["page"] = str(int(page))
    return links.with_query(shown.url if shown else languages.local_path(LISTING), **kept)


def alternates(path: str) -> dict[str, str]:
    """Return a page's path by each `hreflang` value, or nothing in a shop of one language."""
    if len(codes := languages.offered()) == 1:
        return {}
    paths = {code: languages.path_in(code, path) for code in codes}
    return paths | {"x-default": paths[codes[0]]}


def _spelling(facet: str, text: str) -> str:
    return next((value for value in values(facet) if value.casefold() == text.casefold()), "")


def sections() -> dict[str, str]:
    """Return the address of the listing of each department and category, by its name."""
    return {
        value: links.with_query(languages.local_path(LISTING), **{facet: value})
        for facet in SECTIONS
        for value in values(facet)
    }


def showcase_paths() -> list[str]:
    """Return the collections and designers that have pieces, and the designers' index."""
    filled = [each for each in showcases.collections().values() if members(each.id)]
    designers = showcases.designers_on_sale()
    index = [languages.local_path("/designers/")] if designers else []
    return [*(each.url for each in [*filled, *designers]), *index]
