"""The shop's own addresses, which the editor suggests for a button."""

from django.urls import reverse

from agentia.storefront import features
from agentia.storefront.pages import published
from catalog import links
from catalog.search.filters import values
from catalog.search.query import Query
from catalog.services import showcases
from catalog.services.shop import policies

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
