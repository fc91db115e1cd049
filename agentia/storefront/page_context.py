"""What an agent is told of a page."""

from collections.abc import Callable
from itertools import islice
from typing import Any
from urllib.parse import unquote

from django.utils import timezone

from agentia.fittings import availability
from catalog import links, shelf
from catalog.services import showcases
from catalog.tools.describing import brief
from catalog.views.comparison import compared
from catalog.views.listing import Listing
from catalog.views.product import Showing
from webmcp.errors import Result
from webmcp.page import Page

MAX_LISTED = 8
MAX_COLLECTIONS = 20


def _collections(page: Page, arguments: dict[str, Any]) -> Result:
    slugs = list(islice(showcases.collections(), MAX_COLLECTIONS))
    return {"collections": slugs} if slugs else {}


def _listing(page: Page, arguments: dict[str, Any]) -> Result:
    shown = showcases.of_route(page.match)
    listing = Listing(page.query, shown)
    return {
        **({"title": shown.name} if shown else _collections(page, arguments)),
        "filters": links.filters_of(listing.asked),
        "total": listing.total,
        **({"relaxed": [part.value for part in listing.relaxed]} if listing.relaxed else {}),
        "firstShown": [piece.slug for piece in listing.pieces[:MAX_LISTED]],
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


def _fitting(page: Page, arguments: dict[str, Any]) -> Result:
    book = availability.current_book()
    free = availability.free_slots(book, timezone.localdate()) if book else ()
    return {
        "nextSlots": [availability.date_and_time(slot.starts) for slot in islice(free, MAX_LISTED)]
    }


SIGHTS: dict[str, Callable[[Page, dict[str, Any]], Result]] = {
    "home": _collections,
    "products": _listing,
    "collection": _listing,
    "designer": _listing,
    "product_detail": _product,
    "compare": _comparison,
    "fitting": _fitting,
}


def name_of(page: Page) -> str:
    """As navigate_to_page calls it."""
    name = (page.match and page.match.url_name) or "other"
    return "product_detail" if name == "product" else name


def sight_of(page: Page) -> Result:
    look = SIGHTS.get(name_of(page))
    return look(page, page.match.kwargs) if look and page.match else {}
