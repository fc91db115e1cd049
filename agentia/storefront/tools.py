"""The tools that move between pages, and tell an agent where the shopper is."""

from dataclasses import replace

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext as _

from agentia.storefront.page_context import name_of, sight_of
from cart import places
from cart.bags import bag_of
from cart.gates import has_filled_bag, may_shop
from catalog import links
from catalog.forms import (
    ShowcaseField,
    choices,
    facet_field,
    product_field,
    products_field,
    view_field,
)
from catalog.search.query import Query
from catalog.services.choosing import get_piece, get_pieces
from catalog.services.showcases import Showcase
from shop import languages, market_choice, markets
from shop.actors import actor_of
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
    "wishlist": ("/wishlist/", may_shop),
    "fitting": ("/fitting/", anyone),
}


class NavigationForm(Form):
    page = forms.ChoiceField(choices=choices(*PAGES), help_text="Page")
    product_id = product_field(required=False)
    product_ids = products_field(required=False)
    category = facet_field("category", "Category")
    collection = ShowcaseField()
    search_query = forms.CharField(required=False, max_length=200, help_text="Words")
    view = view_field()
    country = forms.CharField(required=False, max_length=60, help_text="Shop in its currency")


@tool(
    form=NavigationForm,
    untrusted=True,
    optional=("collections", "firstShown", "productIds"),
    needs_page=True,
)
def navigate_to_page(
    request: HttpRequest,
    *,
    page: str,
    product_id: str,
    product_ids: list[str],
    category: str,
    collection: Showcase | str,
    search_query: str,
    view: str,
    country: str,
) -> Result:
    """Open a page for the shopper."""
    path, gate = PAGES[page]
    url = languages.local_path(path)
    if refusal := gate(request):
        raise refusal
    if page == "product_detail":
        if not product_id:
            raise Refusal(
                "INVALID_INPUT",
                _("Say which piece to show."),
                advice="product_detail needs a productId.",
                field="product_id",
            )
        url = get_piece(product_id).url
    elif page == "products":
        within = collection.query if isinstance(collection, Showcase) else Query()
        url = links.listing_url(replace(within, text=search_query, category=category))
    elif page == "compare" and product_ids:
        url = links.comparison_url(get_pieces(product_ids), view)
    if country:
        market_choice.choose(request, country := places.country_code(country))
        url += f"{'&' if '?' in url else '?'}{market_choice.PARAMETER}={country}"
    pages.navigate(request, url)
    return {"url": url, **_market(), **sight_of(Page(request, url))}


def _market() -> Result:
    """Name the shopper's country and currency, once she has chosen one abroad."""
    market = markets.current()
    return (
        {"country": market.country, "currency": market.currency} if market != markets.home() else {}
    )


@tool(
    read_only=True,
    untrusted=True,
    optional=("collections", "firstShown", "signInAdds"),
    needs_page=True,
)
def get_page_context(request: HttpRequest) -> Result:
    """What the shopper sees, and how the last confirmation ended."""
    page = pages.page_of(request)
    result = {"page": name_of(page), "signedIn": request.user.is_authenticated, **sight_of(page)}
    result |= _market()
    result["bagCount"] = bag_of(actor_of(request)).count
    locked = [
        item.name for item, why in page.states() if why and why.code == "AUTHENTICATION_REQUIRED"
    ]
    if locked:
        result["signInAdds"] = locked
    if outcome := late_outcome(request):
        result["lastConfirmation"] = outcome
    return result
