"""Where an order goes: its country, region and postcode, however they are typed."""

from contextlib import suppress
from functools import cache
from typing import NamedTuple

from babel import Locale
from django.utils.translation import gettext as _
from django_countries import countries

from cart import regions
from cart.address_data import comparable
from cart.postcodes import clean_postcode
from shop import formats, languages, markets
from shop.current import get_shop, setting
from shop.markets import ActiveMarket
from webmcp.errors import Refusal

ALSO_KNOWN_AS = {
    "uk": "GB",
    "england": "GB",
    "scotland": "GB",
    "wales": "GB",
    "northernireland": "GB",
    "greatbritain": "GB",
    "america": "US",
    "unitedstates": "US",
    "holland": "NL",
    "thenetherlands": "NL",
    "uae": "AE",
}
#: The languages in which a country's name is understood.
LANGUAGES = ("pl", "pt", "nl", "es", "it", "fr", "de", "en")


class Place(NamedTuple):
    country: str
    region: str = ""
    postcode: str = ""


@setting
def home() -> Place:
    """Return where the shop itself is."""
    shop = get_shop()
    return _with_region_code(Place(str(shop.country), shop.region, shop.postcode))


def _with_region_code(place: Place) -> Place:
    """Return the place with its region as tax rates store it, where that can be told."""
    for postcode in ("", place.postcode):
        with suppress(Refusal):
            if code := region_code(place.country, place.region, postcode=postcode):
                return place._replace(region=code)
    return place


def default_for(market: ActiveMarket) -> Place:
    """Return where a bag is taken to be going in a market, until an address is known."""
    return place if (place := home()).country == market.country else Place(market.country)


def or_usual(typed: Place, *, has_street: bool) -> Place:
    """Return a half-typed place, or the market's usual one while only its country is given."""
    usual = default_for(markets.current())
    return usual if typed == Place(usual.country) and not has_street else typed


def name_of(country: str) -> str:
    """Return a country's name in the language in use."""
    return formats.locale().territories.get(country, country)


@cache
def _countries_by_name() -> dict[str, str]:
    with languages.for_staff():
        names = [*(Locale(language).territories for language in LANGUAGES), dict(countries)]
    known = {comparable(by[code]): code for by in names for code in by if code in names[-1]}
    return known | ALSO_KNOWN_AS


def country_code(text: str) -> str:
    """Return the two-letter code of a country's name or code. No text means the market's."""
    text = text.replace(".", "").strip()
    if not text:
        return markets.current().country
    code = countries.alpha2(text) if text.isalpha() else ""
    if code := code or _countries_by_name().get(comparable(text)) or countries.by_name(text):
        return str(code)
    raise Refusal(
        "INVALID_INPUT", _("Give the country's name or two-letter code."), field="country"
    )


def region_code(country: str, text: str, *, postcode: str = "", field: str = "state") -> str:
    """Return the code of the region that is named, or else of the only one with that postcode.

    A region that the tidy postcode contradicts is refused, since tax goes by region. In a country
    with no list of regions, the text stands.
    """
    text = text.strip()
    known = list(regions.regions_of(country).values()) if country else []
    if not known:
        return text
    possible = regions.with_postcode(country, postcode)
    if not text:
        return possible[0].code if len(possible) == 1 else ""
    region = regions.named(country, text)
    if region is None:
        if len(possible) == 1 and regions.is_group(country, text):
            return possible[0].code
        if len(meant := regions.resembling(text, possible)) == 1:
            return meant[0].code
        like = _either(possible or regions.resembling(text, known) or known[:1])
        raise Refusal(
            "INVALID_INPUT",
            _("Give a region of that country, like %(example)s.") % {"example": like},
            field=field,
        )
    if possible and region.postcodes and region not in possible:
        message = _("That postcode is in %(right)s, not %(given)s. Check both.") % {
            "right": _either(possible),
            "given": region.name,
        }
        raise Refusal("INVALID_INPUT", message, field=field)
    return region.code


def _either(some: list[regions.Region]) -> str:
    return formats.listed((region.name for region in some[:3]), "or")


def locate(country: str, region: str, postcode: str) -> Place:
    """Return the place, or refuse one whose parts are wrong or contradict each other."""
    country = country_code(country)
    postcode = clean_postcode(country, postcode)
    return Place(country, region_code(country, region, postcode=postcode), postcode)


def locate_roughly(country: str, region: str, postcode: str) -> Place:
    """Return as much of a half-typed place as makes sense, trusting its postcode most."""
    for parts in ((region, postcode), ("", postcode), (region, ""), ("", "")):
        with suppress(Refusal):
            return locate(country, *parts)
    return default_for(markets.current())
