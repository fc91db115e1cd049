"""The links and the form that show the open page in another language or market."""

from html import escape
from typing import NamedTuple

from django import template
from django.http import HttpRequest
from django.template import Context
from django.utils.safestring import SafeString

from cart import destinations, places
from catalog import shelf
from catalog.templatetags.parts import Pattern, gap, hidden_fields, render_part
from shop import languages, markets
from shop.folding import fold

register = template.Library()

#: A price filter and the page that it led to mean something else in another currency.
NOT_KEPT = {"country", "minPrice", "maxPrice", "page"}


class LanguageLink(NamedTuple):
    code: str
    name: str
    prefix: str
    path: str
    is_active: bool


@register.simple_tag(takes_context=True)
def switches(context: Context, request: HttpRequest) -> SafeString:
    """Draw the switches. All pages share their markup, and each fills in its own address."""
    asks_for_address = bool(context.get("asks_for_address"))

    def render() -> Pattern:
        shared = {name: context[name] for name in ("frame", "market")}
        own = {"asks_for_address": asks_for_address, "parameters": gap("parameters")}
        return Pattern(render_part("storefront/switches.html", links=_links(), **shared, **own))

    pattern = shelf.remembered_html(("switches", asks_for_address), render, only=True)
    here = request.get_full_path()
    paths = {code: escape(languages.path_in(code, here)) for code in languages.offered()}
    return SafeString(pattern.fill(parameters=hidden_fields(_kept_parameters(request)), **paths))


def _links() -> list[LanguageLink]:
    """Return a link for each language that is turned on, or none in a shop of one language."""
    codes, active = languages.offered(), languages.active()
    return [
        LanguageLink(
            code,
            languages.NAMES[code],
            languages.prefix(code),
            gap(code),
            code == active,
        )
        for code in codes
        if len(codes) > 1
    ]


class CountryChoice(NamedTuple):
    code: str
    name: str
    currency: str


@register.simple_tag
def country_choices() -> list[CountryChoice]:
    """Return the countries of the switch, in the order of their names."""
    choices = (
        CountryChoice(code, places.name_of(code), markets.for_country(code).currency)
        for code in destinations.to_choose_from()
    )
    return sorted(choices, key=lambda choice: fold(choice.name))


def _kept_parameters(request: HttpRequest) -> list[tuple[str, str]]:
    """Return the parts of the page's query that a change of country keeps."""
    kept = ((name, values) for name, values in request.GET.lists() if name not in NOT_KEPT)
    return [(name, value) for name, values in kept for value in values]
