"""An address in lines, in the order in which its country writes them."""

import re
import unicodedata

from cart.address_data import address_rules, comparable
from cart.regions import regions_of
from shop import formats

#: Countries whose regions have codes in the address data that their post does not use.
SPELLED_OUT = {"ES"}


def lines(
    *, full_name: str, street: str, city: str, state: str, zip_code: str, country: str
) -> list[str]:
    """Return the lines, the country's name last. An address in Latin letters starts by name."""
    latin = _is_latin(street + city)
    region = _region(country, state, latin)
    parts = {"N": full_name, "A": street, "C": city, "Z": zip_code}
    parts["S"] = "" if comparable(region) == comparable(city) else region
    filled = (_fill(line, parts, latin) for line in _layout(country, latin).split("%n"))
    return list(filter(None, [*filled, formats.country(country)]))


def _is_latin(text: str) -> bool:
    letters = filter(str.isalpha, unicodedata.normalize("NFKD", text))
    return all(unicodedata.name(letter, "").startswith(("LATIN", "MODIFIER")) for letter in letters)


def _region(country: str, state: str, latin: bool) -> str:
    region = regions_of(country).get(state)
    spelled_out = country in SPELLED_OUT or (latin and not _is_latin(state))
    return region.name if region and spelled_out else state


def _layout(country: str, latin: bool) -> str:
    """Return the country's format, with a place for what the shopper gave and it leaves out."""
    rules = address_rules(country)
    layout = rules.address_latin_format if latin else rules.address_format
    if "%C" not in layout:
        layout = layout.replace("%A", "%A%n%C" if latin else "%C%n%A")
    if "%Z" not in layout:  # with no postcodes of its own, a region helps to find the place
        layout += "%n%Z" if "%S" in layout else "%n%S %Z"
    return layout


def _fill(line: str, parts: dict[str, str], latin: bool) -> str:
    """Fill one line of a format, leaving out the punctuation of the parts that are empty."""
    text = ""
    for place, (before, letter) in enumerate(re.findall(r"([^%]*)%(\w)", line)):
        if part := parts.get(letter):
            if text:
                text += before or (" " if latin else "")
            elif place == 0:
                text = before
            text += part
    return text
