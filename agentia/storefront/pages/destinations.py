"""The shop's own addresses, which the editor suggests, and which of them are open to shoppers."""

from collections.abc import Callable
from urllib.parse import unquote, urlsplit

from django.urls import is_valid_path, reverse

from agentia.storefront import features
from agentia.storefront.pages import published
from agentia.storefront.pages.links import localized
from catalog import links
from catalog.models import Collection
from catalog.search.filters import values
from catalog.search.finding import find
from catalog.search.query import Query
from catalog.services import showcases
from catalog.services.shop import policies
from shop import languages
from shop.current import setting

MAX_OF_A_KIND = 200


def by_address() -> dict[str, str]:
    found = {
        reverse("products"): "All pieces",
        links.listing_url(Query(sort_by="newest")): "New in",
        links.listing_url(Query(reduced=True)): "Sale",
        reverse("designers"): "Designers",
    }
    found |= {links.listing_url(Query(gender=name)): name for name in values("gender")}
    found |= {each.url: f"Collection: {each.name}" for each in showcases.collections().values()}
    found |= {page.url: f"Page: {page.title}" for page in published.pages().values()}
    for name in values("category")[:MAX_OF_A_KIND]:
        found[links.listing_url(Query(category=name))] = f"Category: {name}"
    for designer in showcases.designers_on_sale()[:MAX_OF_A_KIND]:
        found[designer.url] = f"Designer: {designer.name}"
    found |= {policy.get_absolute_url(): policy.title for policy in policies().values()}
    if features.has_fittings():
        found[reverse("fitting")] = "Book a fitting"
    if features.has_size_guide():
        found[reverse("size_guide")] = "Size guide"
    return found


def has_pieces(showcase: showcases.Showcase) -> bool:
    return find(showcase.query, limit=0).total > 0


@setting
def _unpublished_collections() -> set[str]:
    return set(Collection.objects.filter(published=False).values_list("slug", flat=True))


def _is_collection_open(slug: str) -> bool:
    """An unknown slug counts as open, since a former one redirects, as Shopify's do."""
    shown = showcases.collections().get(slug)
    return has_pieces(shown) if shown else slug not in _unpublished_collections()


def _is_designer_open(slug: str) -> bool:
    shown = showcases.designers().get(slug)
    return not shown or has_pieces(shown)


#: By route, whether a page is there for shoppers.
IS_OPEN: dict[str, Callable[[str], object]] = {
    "page": published.once_at,
    "fitting": lambda slug: features.has_fittings(),
    "size_guide": lambda slug: features.has_size_guide(),
    "collection": _is_collection_open,
    "designer": _is_designer_open,
}


def for_shoppers(address: str) -> str:
    """Return an address in the reader's language, or "" while shoppers cannot use it."""
    if address.startswith("/"):
        path = languages.split(unquote(urlsplit(address).path))[1]
        match = is_valid_path(f"{path.rstrip('/')}/")
        is_open = IS_OPEN.get(match.url_name or "") if match else None
        if match and is_open and not is_open(match.kwargs.get("slug", "")):
            return ""
    return localized(address)
