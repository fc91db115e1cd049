"""The tools that look at pieces, and at the shop's policies."""

from urllib.parse import urljoin

from django.http import HttpRequest

from catalog import forms, links
from catalog.search.words import text_of
from catalog.services import advice, colorways, policy_search, safety, shop
from catalog.services.choosing import get_piece, get_pieces, matching_items
from catalog.services.labels import label_of
from catalog.services.reviews import reviews_of
from catalog.shelf import Item, Piece
from catalog.tools import outputs
from catalog.tools.describing import brief, remote_links, variant
from shop import markets, money
from shop.origin import origin_of
from webmcp import budget, page
from webmcp.budget import Paged
from webmcp.errors import Refusal, Result
from webmcp.forms import PagedForm
from webmcp.redact import Public
from webmcp.registry import tool


class PagedProductForm(PagedForm, forms.ProductForm):
    pass


class PagedVariantForm(PagedForm, forms.VariantForm):
    pass


class PagedComparisonForm(PagedForm, forms.ComparisonForm):
    pass


@tool(
    form=forms.ProductForm,
    read_only=True,
    untrusted=True,
    optional=("reviews", "imageByColor", "description", "euRepresentative", "maker", "otherColors"),
    output=outputs.DETAILS,
)
def get_product_details(request: HttpRequest, *, product_id: str) -> Result:
    """A piece's description, fabric, fit, care, price, sizes, reviews, links."""
    piece = get_piece(product_id)
    reviews = [
        {"rating": review.rating, "text": _shortened(review.body, 220)}
        | ({"sample": True} if review.is_sample else {})
        for review in reviews_of(piece)[:2]
    ]
    site = origin_of(request)
    about = {
        "url": urljoin(site, piece.url),
        "image": piece.pictures and urljoin(site, piece.pictures[0].url),
        "imageByColor": _images_by_color(site, piece),
        "currency": markets.current().currency,
        "brand": piece.brand,
        "category": piece.category,
        "gender": piece.gender,
        **piece.facts,
        **_safety(piece),
        "otherColors": [_colorway(other) for other in colorways.others(piece)],
        "description": _shortened(text_of(piece.description), 600),
        "rating": piece.rating,
        "reviewCount": piece.review_count,
        "reviews": reviews,
    }
    about = {key: value for key, value in about.items() if value}
    return {"product": brief(piece) | about | remote_links(piece)}


def _shortened(text: str, length: int) -> str:
    """Return the text on one line, cut after a word if it is too long."""
    if len(text := " ".join(text.split())) <= length:
        return text
    start = text[: length - 1]
    return f"{start.rpartition(' ')[0] or start[:-1]} …"


def _images_by_color(site: str, piece: Piece) -> dict[str, str]:
    """Return the first picture of each colour that has its own, if there is a choice of colours."""
    pictured = {picture.color for picture in piece.pictures} if len(piece.colors) > 1 else ()
    colors = (color for color in piece.colors if color in pictured)
    return {color: urljoin(site, piece.pictures_of(color)[0].url) for color in colors}


def _safety(piece: Piece) -> Result:
    if not (found := safety.of(piece)):
        return {}
    return {
        "identifier": found.identifier,
        "maker": Public(", ".join(found.maker)),
        "euRepresentative": Public(", ".join(found.representative)),
        "warnings": found.warnings,
    }


def _colorway(piece: Piece) -> Result:
    entry: Result = {"productId": piece.slug, "color": label_of("color", colorways.color_of(piece))}
    return entry if piece.in_stock else entry | {"soldOut": True}


def _variants(items: list[Item], offset: int, limit: int | None) -> Result:
    listed = Paged.of([variant(item) for item in items], offset=offset, limit=limit)
    return {"variants": listed, "total": len(items), **money.named_if_foreign()}


@tool(form=PagedProductForm, read_only=True, untrusted=True, output=outputs.VARIANTS)
def get_available_product_variants(
    request: HttpRequest, *, product_id: str, offset: int, limit: int | None
) -> Result:
    """A piece's sizes and colours, with price and stock."""
    return _variants(list(get_piece(product_id).items), offset, limit)


@tool(form=PagedVariantForm, read_only=True, untrusted=True, output=outputs.STOCK)
def check_product_stock(
    request: HttpRequest, *, product_id: str, size: str, color: str, offset: int, limit: int | None
) -> Result:
    """A piece's stock in a size or colour."""
    piece = get_piece(product_id)
    items = matching_items(piece, size=size, color=color)
    result = {"inStock": any(item.ships_now for item in items), **_variants(items, offset, limit)}
    return result if result["inStock"] else result | {"sizesInStock": piece.sizes_in_stock}


@tool(form=PagedComparisonForm, read_only=True, untrusted=True, output=outputs.COMPARISON)
def compare_products(
    request: HttpRequest, *, product_ids: list[str], offset: int, limit: int | None
) -> Result:
    """Compare pieces by price, fabric, fit, care and rating."""
    pieces = get_pieces(product_ids)
    _require_two(len(pieces))
    rows = [
        {"name": row.name, "values": row.values}
        if row.differs
        else {"name": row.name, "same": row.values[0]}
        for row in advice.compare(pieces)
    ]
    ids = [piece.slug for piece in pieces]
    # Long ids would crowd out the comparison, and the caller knows their order.
    named = {"productIds": ids} if budget.size(ids) < budget.RESULT // 3 else {}
    return {
        **named,
        **money.named_if_foreign(),
        "attributes": Paged.of(rows, offset=offset, limit=limit),
    }


def _require_two(count: int) -> None:
    if count < 2:
        raise Refusal("INVALID_INPUT", "Give at least two different pieces.", field="product_ids")


@tool(form=forms.VariantForm, needs_page=True)
def view_product_page(request: HttpRequest, *, product_id: str, size: str, color: str) -> Result:
    """Show a piece's page."""
    piece = get_piece(product_id)
    item = matching_items(piece, size=size, color=color)[0]
    url = links.with_query(piece.url, size=size and item.size, color=color and item.color)
    page.navigate(request, url)
    return {"url": url}


@tool(form=forms.ComparisonPageForm, needs_page=True)
def view_comparison_page(request: HttpRequest, *, product_ids: list[str], view: str) -> Result:
    """Show pieces side by side."""
    pieces = get_pieces(product_ids)
    _require_two(len(pieces))
    url = links.comparison_url(pieces, view)
    page.navigate(request, url)
    return {"url": url, "view": advice.layout(view, len(pieces))}


@tool(form=forms.PolicyQueryForm, read_only=True, output=outputs.PASSAGES)
def search_policies(request: HttpRequest, *, query: str) -> Result:
    """Answer on shipping, returns, care, boutique address or hours."""
    passages = [
        {
            "title": passage.heading or passage.title,
            "text": Public(_shortened(passage.text, 380)),
            "url": page.address(passage.url),
        }
        for passage in policy_search.search(query)[:3]
    ]
    if passages:
        return {"passages": passages}
    topics = [policy.title for policy in shop.policies().values()]
    return {"passages": [], "message": "No policy speaks of that.", "topics": topics}
