"""The shop, a listing and a piece in schema.org's terms."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urljoin

from django.db.models import Avg, Count

from agentia.storefront.discovery import offers
from agentia.storefront.discovery.addresses import LISTING
from agentia.storefront.discovery.offers import Availability, Offer
from cart.rates import Option
from catalog.look.current import appearance
from catalog.models import Review
from catalog.services.labels import label_of
from catalog.services.showcases import Showcase
from catalog.shelf import Piece
from catalog.translations import translated
from shop import languages, markets, money
from shop.current import get_shop

Node = dict[str, Any]

SCHEMA = "https://schema.org"
MAX_VARIANTS = 100
MAX_DESIGNERS = 100


def node(kind: str, **properties: Any) -> Node:
    return {"@type": kind, **{name: value for name, value in properties.items() if value}}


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
    gender = offers.GENDERS.get(piece.gender)
    common = {
        "name": piece.name,
        "url": origin + piece.url,
        "description": offers.description(piece),
        "image": [urljoin(origin, picture.url) for picture in piece.pictures],
        "brand": piece.brand and node("Brand", name=piece.brand),
        "category": translated(piece.category),
        "material": piece.facts.get("fabric"),
        "audience": gender and node("PeopleAudience", suggestedGender=gender),
        "aggregateRating": _rating(piece),
    }
    on_offer = offers.of(origin, piece, piece.items[:MAX_VARIANTS])
    terms = _Terms(origin + piece.url)
    if len(on_offer) == 1:
        return node("Product", **common, **_variant(on_offer[0], terms))
    varies = {"size": piece.sizes, "color": piece.colors}
    variants = [
        node("Product", name=o.title, url=o.url, image=o.images[:1], **_variant(o, terms))
        for o in on_offer
    ]
    return node(
        "ProductGroup",
        **common,
        productGroupID=piece.slug,
        variesBy=[f"{SCHEMA}/{name}" for name, options in varies.items() if len(options) > 1],
        hasVariant=variants,
    )


class _Terms:
    """Spells out terms the first time that a page gives them, and refers to them after that."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.given: list[Node] = []

    def once(self, terms: Node) -> Node:
        is_new = terms not in self.given
        if is_new:
            self.given.append(terms)
        return {
            "@id": f"{self.url}#terms-{self.given.index(terms) + 1}",
            **(terms if is_new else {}),
        }


def _variant(offer: Offer, terms: _Terms) -> Node:
    item, currency = offer.item, markets.current().currency
    was = item.was and node(
        "UnitPriceSpecification",
        priceType=f"{SCHEMA}/StrikethroughPrice",
        price=money.plain(item.was),
        priceCurrency=currency,
    )
    sale = node(
        "Offer",
        url=offer.url,
        price=money.plain(item.price),
        priceCurrency=currency,
        priceSpecification=was,
        availability=f"{SCHEMA}/{offer.availability.value}",
        availabilityStarts=offer.availability is Availability.PREORDER and str(item.ships_on),
        itemCondition=f"{SCHEMA}/NewCondition",
        shippingDetails=offer.shipping and terms.once(_shipping(offer.shipping)),
        hasMerchantReturnPolicy=terms.once(_return_policy()),
    )
    codes = {"sku": item.sku or str(item.id), "gtin": offer.gtin}
    return {**codes, "size": item.size, "color": label_of("color", item.color), "offers": sale}


def _shipping(option: Option) -> Node:
    market, rate = markets.current(), option.rate
    days = node("QuantitativeValue", unitCode="DAY")
    days |= {"minValue": rate.min_days, "maxValue": rate.max_days}
    return node(
        "OfferShippingDetails",
        shippingRate=node(
            "MonetaryAmount", value=money.plain(option.price), currency=market.currency
        ),
        shippingDestination=node("DefinedRegion", addressCountry=market.country),
        deliveryTime=node("ShippingDeliveryTime", transitTime=days),
    )


def _return_policy() -> Node:
    days, is_free = offers.returns()
    window = "FiniteReturnWindow" if days else "NotPermitted"
    fees = "FreeReturn" if is_free else "ReturnFeesCustomerResponsibility"
    return node(
        "MerchantReturnPolicy",
        applicableCountry=markets.current().country,
        returnPolicyCategory=f"{SCHEMA}/MerchantReturn{window}",
        merchantReturnDays=days,
        returnMethod=days and f"{SCHEMA}/ReturnByMail",
        returnFees=is_free is not None and f"{SCHEMA}/{fees}",
    )


def _rating(piece: Piece) -> Node | None:
    """Return the rating from shoppers' own reviews. The piece's own counts samples too."""
    if not piece.review_count:
        return None
    real = Review.objects.filter(product=piece.id, published=True, is_sample=False)
    count, mean = real.aggregate(count=Count("pk"), mean=Avg("rating")).values()
    return node("AggregateRating", ratingValue=round(mean, 1), reviewCount=count) if count else None
