"""Postcodes, from however they are typed to how their country writes them."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from cart.address_data import address_rules, plain_characters
from webmcp.errors import Refusal

#: What people put before a postcode, beside the country's own code: D-10115.
OLD_PREFIXES = {
    "AT": "A",
    "BE": "B",
    "DE": "D",
    "ES": "E",
    "FI": "FIN",
    "FR": "F",
    "HU": "H",
    "IT": "I",
    "LI": "FL",
    "LU": "L",
    "NO": "N",
    "PT": "P",
    "SE": "S",
}
#: Where the address data's own examples lack the space that the post asks for.
BETTER_EXAMPLES = {"SE": ["114 55"]}


def clean_postcode(country: str, text: str) -> str:
    """Return the postcode in its country's form, or refuse one that the country cannot have."""
    rules, typed = address_rules(country), plain_characters(text).upper()
    if not (typed and rules.postal_code_matchers):
        return typed
    examples = BETTER_EXAMPLES.get(country, rules.postal_code_examples)
    for compact in _readings(country, re.sub(r"[\W_]", "", typed), examples):
        for spelling in _spellings(compact, examples):
            if rules.postal_code_matchers[0].fullmatch(spelling):
                return spelling
    if examples:
        message = _("Give a postcode of that country, like %(example)s.") % {"example": examples[0]}
    else:
        message = _("Give a postcode of that country.")
    raise Refusal("INVALID_INPUT", message, field="zip_code")


def _readings(country: str, compact: str, examples: list[str]) -> Iterator[str]:
    """Yield the code as typed, without a prefix that it need not have, and with one it lacks."""
    yield compact
    for prefix in (country, OLD_PREFIXES.get(country)):
        if prefix and compact.startswith(prefix):
            yield compact.removeprefix(prefix)
    for prefix in (country, "CP"):
        if examples and all(example.startswith(prefix) for example in examples):
            yield prefix + compact


def _spellings(compact: str, examples: list[str]) -> Iterator[str]:
    """Yield the code divided as the country's examples are, then whole, then divided anywhere."""
    for example in examples:
        if parts := re.fullmatch(r"\w+([ -])(\w+)", example):
            cut = -len(parts[2])
            yield compact[:cut] + parts[1] + compact[cut:]
    yield compact
    for cut in range(1, len(compact)):
        yield from (compact[:cut] + separator + compact[cut:] for separator in " -")
