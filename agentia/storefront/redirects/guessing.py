"""Where a former slug, or an address that every Shopify or WooCommerce shop has, now leads."""

import re
from dataclasses import replace

from anyascii import anyascii
from django.utils.text import slugify

from agentia.storefront.pages import published
from catalog import links, normalize, shelf
from catalog.handles import without_marks
from catalog.models import Brand, Collection
from catalog.search.filters import values
from catalog.search.finding import find
from catalog.search.query import Query
from catalog.services import showcases, slugs
from catalog.services.groupings import Finder
from catalog.services.shop import policies
from catalog.transfer.entries import slug_of

LANGUAGE = re.compile(r"[a-z]{2}(-[a-z]{2})?")
COLLECTIONS = {
    "all": Query(),
    "frontpage": Query(),
    "sale": Query(reduced=True),
    "new": Query(sort_by="newest"),
    "new-arrivals": Query(sort_by="newest"),
    "best-sellers": Query(sort_by="popularity"),
}
POLICY_NAMES = {"refund": "returns", "return": "returns", "delivery": "shipping", "faqs": "faq"}


def guess(path: str, search: str) -> str | None:
    steps = path.strip("/").split("/")
    if len(steps) > 1 and LANGUAGE.fullmatch(steps[0]):
        del steps[0]
    match steps:
        case ["products" | "product", handle] | ["collections", _, "products", handle]:
            return _product(handle)
        case ["collections" | "shop"]:
            return links.listing_url(Query())
        case ["collections", "vendors" | "types"]:
            return _listing(search)
        case ["collections", handle, *_] | ["product-category" | "product-tag", *_, handle]:
            return _collection(handle) or _designer(handle) or _listing(handle)
        case ["designers" | "brand" | "product-brand", handle]:
            return _designer(handle)
        case ["pages", handle]:
            return _page(handle) or _policy(handle)
        case ["policies", handle]:
            return _policy(handle)
    return None


def _product(handle: str) -> str | None:
    """The page of the product that has that slug, or once had it."""
    known = [handle, slug_of(handle), without_marks(slug_of(handle))]
    renamed = slugs.renamed_products(known)
    piece = next(iter(shelf.current().named([renamed.get(s, s) for s in known]).values()), None)
    return piece.url if piece else None


def _collection(handle: str) -> str | None:
    """The page of the collection that has that slug, or once had it."""
    for slug in dict.fromkeys([handle, slug_of(handle).lower()]):
        if shown := showcases.collections().get(slugs.present_slug(Collection, slug)):
            return shown.url
    return None


def _designer(handle: str) -> str | None:
    """The page of the designer that has that slug, or once had it."""
    shown = showcases.designers().get(slugs.present_slug(Brand, handle.lower()))
    return shown.url if shown else None


def _listing(handle: str) -> str:
    """The designer or category of that name, else a search for it, else everything."""
    if handle in COLLECTIONS:
        return links.listing_url(COLLECTIONS[handle])
    brand = Finder(Brand).find(handle[:255])  # by any spelling, and by a former name
    if brand and (shown := showcases.designer_named(brand.name)):
        return shown.url
    words = re.sub(r"(?<=men)-s\b", "s", handle[:120]).replace("-", " ")
    query, rest = Query(gender=normalize.gender(words) or ""), normalize.category_name(words)
    categories = {normalize.category_key(name): name for name in values("category")}
    if category := categories.get(normalize.category_key(rest)):
        return links.listing_url(replace(query, category=category))
    searched = replace(query, text=rest.lower())
    return links.listing_url(searched if find(searched, limit=1).total else query)


def _page(handle: str) -> str | None:
    """The content page that has that slug, or once had it."""
    page = published.once_at(slugify(anyascii(handle)))
    return page.url if page else None


def _policy(handle: str) -> str | None:
    """The page of that name, or of its first word: "refund-policy" is "returns"."""
    first = handle.partition("-")[0]
    names = [handle, first, POLICY_NAMES.get(first, "")]
    renamed = slugs.renamed_policies(names)
    for slug in names:
        if policy := policies().get(renamed.get(slug, slug)):
            return policy.get_absolute_url()
    return None
