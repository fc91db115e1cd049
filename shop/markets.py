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
    market: ActiveMarket | None = None


_thread = _Thread()


@setting
def home() -> ActiveMarket:
    """Return the market of the shop's own country."""
    shop = get_shop()
    return ActiveMarket(str(shop.country), Exchange(shop.currency, shop.currency))


@setting
def abroad() -> dict[str, ActiveMarket]:
    """Return the countries that an active market lists."""
    own, found = home(), {}
    for market in Market.objects.filter(active=True):
        exchange = Exchange(own.currency, market.currency, market.rate, market.rounding)
        for country in {str(code) for code in market.countries} - {own.country}:
            found[country] = ActiveMarket(country, exchange, market.pk)
    return found


def for_country(country: str) -> ActiveMarket:
    """Return the market of a country, given by its two-letter code."""
    if country == (own := home()).country:
        return own
    return abroad().get(country) or ActiveMarket(country, own.exchange)


def current() -> ActiveMarket:
    return _thread.market or home()


def activate(market: ActiveMarket) -> None:
    """Change the market for the rest of the enclosing `using` block."""
    _thread.market = market


@contextmanager
def using(market: ActiveMarket | None) -> Iterator[None]:
    """Put a market in force within the block. None stands for the home market."""
    outer, _thread.market = _thread.market, market
    try:
        yield
    finally:
        _thread.market = outer
