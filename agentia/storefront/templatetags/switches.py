"""The links and the form that show the open page in another language or market."""

from typing import NamedTuple

from django import template
from django.http import HttpRequest

from cart import destinations, places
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


@register.simple_tag
def language_links(request: HttpRequest) -> list[LanguageLink]:
    """Return a link for each language that is turned on, or none in a shop of one language."""
    codes, here, active = languages.offered(), request.get_full_path(), languages.active()
    return [
        LanguageLink(
            code,
            languages.NAMES[code],
            languages.prefix(code),
            languages.path_in(code, here),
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


@register.simple_tag
def kept_parameters(request: HttpRequest) -> list[tuple[str, str]]:
    """Return the parts of the page's query that a change of country keeps."""
    kept = ((name, values) for name, values in request.GET.lists() if name not in NOT_KEPT)
    return [(name, value) for name, values in kept for value in values]
