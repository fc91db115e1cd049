"""Published products as shoppers see them now: read-only, with campaign prices applied."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote

from django.core.files.storage import default_storage
from django.utils.encoding import filepath_to_uri

from catalog.facts.origin import localized
from catalog.models import Campaign
from catalog.services.labels import label_of
from catalog.shelf import denominations
from catalog.shelf.pricing import AS_STORED, Basis, Pricing, percent_off
from catalog.shelf.wordings import Translations
from catalog.translations import content_language, translated
from catalog.vocabulary import kinds
from shop import languages
from shop.exchange import Exchange

DETAILS = ("fabric", "fit", "collar", "sleeve", "care", "origin")


class Item(NamedTuple):
    """A variant on sale. Its prices are in the currency of the market in force."""

    id: int
    size: str
    color: str
    color_family: str
    style: str  # the options that are neither its size nor its colour
    sku: str
    price: int
    was: int | None  # the higher price that it is reduced from
    stock: int | None  # None when there is no limit
    grams: int
    basis: Basis
    on_hand: int | None = None  # if more can be ordered than the shop has now, how many it has
    ships_on: date | None = None  # the day for the rest, if that is known
    barcode: str = ""

    @property
    def taxable(self) -> bool:
        return self.basis.taxable

    def priced(self, pricing: Pricing) -> "Item":
        price, was = pricing.prices(self.basis)
        return (
            self if (price, was) == (self.price, self.was) else self._replace(price=price, was=was)
        )

    def named_by_price(self, exchange: Exchange) -> "Item":
        """Return a gift card's variant, with the amount in its name as it is in that market."""
        if (exchange.currency, self.price) == (exchange.source, self.basis.regular):
            return self
        size, style = (
            denominations.renamed(name, self.basis.regular, self.price, exchange)
            for name in (self.size, self.style)
        )
        return self._replace(size=size, style=style)

    @property
    def in_stock(self) -> bool:
        """Whether it can be ordered, which a pre-order can."""
        return self.stock is None or self.stock > 0

    @property
    def is_preorder(self) -> bool:
        return self.on_hand == 0 and self.in_stock

    @property
    def ships_now(self) -> bool:
        return self.on_hand != 0 and self.in_stock

    @property
    def label(self) -> str:
        names = (label_of("color", self.color), translated(self.style), translated(self.size))
        return " / ".join(filter(None, names))


@cache
def _folder() -> str:
    """Addresses are unsigned, so all start alike, and a listing need not ask for hundreds."""
    return default_storage.url("")


def picture_url(name: str) -> str:
    return _folder() + filepath_to_uri(name)


class Picture(NamedTuple):
    name: str
    alt: str
    renditions: Mapping[str, str] | None
    color: str = ""  # as its piece's items name it. Without one, it goes with every colour

    @property
    def url(self) -> str:
        return picture_url(self.name)

    @property
    def srcset(self) -> str:
        copies = (self.renditions or {}).items()
        return ", ".join(f"{picture_url(name)} {width}w" for width, name in copies)


@dataclass(slots=True, eq=False)
class Piece:
    id: int
    slug: str
    own_name: str  # in the main language
    brand: str
    category: str
    gender: str
    own_description: str
    tags: str
    featured: bool
    review_count: int
    rating: float | None
    details: tuple[str, ...]  # in the order of DETAILS
    items: tuple[Item, ...]
    pictures: tuple[Picture, ...]
    sold: int
    tax_class_id: int | None = None
    size_system: str = ""
    colorway_group: str = ""
    gift_card: bool = False
    pricing: Pricing = AS_STORED
    translations: Translations | None = None
    #: What `remembered_for` keeps with this piece.
    memo: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """Return the name in the shopper's language, or else in the main one."""
        if self.translations is None:
            return self.own_name
        return self.translations.names.get(content_language(), self.own_name)

    @property
    def description(self) -> str:
        if self.translations is None:
            return self.own_description
        return self.translations.descriptions.get(content_language(), self.own_description)

    @property
    def url(self) -> str:
        return f"{languages.active_prefix()}products/{quote(self.slug)}/"

    @property
    def kind(self) -> str:
        return kinds.of(self.category, self.own_name)

    @property
    def cheapest(self) -> Item:
        return min(self.items, key=lambda item: (not item.in_stock, item.price))

    @property
    def price_varies(self) -> bool:
        return len({item.price for item in self.items}) > 1

    @property
    def has_reduction(self) -> bool:
        return any(item.was for item in self.items)

    @property
    def percent_off(self) -> int:
        item = self.cheapest
        return percent_off(item.price, item.was)

    @property
    def in_stock(self) -> bool:
        return any(item.in_stock for item in self.items)

    @property
    def sizes(self) -> list[str]:
        return list(dict.fromkeys(item.size for item in self.items if item.size))

    @property
    def sizes_in_stock(self) -> list[str]:
        return list(dict.fromkeys(item.size for item in self.items if item.size and item.ships_now))

    @property
    def is_preorder(self) -> bool:
        """Whether it can be ordered, but only as a pre-order."""
        return self.in_stock and not any(item.ships_now for item in self.items)

    @property
    def colors(self) -> list[str]:
        return list(dict.fromkeys(item.color for item in self.items if item.color))

    @property
    def facts(self) -> dict[str, str]:
        """Return the details that it has, in the shopper's language."""
        facts = {name: translated(value) for name, value in self.own_facts.items()}
        if "origin" in facts:
            facts["origin"] = localized(facts["origin"], languages.active())
        return facts

    @property
    def own_facts(self) -> dict[str, str]:
        return {name: value for name, value in zip(DETAILS, self.details, strict=True) if value}

    def pictures_of(self, color: str = "") -> Sequence[Picture]:
        """Return a colour's own pictures, then those of every colour, or else all there are.

        Without a colour, they are those that go with the first picture.
        """
        if not color:
            lead = self.pictures[0].color if self.pictures else ""
            return [p for p in self.pictures if p.color in (lead, "")] if lead else self.pictures
        fitting = [picture for picture in self.pictures if picture.color in (color, "")]
        word = color.casefold() if len(self.colors) > 1 else ""
        fitting.sort(key=lambda p: (not (word and p.color), word not in p.alt.casefold()))
        return fitting or self.pictures

    def item(self, variant_id: int) -> Item | None:
        return next((item for item in self.items if item.id == variant_id), None)

    def priced(self, pricing: Pricing) -> "Piece":
        """Return a copy with other prices, and with nothing remembered."""
        items = tuple(item.priced(pricing) for item in self.items)
        if self.gift_card and (exchange := pricing.exchange):
            items = tuple(item.named_by_price(exchange) for item in items)
        return replace(self, items=items, pricing=pricing, memo={})


@dataclass(frozen=True)
class Overlay:
    """Changes that are not live, laid over the catalogue for a preview."""

    product_ids: Collection[int] = ()
    prices: Mapping[int, int] = field(default_factory=dict)  # by variant
    #: By variant, as `Variant.market_prices` holds them.
    fixed_prices: Mapping[int, Any] = field(default_factory=dict)
    featured: Mapping[int, bool] = field(default_factory=dict)  # by product
    campaign: Campaign | None = None
    withdrawn: Campaign | None = None  # a live campaign to leave out
    source: Any = None  # what is being previewed
