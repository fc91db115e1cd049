"""OpenAI's product feed: a JSON object on each line."""

import json

from agentia.storefront.discovery import offers
from agentia.storefront.discovery.feeds import columns
from agentia.storefront.discovery.offers import Availability, Offer
from catalog.shelf import Piece
from catalog.translations import translated
from shop import languages, markets
from shop.current import get_shop

AVAILABILITY = {
    Availability.IN_STOCK: "in_stock",
    Availability.SOLD_OUT: "out_of_stock",
    Availability.PREORDER: "pre_order",
    Availability.BACKORDER: "backorder",
}


def row(origin: str, piece: Piece, offer: Offer) -> str:
    item, common, days = offer.item, columns.common(piece, offer), offers.returns().days
    is_dated = offer.availability is Availability.PREORDER
    fields = {
        "item_id": str(item.id),
        "url": offer.url,
        "image_url": next(iter(offer.images), ""),
        "additional_image_urls": offer.images[1:][: columns.MAX_MORE_IMAGES],
        "availability": AVAILABILITY[offer.availability],
        "availability_date": str(item.ships_on) if is_dated else "",
        **common,
        "product_category": translated(piece.category),
        "seller_name": get_shop().name,
        "seller_url": origin + languages.local_path("/"),
        "target_countries": [markets.current().country],
        "store_country": markets.home().country,
        "is_eligible_search": True,
        "is_eligible_checkout": False,  # the buyer pays on the shop's own page
        "accepts_returns": bool(days),
        "return_deadline_in_days": days or "",
    }
    if len(piece.items) > 1:
        options = {"color": common["color"], "size": item.size, "style": translated(item.style)}
        fields |= {
            "group_id": f"product-{piece.id}",
            "item_group_title": piece.name[: columns.MAX_TITLE_LENGTH],
            "listing_has_variations": True,
            "variant_dict": {name: value for name, value in options.items() if value},
        }
    return (
        json.dumps({name: value for name, value in fields.items() if value not in ("", [])}) + "\n"
    )
