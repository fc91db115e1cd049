"""The tools that move between pages, and tell an agent where the shopper is."""

from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from django import forms
from django.http import HttpRequest

from cart.bags import bag_of
from cart.gates import has_filled_bag, may_shop
from catalog import links, shelf
from catalog.forms import choices, facet_field, product_field, products_field, view_field
from catalog.search.query import Query
from catalog.services.choosing import get_piece, get_pieces
from catalog.tools.describing import brief
from catalog.views.comparison import compared
from catalog.views.listing import Listing
from catalog.views.product import Showing
from webmcp import page as pages
from webmcp.consent import late_outcome
from webmcp.errors import Refusal, Result
from webmcp.forms import Form
from webmcp.page import Page
from webmcp.registry import Gate, anyone, signed_in, tool

PAGES: dict[str, tuple[str, Gate]] = {
    "home": ("/", anyone),
    "products": ("/products/", anyone),
    "product_detail": ("", anyone),
    "compare": ("/compare/", anyone),
    "cart": ("/cart/", may_shop),
    "checkout": ("/checkout/", has_filled_bag),
    "account": ("/account/", signed_in),
    "orders": ("/account/orders/", signed_in),
    "wishlist": ("/wishlist/", signed_in),
    "fitting": ("/fitting/", anyone),
}
MOST_LISTED = 8


class NavigationForm(Form):
    page = forms.ChoiceField(choices=choices(*PAGES), help_text="Page")
    product_id = product_field(required=False)
    product_ids = products_field(required=False)
    category = facet_field("category", "Category")
    search_query = forms.CharField(required=False, max_length=200, help_text="Words to find")
    view = view_field()


@tool(form=NavigationForm)
def navigate_to_page(
    request: HttpRequest,
    *,
    page: str,
    product_id: str,
    product_ids: list[str],
    category: str,
    search_query: str,
    view: str,
) -> Result:
    """Open a page for the shopper."""
    url, gate = PAGES[page]
    if refusal := gate(request):
        raise refusal
    if page == "product_detail":
        if not product_id:
            raise Refusal("INVALID_INPUT", "product_detail needs a productId.", field="product_id")
        url = get_piece(product_id).url
    elif page == "products":
        url = links.listing_url(Query(text=search_query, category=category))
    elif page == "compare" and product_ids:
        url = links.comparison_url(get_pieces(product_ids), view)
    pages.navigate(request, url)
    return {"url": url}


def _listing(page: Page, arguments: dict[str, Any]) -> Result:
    listing = Listing(page.query)
    return {
        "filters": links.filters_of(listing.query),
        "total": listing.total,
        "firstShown": [piece.slug for piece in listing.pieces[:MOST_LISTED]],
    }


def _product(page: Page, arguments: dict[str, Any]) -> Result:
    if not (piece := shelf.current().piece(unquote(arguments["slug"]))):
        return {}
    showing = Showing(piece, page.query)
    chosen = {"size": showing.size, "color": showing.item.color, "style": showing.item.style}
    return {
        "product": brief(piece),
        "chosen": {name: text for name, text in chosen.items() if text},
    }


def _comparison(page: Page, arguments: dict[str, Any]) -> Result:
    return {"productIds": [piece.slug for piece in compared(page.query)[0]]}


SIGHTS: dict[str, Callable[[Page, dict[str, Any]], Result]] = {
    "products": _listing,
    "product_detail": _product,
    "compare": _comparison,
}


@tool(read_only=True, untrusted=True, optional=("firstShown", "signInAdds"))
def get_page_context(request: HttpRequest) -> Result:
    """What the shopper is looking at, and how the last confirmation ended."""
    page = pages.page_of(request)
    name = (page.match and page.match.url_name) or "other"
    name = "product_detail" if name == "product" else name  # as navigate_to_page calls it
    result: Result = {"page": name, "signedIn": request.user.is_authenticated}
    if page.match and name in SIGHTS:
        result |= SIGHTS[name](page, page.match.kwargs)
    result["bagCount"] = bag_of(request).count
    locked = [
        item.name for item, why in page.states() if why and why.code == "AUTHENTICATION_REQUIRED"
    ]
    if locked:
        result["signInAdds"] = locked
    if outcome := late_outcome(request):
        result["lastConfirmation"] = outcome
    return result
