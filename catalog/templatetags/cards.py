"""Tags for a piece's card, picture and price. Each has a template that a theme may override."""

from html import escape

from django import template
from django.template import Context
from django.utils.safestring import SafeString

from catalog import shelf
from catalog.links import options_asked, piece_url, with_query
from catalog.search.query import Query
from catalog.search.sizes import converted
from catalog.shelf import Item, Picture, Piece
from catalog.templatetags.parts import URL_GAP, render_part, shared_parts
from catalog.templatetags.remember import TOKEN_GAP, with_token
from shop.current import get_shop

register = template.Library()
register.filter(piece_url)

IN_A_GRID = "(min-width: 56rem) 24vw, calc(50vw - 1rem)"


@register.simple_tag(name="picture")
def picture_tag(
    picture: Picture | None = None, *, alt: str = "", sizes: str = IN_A_GRID, eager: bool = False
) -> SafeString:
    """Draw a picture, or a hanger for a missing one. With `eager`, it is not left for later."""
    if not picture:
        return shared_parts()("catalog/picture.html")
    return render_part("catalog/picture.html", picture=picture, alt=alt, sizes=sizes, eager=eager)


@register.filter
def picture_of(piece: Piece | None, chosen: object) -> Picture | None:
    """Return a piece's first picture in the colour of a variant, an order's line or a query."""
    if not (piece and piece.pictures):
        return None
    if isinstance(chosen, Query):
        return piece.pictures_of(options_asked(piece, chosen).get("color", ""))[0]
    return piece.pictures_of(getattr(chosen, "color", ""))[0]


@register.simple_tag
def price(item: Item, varies: bool = False) -> SafeString:
    """Draw a variant's price, and the one that it is reduced from."""
    return shared_parts()("catalog/price.html", price=item.price, was=item.was, varies=varies)


@register.simple_tag(takes_context=True)
def card(context: Context, piece: Piece, eager: bool = False, query: Query | None = None) -> str:
    """Draw a piece as listings show it. It opens in the size and colour that `query` asks for."""

    approximate = converted(piece, query.size).own if query and query.size else ""
    options = options_asked(piece, query)
    color = options.get("color", "")

    def render() -> str:
        values = {"piece": piece, "url": URL_GAP, "eager": eager, "csrf_token": TOKEN_GAP}
        values["pictures"] = piece.pictures_of(color)
        return render_part(
            "catalog/card.html", shop=get_shop(), approximate_size=approximate, **values
        )

    html = shelf.remembered_for(piece, ("card", bool(eager), approximate, color), render)
    return with_token(
        html.replace(URL_GAP, escape(with_query(piece.url, **options) if options else piece.url)),
        context,
    )
