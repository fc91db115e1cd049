"""Amounts are whole minor units. This module turns them into text and back, and divides them.

Where no currency is given, it is that of the market in force.
"""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any

from babel.numbers import format_currency, get_currency_precision
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from shop import formats, languages, markets, numbers
from shop.exchange import smallest_step

MAX_AMOUNT = 10**9  # in major units
NOTHING = Decimal(0)
LETTER_THEN_DIGIT = re.compile(r"(?<=[A-Za-z])(?=\d)")

decimals = lru_cache(get_currency_precision)


def rounded(value: Decimal, step: int = 1) -> int:
    return int((value / step).to_integral_value(ROUND_HALF_UP)) * step


def step_of(currency: str = "") -> int:
    """Return the minor units that every amount to be charged or refunded is a multiple of."""
    return smallest_step(markets.home().currency, currency or markets.current().currency)


def to_minor(amount: Decimal, currency: str = "") -> int:
    return rounded(amount.scaleb(decimals(currency or markets.current().currency)))


def to_major(minor: int, currency: str = "") -> Decimal:
    return Decimal(minor).scaleb(-decimals(currency or markets.current().currency))


def plain(minor: int, currency: str = "") -> str:
    """ "185.00", for results."""
    return str(to_major(minor, currency))


def display(minor: int, currency: str = "") -> str:
    """ "$185.00" or "185,00 €", for people, in the language in use."""
    return _display(minor, currency or markets.current().currency, languages.active())


@lru_cache(maxsize=8192)
def _display(minor: int, currency: str, language: str) -> str:
    text = format_currency(to_major(minor, currency), currency, locale=formats.locale_of(language))
    return LETTER_THEN_DIGIT.sub("\N{NO-BREAK SPACE}", text)  # Babel would write CHF470.00


def named_if_foreign(currency: str = "") -> dict[str, str]:
    """Return a result's `currency` key, which it needs unless all is in the shop's own."""
    shown = markets.current().currency
    currencies = {currency or shown, shown, markets.home().currency}
    return {"currency": currency or shown} if len(currencies) > 1 else {}


def percent_of(minor: int, percent: Decimal) -> int:
    return rounded(minor * percent / 100)


def spread(amount: int, weights: Sequence[int], step: int = 1) -> list[int]:
    """Share an amount in proportion, by largest remainder, so that the shares add up to it.

    Each share is a multiple of `step`, which the amount must be too.
    """
    if step > 1:
        return [share * step for share in spread(amount // step, weights)]
    whole = sum(weights)
    if not whole:
        return [0] * len(weights)
    parts = [divmod(amount * weight, whole) for weight in weights]
    shares = [share for share, _ in parts]
    by_remainder = sorted(range(len(parts)), key=lambda n: -parts[n][1])
    for n in by_remainder[: amount - sum(shares)]:
        shares[n] += 1
    return shares


class AmountField(numbers.DecimalField):
    """Takes major units and cleans to minor units, of `currency` or else the market's in force.

    With `exact` off, finer amounts are rounded.
    """

    is_money = True  # so tools also take a string such as "93.34"

    def __init__(self, *, exact: bool = True, currency: str = "", **kwargs: Any) -> None:
        super().__init__(**{"min_value": 0, **kwargs})
        self.exact, self.currency = exact, currency

    def parse(self, text: str) -> Decimal:
        return numbers.parse_amount(text, self.currency or markets.current().currency)

    def clean(self, value: Any) -> int | None:
        amount = super().clean(value)
        if amount is None:
            return None
        if abs(amount) > MAX_AMOUNT:
            raise ValidationError(_("That amount is too large."), code="max_value")
        currency = self.currency or markets.current().currency
        minor = to_minor(amount, currency)
        if self.exact and to_major(minor, currency) != amount:
            places = decimals(currency)
            raise ValidationError(
                _("Use at most %(places)s decimal places.") % {"places": places},
                code="decimal_places",
            )
        return minor

    def prepare_value(self, value: Any) -> Any:
        return to_major(value, self.currency) if isinstance(value, int) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)
