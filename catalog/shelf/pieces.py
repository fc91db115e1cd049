"""Published products as shoppers see them now: read-only, with campaign prices applied."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache, lru_cache
from sys import intern
from typing import Any, NamedTuple
from urllib.parse import quote

from django.core.files.storage import default_storage
from django.db.models import Min, Q, QuerySet
from django.urls import get_script_prefix
from django.utils.encoding import filepath_to_uri

from catalog.bulk import edits
from catalog.facts.origin import localized
from catalog.models import Campaign, CampaignPrice, Photo, Product, Variant
from catalog.services.labels import label_of
from catalog.services.spelling import OPTIONS
from catalog.shelf import denominations, prior_prices, wordings
from catalog.shelf.pricing import AS_STORED, Basis, Pricing, percent_off
from catalog.shelf.wordings import Translations
from catalog.translations import content_language, translated
from catalog.vocabulary import kinds
from catalog.vocabulary.entries import tokens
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
        return f"{get_script_prefix()}products/{quote(self.slug)}/"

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


def candidates() -> QuerySet[Product]:
    """Return the products that may be on sale: the published, and those that a live job edits."""
    return Product.objects.filter(
        Q(published=True) | Q(pk__in=edits.live(Product).values("row_id"))
    )


def read(ids: Collection[int], campaign_ids: Collection[int], overlay: Overlay) -> Iterator[Piece]:
    """Those of the products that are published and have a variant."""
    prices, placed = _campaign_terms(ids, campaign_ids)
    pictures = defaultdict(list)
    photos = Photo.objects.filter(product__in=ids).exclude(file="")
    for pk, name, alt, copies, color in edits.live_values(
        photos, "product_id", "file", "alt", "renditions", "color"
    ):
        pictures[pk].append(Picture(intern(name), alt, copies or None, intern(color)))
    rows = edits.live_values(
        Product.objects.filter(pk__in=ids),
        *("pk", "tax_class_id", "slug", "name", "brand__name", "category__name", "gender"),
        *("description", "tags", "featured", "review_count", "review_stars", "published"),
        *("size_system", "colorway_group", *DETAILS, "gift_card"),
    )
    products = list(rows)
    cards = {row[0] for row in products if row[-1]}
    items, sold = _items({row[0]: row[1] for row in products}, cards, prices, overlay)
    _name_colors(pictures, items)
    for pk, tax_class_id, *row in products:
        slug, name, brand, category, gender, text, tags, featured, count, stars, *rest = row
        published, size_system, colorway_group, *details, gift_card = rest
        if published and items[pk]:
            yield Piece(
                id=pk,
                slug=slug,
                own_name=name,
                brand=intern(brand or ""),
                category=intern(category or ""),
                gender=intern(gender),
                own_description=text,
                tags=tags,
                featured=overlay.featured.get(pk, featured or pk in placed),
                review_count=count,
                rating=round(stars / count, 1) if count else None,
                details=tuple(map(intern, details)),
                items=_without_name(items[pk], name),
                pictures=tuple(pictures[pk]),
                sold=sold[pk],
                tax_class_id=tax_class_id,
                size_system=intern(size_system),
                colorway_group=colorway_group,
                gift_card=gift_card,
            )


def _name_colors(pictures: dict[int, list[Picture]], items: dict[int, list[Item]]) -> None:
    """Change each picture's colour from an option's spelling to the shop's, or else to none."""
    written = {
        pk: names for pk, own in pictures.items() if (names := {p.color for p in own} - {""})
    }
    unlike = [pk for pk, names in written.items() if names - {item.color for item in items[pk]}]
    if not unlike:
        return
    meanings: dict[tuple[int, str], str] = {}
    rows = Variant.objects.filter(product__in=unlike)
    for pk, color, *options in edits.live_values(rows, "product_id", "color", *OPTIONS):
        meanings |= {(pk, name.casefold()): color for name in (color, *options) if name}
    for pk in unlike:
        pictures[pk] = [
            p._replace(color=meanings.get((pk, p.color.casefold()), "")) for p in pictures[pk]
        ]


def _without_name(items: list[Item], name: str) -> tuple[Item, ...]:
    """Drop an only variant's style if it just repeats the name, as Shopify's "Title" often does."""
    if len(items) == 1 and (style := items[0].style) and set(tokens(style)) <= set(tokens(name)):
        return (items[0]._replace(style=""),)
    return tuple(items)


def add_translations(pieces: Collection[Piece], languages: Collection[str]) -> None:
    """Give pieces that have just been read what those languages say of them."""
    texts = {piece.id: {piece.category, *piece.details} for piece in pieces}
    for piece in pieces:
        texts[piece.id].update(text for item in piece.items for text in (item.color, item.style))
    found = wordings.read(texts, languages)
    for piece in pieces:
        piece.translations = found.get(piece.id)


def _campaign_terms(
    ids: Collection[int], campaign_ids: Collection[int]
) -> tuple[dict[int, int], set[int]]:
    """Where running campaigns overlap, the lowest price wins and every placement holds."""
    if not campaign_ids:
        return {}, set()
    offers = CampaignPrice.objects.filter(campaign__in=campaign_ids, variant__product__in=ids)
    placed = Campaign.featured.through.objects.filter(campaign__in=campaign_ids, product__in=ids)
    lowest = offers.values_list("variant_id").annotate(lowest=Min("price"))
    return dict(lowest), set(placed.values_list("product_id", flat=True))


@lru_cache(maxsize=2048)
def _shared(number: int) -> int:
    """One object for a number that many variants hold, as `intern` gives for a string."""
    return number


_basis = lru_cache(maxsize=16_384)(Basis)


def _items(
    tax_classes: dict[int, int | None],
    gift_cards: Collection[int],
    campaign_prices: dict[int, int],
    overlay: Overlay,
) -> tuple[dict[int, list[Item]], dict[int, int]]:
    """Return the items and the units sold of the products that `tax_classes` has."""
    items: dict[int, list[Item]] = defaultdict(list)
    units: dict[int, int] = defaultdict(int)
    rows = edits.live_values(
        Variant.objects.filter(product__in=list(tax_classes)),
        *("product_id", "pk", "size", "color", "color_family", "style", "sku", "price"),
        *(
            "compare_at",
            "stock",
            "tracked",
            "backorder",
            "ships_on",
            "grams",
            "sold",
            "taxable",
            "market_prices",
        ),
    )
    for product, pk, size, color, family, style, sku, regular, compare_at, *rest in rows:
        stock, tracked, backorder, ships_on, grams, sold, taxable, by_market = rest
        staged, offer = overlay.prices.get(pk), campaign_prices.get(pk)
        if staged is not None and overlay.campaign:
            offer = min(staged, offer or staged)
        elif staged is not None:
            regular = staged
        if product in gift_cards:  # worth its price, so never reduced, and taxed when it is spent
            offer, compare_at, taxable = None, None, False
        fixed = prior_prices.fixed_prices(overlay.fixed_prices.get(pk, by_market))
        basis = _basis(regular, offer, compare_at, tax_classes[product], taxable, fixed)
        items[product].append(
            Item(
                pk,
                intern(size),
                intern(color),
                intern(family),
                style,
                sku,
                *AS_STORED.prices(basis),
                stock if tracked and not backorder else None,
                _shared(grams),
                basis,
                max(stock, 0) if tracked and backorder else 0 if ships_on else None,
                ships_on,
            )
        )
        units[product] += sold
    _add_prior_prices(items.values())
    return items, units


def _add_prior_prices(lists: Collection[list[Item]]) -> None:
    """Give each variant that is said to be reduced what it cost before, in place."""
    bases = {i.id: i.basis for own in lists for i in own if prior_prices.is_announced(i.basis)}
    priors = prior_prices.read(bases) if bases else {}
    for own in lists:
        for n, item in enumerate(own):
            if prior := priors.get(item.id):
                own[n] = item._replace(basis=_basis(*item.basis._replace(prior=prior)))
