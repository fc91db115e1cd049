"""Phone numbers, however they are typed or pasted."""

import re
from contextlib import suppress

import phonenumbers
from django.utils.translation import gettext as _
from phonenumbers import CountryCodeSource, PhoneNumberFormat

from cart.address_data import plain_characters
from webmcp.errors import Refusal

DIGITS = re.compile(r"\(?\+?(?:[\s()./-]*\d){5,}\)?(?:\s*(?:x|ext\.?)\s*\d+)?", re.IGNORECASE)


def clean_phone(country: str, text: str) -> str:
    """Return an international number as +34600000000, and a local one as its country writes it.

    No country code is added, since the phone may be from abroad. For the same reason, digits
    that make no known number are kept as they are.
    """
    typed = plain_characters(text)
    with suppress(phonenumbers.NumberParseException):
        number = phonenumbers.parse(typed, country, keep_raw_input=True)
        if phonenumbers.is_valid_number(number):
            if number.country_code_source == CountryCodeSource.FROM_DEFAULT_COUNTRY:
                return phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL)
            extension = f" ext. {number.extension}" if number.extension else ""
            return phonenumbers.format_number(number, PhoneNumberFormat.E164) + extension
    if typed and not DIGITS.fullmatch(typed):
        raise Refusal("INVALID_INPUT", _("Give a phone number in digits."), field="phone")
    return typed
