"""The shop, a listing and a piece in schema.org's terms."""

from collections.abc import Sequence
from html import unescape
from typing import Any
from urllib.parse import urljoin

import nh3
from django.db.models import Avg, Count

from agentia.storefront.discovery.addresses import LISTING
from catalog import links
from catalog.look.current import appearance
from catalog.models import Review
from catalog.services.showcases import Showcase
from catalog.shelf import Item, Piece
from catalog.translations import translated
from shop import languages, markets, money
from shop.current import get_shop

Node = dict[str, Any]

SCHEMA = "https://schema.org"
AUDIENCES = {"Women": "female", "Men": "male"}
MAX_TEXT_LENGTH = 5_000
MAX_VARIANTS = 100
MAX_DESIGNERS = 100


def node(kind: str, **properties: Any) -> Node:
    return {"@type": kind, **{name: value for name, value in properties.items() if value}}


def plain_text(html: str) -> str:
    return " ".join(unescape(nh3.clean(html.replace("<", " <"), tags=set())).split())


def shop_graph(origin: str) -> Node:
    shop = get_shop()
    home, listing = (origin + languages.local_path(path) for path in ("/", LISTING))
    search = node("SearchAction", target=f"{listing}?q={{search_term_string}}")
    search["query-input"] = "required name=search_term_string"
    logo = appearance().files.get("print_logo")
    store = node(
        "OnlineStore",
        logo=urljoin(origin, logo.url) if logo else "",
        name=shop.name,
        url=f"{origin}/",
        description=translated(shop.introduction),
        address=", ".join(shop.address.splitlines()),
    )
    return node(
        "WebSite",
        name=shop.name,
        url=home,
        inLanguage=languages.active(),
        publisher=store,
        potentialAction=search,
    )


def listing_graph(origin: str, title: str, pieces: Sequence[Piece]) -> Node:
    entries = [
        node("ListItem", position=position, name=piece.name, url=origin + piece.url)
        for position, piece in enumerate(pieces, start=1)
    ]
    return node("ItemList", name=title, itemListElement=entries)


def showcase_graph(origin: str, shown: Showcase, pieces: Sequence[Piece]) -> Node:
    return node(
        "CollectionPage",
        name=shown.name,
        url=origin + shown.url,
        description=shown.description,
        image=shown.picture and urljoin(origin, shown.picture.url),
        inLanguage=languages.active(),
        about=shown.kind == "designer" and node("Brand", name=shown.name),
        mainEntity=listing_graph(origin, shown.name, pieces),
    )


def designers_graph(origin: str, designers: Sequence[Showcase]) -> Node:
    entries = [
        node("ListItem", position=position, name=designer.name, url=origin + designer.url)
        for position, designer in enumerate(designers[:MAX_DESIGNERS], start=1)
    ]
    return node("ItemList", numberOfItems=len(designers), itemListElement=entries)


def piece_graph(origin: str, piece: Piece) -> Node:
    images = [urljoin(origin, picture.url) for picture in piece.pictures]
    gender = AUDIENCES.get(piece.gender)
    common = {
        "name": piece.name,
        "url": origin + piece.url,
        "description": plain_text(piece.description)[:MAX_TEXT_LENGTH],
        "image": images,
        "brand": piece.brand and node("Brand", name=piece.brand),
        "category": translated(piece.category),
        "material": piece.facts.get("fabric"),
        "audience": gender and node("PeopleAudience", suggestedGender=gender),
        "aggregateRating": _rating(piece),
    }
    if len(piece.items) == 1:
        return node("Product", **common, **_item(origin, piece, piece.items[0]))
    varies = {"size": piece.sizes, "color": piece.colors}
    image_of = {
        color: [urljoin(origin, picture.url) for picture in piece.pictures_of(color)[:1]]
        for color in {item.color for item in piece.items}
    }
    variants = [
        node(
            "Product",
            name=f"{piece.name}, {i.label}",
            image=image_of[i.color],
            **_item(origin, piece, i),
        )
        for i in piece.items[:MAX_VARIANTS]
    ]
    return node(
        "ProductGroup",
        **common,
        productGroupID=piece.slug,
        variesBy=[f"{SCHEMA}/{name}" for name, options in varies.items() if len(options) > 1],
        hasVariant=variants,
    )


def _item(origin: str, piece: Piece, item: Item) -> Node:
    market = markets.current()
    currency = market.currency
    country = "" if market == markets.home() else market.country  # the address opens at this price
    was = item.was and node(
        "UnitPriceSpecification",
        priceType=f"{SCHEMA}/StrikethroughPrice",
        price=money.plain(item.was),
        priceCurrency=currency,
    )
    offer = node(
        "Offer",
        url=origin + links.with_query(piece.url, size=item.size, color=item.color, country=country),
        price=money.plain(item.price),
        priceCurrency=currency,
        priceSpecification=was,
        availability=f"{SCHEMA}/{'InStock' if item.in_stock else 'OutOfStock'}",
    )
    return {"sku": item.sku, "size": item.size, "color": item.color, "offers": offer}


def _rating(piece: Piece) -> Node | None:
    """Return the rating from shoppers' own reviews. The piece's own counts samples too."""
    if not piece.review_count:
        return None
    real = Review.objects.filter(product=piece.id, published=True, is_sample=False)
    count, mean = real.aggregate(count=Count("pk"), mean=Avg("rating")).values()
    return node("AggregateRating", ratingValue=round(mean, 1), reviewCount=count) if count else None
