"""Checking VAT and customs numbers as people type them. Nothing here asks a tax office."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from eu_vat_rates_data import is_eu_member
from stdnum import exceptions
from stdnum.util import get_cc_module

#: VAT prefixes that are not their country's code.
PREFIX_COUNTRIES = {"EL": "GR", "XI": "GB"}
EORI = re.compile(r"[A-Z]{2}[A-Z0-9]{1,15}")


def compact(text: str) -> str:
    """Return a number in capitals, without the spaces and marks that people put in it."""
    return re.sub(r"[\s.\-/]", "", text).upper()


def has_vat_prefix(country: str) -> bool:
    """Tell whether a country's VAT numbers are written with two letters in front."""
    return country == "GB" or is_eu_member(country)


def clean_vat_number(text: str, country: str) -> str:
    """Return a VAT number with its prefix. One without a prefix is taken to be of `country`.

    Check digits are tested for the EU and the UK. Any other number is kept as it was typed.
    """
    number = compact(text)
    prefix = "EL" if country == "GR" else country
    if has_vat_prefix(PREFIX_COUNTRIES.get(number[:2], number[:2])):
        prefix, number = number[:2].replace("GR", "EL"), number[2:]
    elif not (number and has_vat_prefix(country)):
        return text.strip()
    rules = get_cc_module(PREFIX_COUNTRIES.get(prefix, prefix), "vat")
    try:
        return prefix + rules.validate(number)  # type: ignore[union-attr]
    except exceptions.ValidationError:
        message = _("That is not a valid VAT number. Please check its digits.")
        raise ValidationError(message, code="invalid") from None


def clean_eori(text: str) -> str:
    """Return an EORI number, which is a country's code and up to 15 letters or digits."""
    number = compact(text)
    if number and not EORI.fullmatch(number):
        message = "An EORI number is a country’s two letters, then up to 15 letters or digits."
        raise ValidationError(message, code="invalid")
    return number
