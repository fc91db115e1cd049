"""The tools that search, filter and sort."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest

from catalog import links
from catalog.forms import ListingForm, QueryForm, SearchForm, query_from
from catalog.search import missed
from catalog.search.finding import counts, find
from catalog.search.query import Query
from catalog.services import showcases
from catalog.services.choosing import named
from catalog.tools import outputs
from catalog.tools.describing import approximate_size, brief
from shop import money
from webmcp import page
from webmcp.budget import Paged
from webmcp.errors import Refusal, Result
from webmcp.registry import tool

USUAL_LIMIT = 10
NEAREST = {"category": "categories", "color": "colors", "size": "sizes"}


def _list(
    request: HttpRequest, offset: int = 0, limit: int | None = None, **filters: Any
) -> Result:
    query = query_from(filters)
    found = find(query, offset=offset, limit=limit or USUAL_LIMIT)
    page.show(request, links.listing_url(query))
    rated = query.sort_by == "rating" or query.min_rating is not None
    entries = (
        brief(piece, rating=rated)
        | approximate_size(piece, found.query.size)
        | ({"closeMatch": True} if piece.id in found.close_ids else {})
        for piece in found.pieces
    )
    result = {"products": Paged(entries, offset=offset, total=found.total), "total": found.total}
    result |= money.named_if_foreign()
    if found.close:
        result["exactMatches"] = found.exact
    if query.text and not offset:
        missed.count(missed.miss_of(query.text, found), by_agent=True)
    if found.relaxed:
        message = "Nothing meets everything. Tell the shopper what these leave out."
        return {"relaxed": [part.value for part in found.relaxed], "message": message, **result}
    return result if found.total else result | _nearest(query, found.query)


def _nearest(asked: Query, query: Query) -> Result:
    """What there is instead: the values that would work in place of one filter, or at all."""
    for wider in (asked, replace(query, text=""), Query(gender=query.gender)):
        options = {facet: found for facet, found in counts(wider, NEAREST).items() if found}
        if options:
            break
    nearest = {
        NEAREST[facet]: sorted(found, key=found.__getitem__, reverse=True)[:8]
        for facet, found in options.items()
    }
    return {"message": "Nothing matches. Try fewer words or filters, or these.", "nearest": nearest}


@tool(form=SearchForm, read_only=True, untrusted=True, output=outputs.FOUND)
def search_products(request: HttpRequest, **filters: Any) -> Result:
    """Find pieces by words and filters (list: any of). Gives productIds, sizes in stock."""
    if query_from(filters) == Query() and not filters["gender"]:
        raise Refusal("INVALID_INPUT", "Give a query or at least one filter.", field="query")
    return _list(request, **filters)


@tool(
    form=QueryForm.only(
        "gender", "category", "color", "size", "min_price", "max_price", "in_stock_only"
    ),
    read_only=True,
    untrusted=True,
    output=outputs.FOUND,
)
def filter_apparel(request: HttpRequest, **filters: Any) -> Result:
    """List pieces by department, colour, size and price."""
    gender, color = query_from(filters).gender, filters["color"]
    if gender and color:
        colors = list(counts(Query(gender=gender), ["color"])["color"])
        if color not in colors:
            message = f"{gender} has nothing in {color}. It has: {named(colors) or 'no colours'}."
            code = "COLOR_NOT_AVAILABLE_FOR_DEPARTMENT"
            raise Refusal(code, message, field="color", availableColors=colors)
    return _list(request, **filters)


@tool(
    form=QueryForm.only(
        "category", "brand", "min_price", "max_price", "min_rating", "in_stock_only"
    ),
    read_only=True,
    untrusted=True,
    output=outputs.FOUND,
)
def filter_products(request: HttpRequest, **filters: Any) -> Result:
    """List pieces by brand, rating, category and price."""
    return _list(request, **filters)


@tool(
    form=QueryForm.only("sort_by", "category", "query", required="sort_by"),
    read_only=True,
    untrusted=True,
    output=outputs.FOUND,
)
def sort_products(request: HttpRequest, **filters: Any) -> Result:
    """List the cheapest, dearest, best rated, most popular, newest or most reduced pieces."""
    return _list(request, **filters)


@tool(form=ListingForm, group="listing", read_only=True, untrusted=True, needs_page=True)
def filter_listing(request: HttpRequest, **filters: Any) -> Result:
    """Change this listing's filters (a|b means either). Gives all in force."""
    filters["collection"] = showcases.of_route(page.page_of(request).match) or ""
    return {"filters": links.filters_of(query_from(filters)), **_list(request, **filters)}
