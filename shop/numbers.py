"""Numbers as people write them: 480,50 and 1.250,00, 1 250 and €480.

Forms and imported files both read through this module.
"""

import re
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.numbers import get_currency_precision, get_currency_symbol, get_decimal_symbol
from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from shop import formats, languages

PLAIN = re.compile(r"-?(\d{1,15}([.,]\d{1,20})?|[.,]\d{1,20})([Ee][-+]?\d\d?)?")
AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}")
GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\1){0,4}\d{3}(?:(?!\1)[.,]\d{1,20})?")
NO_FRACTION = re.compile(r"(?<=\d)[.,][-–—]{0,2}$")  # 480,- and 480.–


class NotANumber(ValidationError):
    """Text that has no reading as a number."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or _("Enter a number."), code="invalid")


class AmbiguousNumber(ValidationError):
    """Text such as 1,250, whose one mark may set off thousands or decimals."""

    def __init__(self, text: str, mark: str) -> None:
        whole = text.replace(mark, "")
        fraction = text[:-1] if text.endswith("0") else f"{text}0"
        message = _(
            "%(text)s can be read two ways. Write %(whole)s, or %(fraction)s for a fraction."
        ) % {"text": text, "whole": whole, "fraction": fraction}
        super().__init__(message, code="ambiguous")


def parse_number(text: str, *, decimal_marks: str | None = None) -> Decimal:
    """Return the number that a text stands for, or raise NotANumber or AmbiguousNumber.

    `decimal_marks` settles texts such as 1,250, and no others. It holds the marks that are known
    to start a fraction: "." or "," by a file's habit, both where thousands are impossible, and
    neither where fractions are. Without it the language in use settles them, unless that is
    English, which people with either habit read the shop and its admin in.
    """
    text = NO_FRACTION.sub("", " ".join(text.replace("−", "-").strip().lstrip("'+").split()))
    if doubt := AMBIGUOUS.fullmatch(text):
        if decimal_marks is None and languages.active() != "en":
            decimal_marks = get_decimal_symbol(formats.locale())
        if decimal_marks is None:
            raise AmbiguousNumber(text, doubt[1])
        text = text if doubt[1] in decimal_marks else text.replace(doubt[1], "")
    elif grouped := GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    if not PLAIN.fullmatch(text):
        raise NotANumber
    return Decimal(text.replace(",", "."))


def parse_amount(text: str, currency: str, *, decimal_marks: str | None = None) -> Decimal:
    """Read major units as `parse_number` does, with or without that currency's sign or code."""
    places = get_currency_precision(currency)
    if decimal_marks is None and places == 0:
        decimal_marks = ""
    elif decimal_marks is None and places == 3 and "." in text:
        decimal_marks = "."  # as the shop itself writes dinars
    try:
        return parse_number(_signs(currency).sub("", text.strip()), decimal_marks=decimal_marks)
    except NotANumber:
        raise NotANumber(_("Enter an amount in %(currency)s.") % {"currency": currency}) from None


@lru_cache
def _signs(currency: str) -> re.Pattern[str]:
    """Match a currency's code or sign before or after the digits: CA$, $ and CAD; kr and SEK."""
    abroad = get_currency_symbol(currency, "en_US")
    signs = {currency, abroad, re.sub("^[A-Z]+(?=.*[^A-Z])", "", abroad)}
    signs |= {get_currency_symbol(currency, formats.locale_of(code)) for code in languages.NAMES}
    with suppress(UnknownLocaleError):  # a currency's code mostly starts with its country's
        signs.add(get_currency_symbol(currency, Locale.parse(f"und_{currency[:2]}")))
    sign = "|".join(map(re.escape, sorted(signs, key=len, reverse=True)))
    return re.compile(rf"(?:^|(?<=^[-−+']))(?:{sign}) ?|(?:{sign})$", re.IGNORECASE)


class NumberInput(forms.TextInput):
    """A text box, because Chromium's number box drops a typed comma and sends 480,50 as 48050."""

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        own = {"inputmode": "decimal", "autocomplete": "off", "class": "number"}
        super().__init__(own | (attrs or {}))


class _WrittenNumber(forms.IntegerField):
    """Reads text with `parse`. A tool's JSON number needs no reading."""

    widget = NumberInput

    def to_python(self, value: Any) -> Any:
        if isinstance(value, str):
            value = self.parse(value) if value.strip() else None
        return super().to_python(value)

    def parse(self, text: str) -> Decimal:
        marks = ".," if self.is_below_a_thousand() else None
        return parse_number(text.strip().strip("%"), decimal_marks=marks)

    def is_below_a_thousand(self) -> bool:
        limit = self.max_value() if callable(self.max_value) else self.max_value
        return limit is not None and limit < 1000


class IntegerField(_WrittenNumber):
    """A whole number, in which 1,250 and 1.250 can only be thousands."""

    def parse(self, text: str) -> Decimal:
        return parse_number(text, decimal_marks="")


class FloatField(_WrittenNumber, forms.FloatField):
    """A float as people write it."""


class DecimalField(_WrittenNumber, forms.DecimalField):
    """A decimal or a percentage as people write it."""

    def is_below_a_thousand(self) -> bool:
        few_digits = self.max_digits and self.max_digits - (self.decimal_places or 0) <= 3
        return bool(few_digits) or super().is_below_a_thousand()
