"""A listing's tags. It has hundreds of options, so all listings share their markup."""

import secrets
from html import escape

from django import template
from django.utils.safestring import SafeString

from catalog.templatetags.parts import URL_GAP, shared_parts
from catalog.views.facets import Facet, Option

register = template.Library()

COUNT_GAP = secrets.token_hex(16)
SEARCH_BOX = 'data-phrase=""'  # escaped text holds no quotation mark, so only markup can hold this


@register.simple_tag
def facet_options(facet: Facet, options: list[Option]) -> SafeString:
    """Draw each of a facet's options with `catalog/facet_option.html`."""
    render, drawn = shared_parts(), []
    common = {"facet": facet.name, "url": URL_GAP, "count": COUNT_GAP}
    for value, label, url, chosen, count, depth in options:
        own = {"value": value, "name": label, "chosen": chosen, "depth": depth}
        html = render("catalog/facet_option.html", **own, **common)
        drawn.append(html.replace(URL_GAP, escape(url)).replace(COUNT_GAP, str(count)))
    return SafeString("".join(drawn))


@register.filter
def with_phrase(masthead: SafeString, phrase: str) -> SafeString:
    """Put what was searched for into the box of the masthead, which all pages share."""
    if not phrase:
        return masthead
    return SafeString(masthead.replace(SEARCH_BOX, f'value="{escape(phrase[:200])}"', 1))
