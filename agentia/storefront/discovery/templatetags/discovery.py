from collections.abc import Callable
from typing import Any
from urllib.parse import urljoin

from django import template
from django.http import HttpRequest
from django.utils.html import escape, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator

from agentia.storefront.discovery import offers, structured
from agentia.storefront.discovery.addresses import alternates, canonical_path
from agentia.storefront.pages import published
from catalog import shelf
from catalog.look.current import appearance
from catalog.pictures import StoredPicture
from catalog.services import showcases
from catalog.shelf import Piece
from catalog.templatetags.shop import linked_data
from catalog.translations import translated
from shop import languages, markets, money
from shop.current import get_shop
from shop.origin import origin_of
from webmcp.registry import Tool

register = template.Library()


def _script(graph: structured.Node) -> SafeString:
    return linked_data({"@context": structured.SCHEMA, **graph})


def _kept(piece: Piece, origin: str, work: Callable[[str, Piece], str]) -> str:
    """One copy for each piece, since a request chooses its own Host header."""
    return shelf.remembered_for(piece, work, lambda: work(origin, piece), given=origin)


def _meta(properties: dict[str, str]) -> str:
    given = ((name, value) for name, value in properties.items() if value)
    return format_html_join("", '<meta property="{}" content="{}">', given)


def _og_locale() -> str:
    """Open Graph wants a country too, and takes American English where nothing is said."""
    code = languages.active()
    return "" if code == "en" else f"{code}_{code.upper()}"


def _shop_tags() -> str:
    shop = get_shop()
    text = translated(shop.introduction or shop.headline)
    names = {"og:site_name": shop.name, "og:title": shop.name, "og:locale": _og_locale()}
    return _meta({**names, "og:type": "website", "og:description": text})


def _titled_tags(origin: str, title: str, text: str, picture: StoredPicture | None) -> str:
    properties = {
        "og:site_name": get_shop().name,
        "og:locale": _og_locale(),
        "og:type": "website",
        "og:title": title,
        "og:description": text,
        "og:image": urljoin(origin, picture.url) if picture else "",
    }
    return _meta(properties)


def _sharing_tags(origin: str) -> str:
    """Return the tags of the shop's own picture, for a page that has none."""
    if not (picture := appearance().files.get("sharing")):
        return ""
    size = {"og:image:width": str(picture.width), "og:image:height": str(picture.height)}
    tags = _meta({"og:image": urljoin(origin, picture.url), **size})
    return f'{tags}<meta name="twitter:card" content="summary_large_image">'


def _piece_tags(origin: str, piece: Piece) -> str:
    shop = get_shop()
    properties = {
        "og:site_name": shop.name,
        "og:locale": _og_locale(),
        "og:type": "product",
        "og:title": piece.name,
        "og:description": Truncator(offers.description(piece)).chars(200),
        "product:price:amount": money.plain(piece.cheapest.price),
        "product:price:currency": markets.current().currency,
        "product:availability": "in stock" if piece.in_stock else "out of stock",
    }
    for picture in piece.pictures[:1]:
        properties["og:image"] = urljoin(origin, picture.url)
        properties["og:image:alt"] = picture.alt or piece.name
    return _meta(properties)


def _piece_script(origin: str, piece: Piece) -> str:
    return _script(structured.piece_graph(origin, piece))


@register.simple_tag
def page_tags(request: HttpRequest, piece: Piece | str) -> SafeString:
    """The canonical link, the page's other languages and Open Graph tags."""
    origin = origin_of(request)
    if isinstance(piece, Piece) and request.path_info.startswith("/products/"):
        path, tags = piece.url, _kept(piece, origin, _piece_tags)
    elif shown := showcases.of_route(request.resolver_match):
        path = canonical_path(request)
        tags = _titled_tags(origin, shown.name, shown.summary, shown.picture)
    elif page := published.of_route(request.resolver_match):
        path, tags = page.url, _titled_tags(origin, page.title, page.description, page.picture)
    else:
        path = canonical_path(request)
        tags = shelf.remembered_html("shop tags", _shop_tags, only=True)
    url = escape(origin + path)
    link = f'<link rel="canonical" href="{url}"><meta property="og:url" content="{url}">'
    for code, other in alternates(path).items():
        link += f'<link rel="alternate" hreflang="{code}" href="{escape(origin + other)}">'
    if 'property="og:image"' not in tags:
        link += _sharing_tags(origin)
    return mark_safe(link + tags)


@register.simple_tag
def shop_data(request: HttpRequest) -> SafeString:
    origin = origin_of(request)
    return shelf.remembered(("shop data", origin), lambda: _script(structured.shop_graph(origin)))


@register.simple_tag
def listing_data(request: HttpRequest, listing: Any) -> SafeString:
    origin = origin_of(request)

    def graph() -> structured.Node:
        if listing.showcase:
            return structured.showcase_graph(origin, listing.showcase, listing.pieces)
        return structured.listing_graph(origin, listing.title, listing.pieces)

    return shelf.remembered(("listing data", origin, listing.key), lambda: _script(graph()))


@register.simple_tag
def designers_data(request: HttpRequest) -> SafeString:
    origin = origin_of(request)
    return shelf.remembered(
        ("designers data", origin),
        lambda: _script(structured.designers_graph(origin, showcases.designers_on_sale())),
    )


@register.simple_tag
def piece_data(request: HttpRequest, piece: Piece) -> str:
    return _kept(piece, origin_of(request), _piece_script)


@register.filter
def asks(item: Tool) -> bool:
    return item.needs_consent("browser")
