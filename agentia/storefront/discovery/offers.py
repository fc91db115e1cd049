"""What JSON-LD and the feeds say of a piece and its variants, in the market in force."""

import re
from enum import Enum
from functools import lru_cache
from html import unescape
from typing import NamedTuple
from urllib.parse import urljoin

import nh3
from stdnum import ean

from cart.rates import Option
from catalog import links
from catalog.shelf import Item, Piece
from orders.services import delivery_options
from orders.services.withdrawal_rights import PERIOD
from shop import consumer_law, markets
from shop.current import get_shop

GENDERS = {"Women": "female", "Men": "male"}
MAX_TEXT_LENGTH = 5_000
#: The start of any tag but those that can stand inside a word.
BREAKING_TAG = re.compile(r"<(?!/?(?:a|b|i|u|s|em|strong|span|sub|sup)\b)", re.IGNORECASE)
#: GS1 keeps these for numbers that a shop makes up for its own tills, and for coupons.
NOT_A_PRODUCT = re.compile(r"0[24]|2|98|99")


class Availability(Enum):
    IN_STOCK = "InStock"
    SOLD_OUT = "OutOfStock"
    PREORDER = "PreOrder"
    BACKORDER = "BackOrder"  # a pre-order with no date


class Offer(NamedTuple):
    item: Item
    title: str
    #: Opens this variant at this price.
    url: str
    images: list[str]
    gtin: str
    availability: Availability
    #: The cheapest way to send it, if there is one.
    shipping: Option | None


class Returns(NamedTuple):
    days: int
    #: Whether the shop pays for sending back, or None where its settings do not say.
    is_free: bool | None


@lru_cache(maxsize=1)  # a piece's variants come one after another
def _plain(html: str) -> str:
    return " ".join(unescape(nh3.clean(BREAKING_TAG.sub(" <", html), tags=set())).split())


def description(piece: Piece) -> str:
    return _plain(piece.description)[:MAX_TEXT_LENGTH]


def of(origin: str, piece: Piece, items: tuple[Item, ...]) -> list[Offer]:
    """Return an offer for each of these variants of the piece."""
    images = {
        color: [urljoin(origin, picture.url) for picture in piece.pictures_of(color)]
        for color in {item.color for item in items}
    }
    return [
        Offer(
            item,
            title=", ".join(filter(None, [piece.name, item.label])),
            url=origin + links.variant_url(piece, item),
            images=images[item.color],
            gtin=gtin(item.barcode),
            availability=_availability(item),
            shipping=None if piece.gift_card else next(iter(delivery_options.for_item(item)), None),
        )
        for item in items
    ]


def gtin(barcode: str) -> str:
    """Return the barcode if it is a number that names a product everywhere."""
    if not (barcode.isascii() and ean.is_valid(barcode)):
        return ""
    number = ean.compact(barcode)
    prefix = number if len(number) == 8 else number.zfill(13)[-13:]
    return "" if NOT_A_PRODUCT.match(prefix) or not int(number) else number


def _availability(item: Item) -> Availability:
    if item.is_preorder:
        return Availability.PREORDER if item.ships_on else Availability.BACKORDER
    return Availability.IN_STOCK if item.in_stock else Availability.SOLD_OUT


def returns() -> Returns:
    """Return the shop's terms, or the right to withdraw where that gives the buyer longer."""
    shop = get_shop()
    if not consumer_law.distance_rules_apply(markets.current().country):
        return Returns(shop.return_days, None)
    return Returns(max(shop.return_days, PERIOD.days), shop.pays_return_postage)
