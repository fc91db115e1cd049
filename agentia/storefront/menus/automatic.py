"""The menus that a shop has until its owner saves her own."""

from collections.abc import Iterable, Iterator
from itertools import islice

from agentia.storefront.menus import targets
from agentia.storefront.menus.models import Entry
from agentia.storefront.pages.destinations import has_pieces
from agentia.storefront.pages.published import pages
from catalog.search.filters import values
from catalog.search.finding import counts
from catalog.search.query import Query
from catalog.services import showcases
from catalog.services.shop import policies

MAX_IN_PANEL, MAX_IN_COLUMN, MAX_FOOTER_CATEGORIES = 12, 8, 4
SERVICES = ("fitting", "sizes", "gifts", "compare", "wishlist", "orders", "tools")


def main() -> Iterator[Entry]:
    yield Entry("shop:new")
    departments = values("gender")
    if len(departments) > 1:
        for name in departments:
            yield from _group(f"gender:{name}", _categories(name), MAX_IN_PANEL)
    # Pieces of no department are found only here.
    yield from _group("shop:all", _categories(), MAX_IN_PANEL)
    if len(designers := _designers()) > 1:
        yield from _group("shop:designers", designers, MAX_IN_PANEL)
    filled = filter(has_pieces, showcases.collections().values())
    yield from _group("heading:collections", (f"collection:{c.id}" for c in filled), MAX_IN_PANEL)
    yield Entry("shop:reduced")


def footer() -> Iterator[Entry]:
    yield from _group("heading:shop", ["shop:all", *_categories()[:MAX_FOOTER_CATEGORIES]])
    services = (key for key in SERVICES if key != "tools" or targets.FIXED[key].is_offered())
    yield from _group("heading:services", (f"shop:{key}" for key in services))
    yield from _group("heading:care", (f"policy:{each.pk}" for each in policies().values()))
    yield from _group("heading:about", (f"page:{page.id}" for page in pages().values()))


def _group(head: str, members: Iterable[str], limit: int = MAX_IN_COLUMN) -> list[Entry]:
    nested = [Entry(target, nested=True) for target in islice(members, limit)]
    return [Entry(head), *nested] if nested or not head.startswith(targets.HEADING) else []


def _categories(gender: str = "") -> list[str]:
    """Return the categories, largest first."""
    sizes = targets.category_sizes(gender)
    named = [(name, key) for key, name in targets.category_names().items() if sizes.get(name)]
    return [f"category:{key}" for _, key in sorted(named, key=lambda n: (-sizes[n[0]], n[0]))]


def _designers() -> list[str]:
    """Return the designers with the most pieces, in the order of their names."""
    sizes, on_sale = counts(Query(), ["brand"])["brand"], showcases.designers_on_sale()
    largest = sorted(on_sale, key=lambda each: -sizes.get(each.own_name, 0))[:MAX_IN_PANEL]
    return [f"designer:{each.id}" for each in sorted(largest, key=lambda d: d.name.casefold())]
