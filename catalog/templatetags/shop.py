"""Tags and filters that every template has."""

from typing import Any

import nh3
from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token
from django.template.loader import render_to_string
from django.utils.html import linebreaks
from django.utils.safestring import SafeString, mark_safe

from catalog import money as amounts
from catalog import shelf
from catalog.shelf import Piece

register = template.Library()

PROSE = nh3.Cleaner(
    tags={"p", "br", "em", "i", "strong", "b", "ul", "ol", "li", "a"}
    | {"table", "thead", "tbody", "tr", "th", "td"},
    attributes={"a": {"href"}},
    url_schemes={"https", "http", "mailto"},
)


@register.filter
def money(minor: int, currency: str = "") -> str:
    return amounts.display(minor, currency)


@register.filter
def prose(text: str) -> SafeString:
    """A description, typed as text or as HTML, with all but simple formatting removed."""
    return mark_safe(PROSE.clean(text if "</" in text or "<br" in text else linebreaks(text, True)))


@register.simple_tag
def card(piece: Piece, eager: bool = False) -> SafeString:
    """A piece as listings show it. With `eager`, its picture is not left for later."""
    if "card" not in piece.memo:
        piece.memo["card"] = render_to_string("catalog/card.html", {"piece": piece})
    html = piece.memo["card"]
    return mark_safe(html.replace('loading="lazy"', 'fetchpriority="high"', 1) if eager else html)


class Remember(template.Node):
    def __init__(self, keys: list[FilterExpression], body: NodeList) -> None:
        self.keys, self.body = keys, body

    def render(self, context: Any) -> str:
        key = (self, *(key.resolve(context) for key in self.keys))
        return shelf.remembered(key, lambda: self.body.render(context))


@register.tag
def remember(parser: Parser, token: Token) -> Remember:
    """`{% remember key… %}…{% endremember %}` is rendered once for each value of its keys.

    It lasts until anything in the catalogue changes. Nothing of the visitor's may be inside.
    """
    body = parser.parse(("endremember",))
    parser.delete_first_token()
    return Remember([parser.compile_filter(key) for key in token.split_contents()[1:]], body)
