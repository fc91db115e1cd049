"""The market in force: the shopper's country, her currency, and how amounts are converted into it.

It is ambient, like the active language. Only a shopper's request activates one, so the admin,
commands and background work see the home market.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal

from shop import languages
from shop.current import get_shop, setting
from shop.exchange import Exchange
from shop.models import Market


@dataclass(frozen=True, slots=True)
class ActiveMarket:
    """Where a shopper is taken to be, and what she pays in."""

    country: str
    exchange: Exchange
    #: The `Market` that lists the country. Without one, she pays in the shop's own currency.
    id: int | None = None

    @property
    def currency(self) -> str:
        return self.exchange.currency

    @property
    def rate(self) -> Decimal:
        return self.exchange.rate

    @property
    def language(self) -> str:
        """The language in use, which she chooses apart from her country."""
        return languages.active()

    def convert(self, amount: int) -> int:
        """Return an amount of the shop's currency in this one, to the nearest minor unit."""
        return self.exchange.convert(amount)

    def price(self, amount: int) -> int:
        """Return a price in the shop's currency as it is asked here, by the rounding rule."""
        return self.exchange.price(amount)


class _Thread(threading.local):
    country = ""  # not the market itself, whose rate must be as new as the other settings
    uses = 0


_thread = _Thread()


@setting
def home() -> ActiveMarket:
    """Return the market of the shop's own country."""
    shop = get_shop()
    return ActiveMarket(str(shop.country), Exchange(shop.currency, shop.currency))


@setting
def defined() -> list[Market]:
    """Return every market, those that are off too. Requests share these objects."""
    return list(Market.objects.all())


def exchange_of(market: Market) -> Exchange:
    return Exchange(home().currency, market.currency, market.rate, market.rounding)


@setting
def abroad() -> dict[str, ActiveMarket]:
    """Return the countries that an active market lists."""
    own, found = home(), {}
    for market in (market for market in defined() if market.active):
        exchange = exchange_of(market)
        for country in {str(code) for code in market.countries} - {own.country}:
            found[country] = ActiveMarket(country, exchange, market.pk)
    return found


@setting
def _by_country() -> dict[str, ActiveMarket]:
    return {"": home(), home().country: home(), **abroad()}


def for_country(country: str) -> ActiveMarket:
    """Return the market of a country, given by its two-letter code. No code means the shop's."""
    return _by_country().get(country) or ActiveMarket(country, home().exchange)


def current() -> ActiveMarket:
    note_use()
    return for_country(_thread.country)


def country_chosen() -> str:
    """Return the country that was put in force, for a cache's key. It does not count as a use."""
    return _thread.country


def note_use() -> None:
    _thread.uses += 1


def uses() -> int:
    """Return a count that moves when this thread asks for the market in force.

    A cache reads it before and after making a value, to learn if all markets can share that.
    """
    return _thread.uses


def activate(market: ActiveMarket) -> None:
    """Change the market for the rest of the enclosing `using` block."""
    _thread.country = market.country


@contextmanager
def using(market: ActiveMarket) -> Iterator[None]:
    """Put a market in force within the block."""
    outer, _thread.country = _thread.country, market.country
    try:
        yield
    finally:
        _thread.country = outer
