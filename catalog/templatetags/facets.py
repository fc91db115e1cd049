"""A listing's tags. It has hundreds of options, so all listings share their markup."""

from collections.abc import Iterator
from html import escape

from django import template
from django.forms import BoundField
from django.utils.safestring import SafeString

from catalog import shelf
from catalog.forms import ListingForm, QueryForm
from catalog.links import listing_url
from catalog.search.query import LIST_FILTERS
from catalog.templatetags.parts import Pattern, gap, hidden_fields, render_part, shared_patterns
from catalog.views.facets import Facet, Option
from catalog.views.listing import Listing, paging
from shop import formats, markets
from webmcp.forms import listable
from webmcp.schema import choices_of

register = template.Library()

SET_BY_LINKS = {"q", "gender", *LIST_FILTERS, "sort_by"}
NUMBERS = ("min_price", "max_price", "min_rating")
SEARCH_BOX = 'data-phrase=""'  # escaped text holds no quotation mark, so only markup can hold this


def _carried_fields(form: QueryForm) -> Iterator[tuple[BoundField, str]]:
    """Yield the fields that links set, each with a description that lists its choices."""
    for field in (form[name] for name in form.fields if name in SET_BY_LINKS):
        choices = choices_of(getattr(field.field, "item", field.field))
        listed = f": {'|'.join(choices)}" if listable(choices) else ""
        yield field, f"{field.help_text}{listed}"


@register.simple_tag
def filter_bar(listing: Listing) -> SafeString:
    """Draw the form of filters, whose markup is the same whatever their values are."""
    asked = {**vars(listing.asked), "q": listing.asked.text}
    written = [*SET_BY_LINKS, *(name for name in NUMBERS if asked[name] is not None)]
    ticked = {"in_stock_only": asked["in_stock_only"], "reduced": asked["reduced"]}

    def render() -> Pattern:
        form = ListingForm(initial={name: gap(name) for name in written} | ticked)
        gaps = {name: gap(name) for name in ("action", "facets", "sorts")}
        own = {"form": form, "carried_fields": _carried_fields(form)}
        currency = markets.current().currency
        return Pattern(render_part("catalog/filters.html", currency=currency, **own, **gaps))

    bar = shelf.remembered_html(("filter bar", *written, *ticked.values()), render, only=True)
    fields = ListingForm.base_fields
    html = bar.fill(
        action=escape(listing.path),
        sorts=_sorts(listing.sorts),
        facets="".join(map(_panel, listing.facets)),
        **{name: escape(str(fields[name].prepare_value(asked[name]))) for name in written},
    )
    return SafeString(html)


def _sorts(options: list[Option]) -> str:
    gaps = tuple(option._replace(url=gap(f"by_{option.value}")) for option in options)
    urls = {f"by_{option.value}": escape(option.url) for option in options}
    return shared_patterns()("catalog/sorts.html", sorts=gaps).fill(**urls)


def _panel(facet: Facet) -> str:
    own = {"name": facet.name, "label": str(facet.label), "chosen": bool(facet.chosen)}
    panel = shared_patterns()("catalog/facet_panel.html", "search", "options", **own)
    if facet.name == "size":
        return panel.fill(search="", options="".join(_size_groups(facet)))
    search = _search_box(facet) if facet.is_long else ""
    return panel.fill(search=search, options=facet_options(facet, facet.shown()))


def _search_box(facet: Facet) -> str:
    box = shared_patterns()("catalog/facet_search.html", "url", "total", name=facet.name)
    return box.fill(url=escape(facet.url), total=formats.number(len(facet.numbers)))


def _size_groups(facet: Facet) -> Iterator[str]:
    pattern, groups = shared_patterns(), facet.size_groups()
    for group, options in groups:
        own = {"title": group.title, "titled": len(groups) > 1, "approximate": group.approximate}
        drawn = facet_options(facet, options)
        yield pattern("catalog/size_group.html", "options", **own).fill(options=drawn)


@register.simple_tag
def facet_options(facet: Facet, options: list[Option]) -> SafeString:
    """Draw each of a facet's options with `catalog/facet_option.html`."""
    pattern = shared_patterns()
    drawn = [
        pattern(
            "catalog/facet_option.html",
            "url",
            "count",
            facet=facet.name,
            value=value,
            name=label,
            chosen=chosen,
            depth=depth,
        ).fill(url=escape(url), count=str(count))
        for value, label, url, chosen, count, depth in options
    ]
    return SafeString("".join(drawn))


@register.simple_tag
def carried_filters(facet: Facet) -> SafeString:
    """Draw the listing's filters as a form's hidden fields."""
    return SafeString(hidden_fields(facet.carried()))


@register.simple_tag
def page_links(listing: Listing) -> SafeString:
    """Draw the links to a listing's other pages."""
    links = paging(
        listing.page, listing.pages, lambda n: f"{gap('later')}{n}" if n > 1 else gap("first")
    )
    first = listing_url(listing.asked)
    later = f"{first}{'&' if '?' in first else '?'}page="
    pattern = shared_patterns()("catalog/paging.html", paging=links)
    return SafeString(pattern.fill(first=escape(first), later=escape(later)))


@register.filter
def with_phrase(masthead: SafeString, phrase: str) -> SafeString:
    """Put what was searched for into the box of the masthead, which all pages share."""
    if not phrase:
        return masthead
    return SafeString(masthead.replace(SEARCH_BOX, f'value="{escape(phrase[:200])}"', 1))
