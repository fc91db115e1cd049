"""Conversion between two currencies, in whole minor units. docs/markets.md works examples."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

from babel.numbers import get_currency_precision
from django.db import models

RATE_DIGITS: dict[str, Any] = {"max_digits": 15, "decimal_places": 8}


class Rounding(models.TextChoices):
    """A step in major units, and after a slash the ending that every price has."""

    NONE = "0", "Not rounded: 173.91"
    FIVE_CENTS = "0.05", "Up to 0.05: 173.95"
    WHOLE = "1", "Up to a whole number: 174"
    FIVE = "5", "Up to 5: 175"
    TEN = "10", "Up to 10: 180"
    HUNDRED = "100", "Up to 100: 200"
    THOUSAND = "1000", "Up to 1,000"
    ENDS_90 = "1/0.90", "Up to .90: 174.90"
    ENDS_95 = "1/0.95", "Up to .95: 173.95"
    ENDS_99 = "1/0.99", "Up to .99: 173.99"


def step_and_ending(rounding: str, currency: str) -> tuple[Decimal, Decimal]:
    """Return a rule's two parts in minor units. They are whole if the currency can have them."""
    step, _, ending = rounding.partition("/")
    places = get_currency_precision(currency)
    return Decimal(step).scaleb(places), Decimal(ending or 0).scaleb(places)


def smallest_step(source: str, currency: str) -> int:
    """Return the minor units in which a market's amounts move. Cards take no thousandths."""
    return 10 if currency != source and get_currency_precision(currency) == 3 else 1


def scale(amount: int, numerator: int, denominator: int) -> int:
    """Return that fraction of an amount, with halves rounded away from zero."""
    size = (2 * abs(amount) * numerator + denominator) // (2 * denominator)
    return size if amount >= 0 else -size


@dataclass(frozen=True, slots=True)
class Exchange:
    """One unit of `source` buys `rate` units of `currency`."""

    source: str
    currency: str
    rate: Decimal = Decimal(1)
    rounding: str = Rounding.NONE
    _ratio: tuple[int, int] = field(init=False, repr=False, compare=False)
    _unit: int = field(init=False, repr=False, compare=False)
    _rule: tuple[int, int] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        shift = get_currency_precision(self.currency) - get_currency_precision(self.source)
        step, ending = step_and_ending(self.rounding, self.currency)
        object.__setattr__(self, "_ratio", Fraction(self.rate.scaleb(shift)).as_integer_ratio())
        unit = smallest_step(self.source, self.currency)
        object.__setattr__(self, "_unit", unit)
        object.__setattr__(self, "_rule", (int(step) or unit, int(ending)))

    def convert(self, amount: int) -> int:
        """Return an amount of `source` in `currency`, to the nearest minor unit or hundredth."""
        return scale(amount, self._ratio[0], self._ratio[1] * self._unit) * self._unit

    def convert_back(self, amount: int) -> int:
        """Return an amount of `currency` in `source`, to the nearest minor unit."""
        return scale(amount, self._ratio[1], self._ratio[0])

    def chargeable(self, amount: int) -> int:
        """Return an amount of `currency`, raised to a whole hundredth if it has thousandths."""
        return amount + -amount % self._unit

    def round_up(self, amount: int) -> int:
        """Return the lowest price that the rounding rule allows at or above an amount."""
        step, ending = self._rule
        return amount + (ending - amount) % step if amount else 0

    def price(self, amount: int) -> int:
        """Return a price converted and rounded by the rule. Only what is free stays free."""
        return self.round_up(self.convert(amount) or 1) if amount else 0
