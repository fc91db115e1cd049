"""What a menu can point to. A target that shoppers could not use now has no link."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy, pgettext_lazy

from agentia.storefront import features
from agentia.storefront.pages.destinations import for_shoppers, has_pieces
from agentia.storefront.pages.links import is_page
from agentia.storefront.pages.published import pages
from catalog.links import with_query
from catalog.models import Category
from catalog.search.filters import values
from catalog.search.finding import counts, find
from catalog.search.query import Query
from catalog.services import showcases
from catalog.services.labels import label_of
from catalog.services.shop import policies
from catalog.translations import translated
from orders.giftcards.issuing import any_issued
from shop.current import get_shop, setting
from shop.models import Shop

ADDRESS, HEADING = "address", "heading"


@dataclass
class Link:
    label: str
    url: str = ""
    #: Whether it leads to something other than one of the shop's pages.
    leaves: bool = False
    children: list["Link"] = field(default_factory=list)


@dataclass(frozen=True)
class Fixed:
    """One of the pages that every shop has."""

    label: Any
    route: str
    query: str = ""
    is_offered: Callable[[], object] = lambda: True


def _has_reductions() -> bool:
    return find(Query(reduced=True), limit=1).total > 0


def _is_demo() -> bool:
    return get_shop().kind == Shop.Kind.DEMO


FIXED = {
    "home": Fixed(gettext_lazy("Home"), "home"),
    "all": Fixed(gettext_lazy("The collection"), "products"),
    "new": Fixed(gettext_lazy("New in"), "products", "?sortBy=newest"),
    "reduced": Fixed(gettext_lazy("Reduced"), "products", "?reduced=on", _has_reductions),
    "designers": Fixed(gettext_lazy("Designers"), "designers", "", showcases.designers_on_sale),
    "fitting": Fixed(gettext_lazy("Book a fitting"), "fitting", "", features.has_fittings),
    "sizes": Fixed(gettext_lazy("Size guide"), "size_guide", "", features.has_size_guide),
    "gifts": Fixed(gettext_lazy("Gift card balance"), "gift_cards", "", any_issued),
    "compare": Fixed(gettext_lazy("Compare"), "compare"),
    "wishlist": Fixed(gettext_lazy("Wishlist"), "wishlist"),
    "orders": Fixed(gettext_lazy("Orders"), "orders"),
    "tools": Fixed(gettext_lazy("Agent tools"), "inspector", "", _is_demo),
}
#: Headings that need no translating by the owner.
HEADINGS = {
    "shop": gettext_lazy("Shop"),
    "categories": gettext_lazy("Categories"),
    "collections": pgettext_lazy("curated collections of pieces", "Edits"),
    "services": gettext_lazy("Services"),
    "care": gettext_lazy("Client care"),
    "about": gettext_lazy("About"),
}


@setting
def category_names() -> dict[str, str]:
    return {str(pk): name for pk, name in Category.objects.values_list("pk", "name")}


def category_sizes(gender: str = "") -> dict[str, int]:
    return counts(Query(gender=gender), ["category"])["category"]


@setting
def _showcases() -> dict[str, showcases.Showcase]:
    found = [*showcases.collections().values(), *showcases.designers().values()]
    return {f"{each.kind}:{each.id}": each for each in found}


def _texts() -> dict[str, Link]:
    found = {f"page:{page.id}": Link(page.title, page.url) for page in pages().values()}
    return found | {
        f"policy:{each.pk}": Link(each.title, each.get_absolute_url())
        for each in policies().values()
    }


def link_to(target: str, *, gender: str = "") -> Link | None:
    """Return a target's name and address. A category keeps to the department that it is under."""
    kind, _, key = target.partition(":")
    if kind == HEADING:
        return Link(str(HEADINGS.get(key, "")))
    if kind == "shop" and (fixed := FIXED.get(key)) and fixed.is_offered():
        return Link(str(fixed.label), reverse(fixed.route) + fixed.query)
    if kind == "gender" and key in values("gender"):
        return Link(label_of("gender", key), with_query(reverse("products"), gender=key))
    if kind == "category" and category_sizes(gender).get(name := category_names().get(key, "\0")):
        return Link(translated(name), with_query(reverse("products"), gender=gender, category=name))
    if (showcase := _showcases().get(target)) and has_pieces(showcase):
        return Link(showcase.name, showcase.url)
    return _texts().get(target) if kind in ("page", "policy") else None


def link_to_address(address: str) -> Link | None:
    """Return a link to a typed address. A path is put in the reader's language."""
    url = for_shoppers(address)
    return Link("", url, leaves=not is_page(address)) if url else None


def choices() -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the editor's groups of targets, each with their names."""
    yield "Your own", {ADDRESS: "An address…", HEADING: "A heading, with no link"}
    offered = {key: each for key, each in FIXED.items() if key != "tools" or _is_demo()}
    yield "Shop", {f"shop:{key}": str(each.label) for key, each in offered.items()}
    yield "Departments", {f"gender:{key}": label_of("gender", key) for key in values("gender")}
    yield "Collections", _named("collection")
    yield "Pages and policies", {target: link.label for target, link in _texts().items()}
    categories = sorted(category_names().items(), key=lambda pair: pair[1].lower())
    yield "Categories", {f"category:{key}": name for key, name in categories}
    yield "Designers", _named("designer")
    yield "Headings", {f"{HEADING}:{key}": f"{name} (heading)" for key, name in HEADINGS.items()}


def _named(kind: str) -> dict[str, str]:
    return {target: each.name for target, each in _showcases().items() if each.kind == kind}
