"""Pieces and their variants as UCP's products."""

from collections.abc import Mapping, Sequence
from textwrap import shorten
from urllib.parse import urljoin

from agentia.agents.ucp import amounts
from agentia.agents.ucp.protocol import Json, present
from agentia.storefront.discovery import offers
from catalog import links, shelf
from catalog.services.labels import label_of
from catalog.shelf import Item, Piece
from catalog.shelf.pieces import Picture
from catalog.translations import translated
from shop import markets

#: Sets a slug of digits alone apart from a variant's id.
PRODUCT_PREFIX = "product:"
MAX_PICTURES = 10
BRIEF = 600  # characters of a description in a list


def product_id(piece: Piece) -> str:
    return PRODUCT_PREFIX + piece.slug if piece.slug.isdecimal() else piece.slug


def options_of(item: Item) -> dict[str, str]:
    """Return a variant's labels by option name. The names are keys, so they stay in English."""
    color, style, size = label_of("color", item.color), item.style, item.size
    return present(Color=color, Style=translated(style), Size=translated(size))


def selections(options: Mapping[str, str]) -> list[Json]:
    return [{"name": name, "label": label} for name, label in options.items()]


def option_values(piece: Piece) -> dict[str, list[str]]:
    values: dict[str, dict[str, None]] = {}
    for item in piece.items:
        for name, label in options_of(item).items():
            values.setdefault(name, {})[label] = None
    return {name: list(labels) for name, labels in values.items()}


def product(piece: Piece, variants: Sequence[Json], origin: str, *, whole: bool = False) -> Json:
    """Describe a piece with some of its variants. A list has less of its words and pictures."""
    text = offers.description(piece) or piece.name
    listed = [item.was or item.price for item in piece.items] if piece.has_reduction else []
    rating = {"value": piece.rating, "scale_max": 5, "count": piece.review_count}
    return present(
        id=product_id(piece),
        handle=piece.slug,
        title=piece.name,
        description={"plain": text if whole else shorten(text, BRIEF, placeholder=" …")},
        url=_url(piece, origin),
        categories=piece.category and [{"value": piece.category, "taxonomy": "merchant"}],
        price_range=_range([item.price for item in piece.items]),
        list_price_range=_range(listed),
        media=_media(piece.pictures[: MAX_PICTURES if whole else 1], piece, origin),
        options=[
            {"name": name, "values": [{"label": label} for label in labels]}
            for name, labels in option_values(piece).items()
        ],
        variants=list(variants),
        rating=rating if piece.rating else None,
        metadata=present(brand=piece.brand, gender=piece.gender, **piece.facts),
    )


def listed(piece: Piece, items: Sequence[Item], origin: str) -> Json:
    """Describe a piece with these of its variants, from parts that are kept until it changes."""

    def parts() -> tuple[Json, dict[int, Json]]:
        return product(piece, [], origin), {i.id: variant(piece, i, origin) for i in piece.items}

    described, variants = shelf.remembered_for(piece, "ucp", parts, given=origin)
    return described | {"variants": [variants[item.id] for item in items]}


def variant(piece: Piece, item: Item, origin: str) -> Json:
    status = "preorder" if item.is_preorder else "in_stock" if item.in_stock else "out_of_stock"
    own_pictures = piece.pictures_of(item.color)[:1] if len(piece.colors) > 1 else []
    return present(
        id=str(item.id),
        sku=item.sku,
        barcodes=(gtin := offers.gtin(item.barcode)) and [{"type": "GTIN", "value": gtin}],
        title=item.label or piece.name,
        description={"plain": ", ".join(filter(None, [piece.name, item.label]))},
        url=origin + links.variant_url(piece, item),
        price=amounts.price(item.price),
        list_price=item.was and amounts.price(item.was),
        availability={"available": item.in_stock, "status": status},
        options=selections(options_of(item)),
        media=_media(own_pictures, piece, origin),
    )


def _url(piece: Piece, origin: str) -> str:
    """Return the address of the page that shows these prices."""
    country = markets.current().country
    abroad = country if country != markets.home().country else ""
    return origin + links.with_query(piece.url, country=abroad)


def _range(prices: list[int]) -> Json:
    return {"min": amounts.price(min(prices)), "max": amounts.price(max(prices))} if prices else {}


def _media(pictures: Sequence[Picture], piece: Piece, origin: str) -> list[Json]:
    return [
        {"type": "image", "url": urljoin(origin, each.url), "alt_text": each.alt or piece.name}
        for each in pictures
    ]
