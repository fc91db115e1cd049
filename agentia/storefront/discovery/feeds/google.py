"""Google Merchant Center's feed: RSS 2.0 with its own namespace."""

import re
from typing import Any
from xml.sax.saxutils import escape

from agentia.storefront.discovery.feeds import columns
from agentia.storefront.discovery.offers import Availability, Offer
from catalog.shelf import Piece
from catalog.translations import translated
from shop import languages, markets
from shop.current import get_shop

START = '<?xml version="1.0" encoding="UTF-8"?>\n<rss version="2.0" xmlns:g="{}"><channel>'
NAMESPACE = "http://base.google.com/ns/1.0"
TAIL = "</channel></rss>\n"
AVAILABILITY = {
    Availability.IN_STOCK: "in_stock",
    Availability.SOLD_OUT: "out_of_stock",
    Availability.PREORDER: "preorder",
    Availability.BACKORDER: "backorder",
}
#: Characters that XML cannot hold, even escaped. One would spoil the whole feed.
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def head(origin: str) -> str:
    shop = get_shop()
    about = translated(shop.introduction or shop.headline)
    channel = {"title": shop.name, "link": origin + languages.local_path("/"), "description": about}
    return f"{START.format(NAMESPACE)}{_elements(channel, prefix='')}\n"


def row(origin: str, piece: Piece, offer: Offer) -> str:
    item, common = offer.item, columns.common(piece, offer)
    is_dated = offer.availability is Availability.PREORDER
    fields = {
        "id": item.id,
        "item_group_id": piece.id,
        "link": offer.url,
        "image_link": offer.images[:1],
        "additional_image_link": offer.images[1:][: columns.MAX_MORE_IMAGES],
        "availability": AVAILABILITY[offer.availability],
        "availability_date": f"{item.ships_on}T00:00Z" if is_dated else "",
        **common,
        "identifier_exists": "" if common["gtin"] or common["mpn"] else "no",
        "product_type": translated(piece.category),
        "shipping_weight": f"{item.grams} g" if item.grams else "",
        "shipping": offer.shipping
        and {
            "country": markets.current().country,
            "service": translated(offer.shipping.rate.name),
            "price": columns.price(offer.shipping.price),
            "min_transit_time": str(offer.shipping.rate.min_days),
            "max_transit_time": str(offer.shipping.rate.max_days),
        },
    }
    return f"<item>{_elements(fields)}</item>\n"


def _elements(fields: dict[str, Any], prefix: str = "g:") -> str:
    """Write an element for each value that is not empty, and for each one of a list."""
    return "".join(
        f"<{prefix}{name}>{_content(value)}</{prefix}{name}>"
        for name, given in fields.items()
        if given
        for value in (given if isinstance(given, list) else [given])
    )


def _content(value: Any) -> str:
    return _elements(value) if isinstance(value, dict) else escape(NOT_XML.sub(" ", str(value)))
