"""A listing's tags. It has hundreds of options, so all listings share their markup."""

import secrets
from collections.abc import Iterator
from dataclasses import replace
from html import escape

from django import template
from django.forms import BoundField
from django.utils.safestring import SafeString

from catalog import shelf
from catalog.forms import ListingForm, QueryForm
from catalog.search.query import LIST_FILTERS
from catalog.templatetags.parts import URL_GAP, render_part, shared_parts
from catalog.views.facets import Facet, Option
from catalog.views.listing import Listing
from shop import markets
from webmcp.forms import listable
from webmcp.schema import choices_of

register = template.Library()

COUNT_GAP, FACETS_GAP, SORTS_GAP, PHRASE_GAP = (secrets.token_hex(16) for _ in range(4))
OPTIONS_GAP, SEARCH_GAP = secrets.token_hex(16), secrets.token_hex(16)
SET_BY_LINKS = {"q", "gender", *LIST_FILTERS, "sort_by"}
SEARCH_BOX = 'data-phrase=""'  # escaped text holds no quotation mark, so only markup can hold this


def _carried_fields(form: QueryForm) -> Iterator[tuple[BoundField, str]]:
    """Yield the fields that links set, each with a description that lists its choices."""
    for field in (form[name] for name in form.fields if name in SET_BY_LINKS):
        choices = choices_of(getattr(field.field, "item", field.field))
        listed = f": {'|'.join(choices)}" if listable(choices) else ""
        yield field, f"{field.help_text}{listed}"


@register.simple_tag
def filter_bar(listing: Listing) -> SafeString:
    """Draw the form of filters, most of which is the same whatever was searched for."""
    filters = replace(listing.asked, text="")

    def render() -> str:
        form = ListingForm(initial={**vars(filters), "q": PHRASE_GAP})
        gaps = {"facets": FACETS_GAP, "sorts": SORTS_GAP}
        own = {"form": form, "carried_fields": _carried_fields(form), "action": listing.path}
        return render_part(
            "catalog/filters.html", currency=markets.current().currency, **own, **gaps
        )

    html = shelf.remembered_html(("filter bar", filters), render, only=True)
    html = html.replace(PHRASE_GAP, escape(listing.asked.text))
    html = html.replace(SORTS_GAP, _sorts(listing.sorts))
    return SafeString(html.replace(FACETS_GAP, "".join(map(_panel, listing.facets))))


def _sorts(options: list[Option]) -> str:
    gaps = tuple(option._replace(url=URL_GAP) for option in options)
    html: str = shared_parts()("catalog/sorts.html", sorts=gaps)
    for option in options:
        html = html.replace(URL_GAP, escape(option.url), 1)
    return html


def _panel(facet: Facet) -> str:
    own = {"name": facet.name, "label": str(facet.label), "chosen": bool(facet.chosen)}
    html = shared_parts()("catalog/facet_panel.html", search=SEARCH_GAP, options=OPTIONS_GAP, **own)
    if facet.name == "size":
        search, options = "", "".join(_size_groups(facet))
    else:
        search = render_part("catalog/facet_search.html", facet=facet) if facet.is_long else ""
        options = facet_options(facet, facet.shown())
    return html.replace(SEARCH_GAP, search).replace(OPTIONS_GAP, options)


def _size_groups(facet: Facet) -> Iterator[str]:
    render, groups = shared_parts(), facet.size_groups()
    for group, options in groups:
        own = {"title": group.title, "titled": len(groups) > 1, "approximate": group.approximate}
        html = render("catalog/size_group.html", options=OPTIONS_GAP, **own)
        yield html.replace(OPTIONS_GAP, facet_options(facet, options))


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
