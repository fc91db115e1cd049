"""The columns that Google's feed and OpenAI's have in common."""

from typing import Any

from agentia.storefront.discovery import offers
from agentia.storefront.discovery.offers import Offer
from catalog.services.labels import label_of
from catalog.shelf import Piece
from shop import markets, money
from shop.current import get_shop

MAX_TITLE_LENGTH = 150
MAX_CODE_LENGTH = 70
MAX_MORE_IMAGES = 10


def price(amount: int) -> str:
    return f"{money.plain(amount)} {markets.current().currency}"


def common(piece: Piece, offer: Offer) -> dict[str, Any]:
    item = offer.item
    return {
        "title": offer.title[:MAX_TITLE_LENGTH],
        "description": offers.description(piece) or offer.title,
        "brand": (piece.brand or get_shop().name)[:MAX_CODE_LENGTH],
        "gtin": offer.gtin,
        "mpn": "" if offer.gtin or len(item.sku) > MAX_CODE_LENGTH else item.sku,
        "condition": "new",
        "price": price(item.was or item.price),
        "sale_price": price(item.price) if item.was else "",
        "color": label_of("color", item.color),
        "size": item.size,
        "material": piece.facts.get("fabric", "")[:MAX_TITLE_LENGTH],
        "gender": offers.GENDERS.get(piece.gender, "unisex"),
        "age_group": "adult",
    }
