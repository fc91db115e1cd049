"""The ways in which a parcel can reach a shopper, with their prices."""

from typing import NamedTuple

from cart.models import Pickup, ShippingRate, ShippingZone
from cart.places import Place
from shop import markets
from shop.current import setting

ELSEWHERE = ""


class Option(NamedTuple):
    """A rate, and what it charges for one parcel."""

    rate: ShippingRate
    price: int


@setting
def _rates_by_country() -> dict[str, list[ShippingRate]]:
    rates: dict[str, list[ShippingRate]] = {}
    for zone in ShippingZone.objects.prefetch_related("rates"):
        for code in list(map(str, zone.countries)) or [ELSEWHERE]:
            rates.setdefault(code, []).extend(zone.rates.all())
    return rates


def named_countries() -> set[str]:
    """Return the countries that a zone with a rate lists."""
    return {code for code, rates in _rates_by_country().items() if code != ELSEWHERE and rates}


@setting
def pickup() -> Pickup:
    """Return the terms on which orders are collected. Until they are saved, none is offered."""
    return Pickup.objects.first() or Pickup(active=False)


def collection() -> ShippingRate:
    """Return collection as a rate, which is not saved."""
    return ShippingRate(name="Collection", price=0, min_days=pickup().days, max_days=pickup().days)


def shipping_price(rate: ShippingRate, goods: int) -> int:
    """Return what a rate charges for goods of that value, in the market in force."""
    threshold = free_above(rate)
    return 0 if threshold is not None and goods > threshold else markets.current().price(rate.price)


def free_above(rate: ShippingRate) -> int | None:
    """Return the value of goods above which a rate is free, in the market in force."""
    return None if rate.free_above is None else markets.current().convert(rate.free_above)


def options(place: Place, *, goods: int, grams: int) -> list[Option]:
    """Return the rates that take a parcel, cheapest first. Of those with one name, only one."""
    rates = _rates_by_country()
    fitting = [
        Option(rate, shipping_price(rate, goods))
        for rate in rates.get(place.country, rates.get(ELSEWHERE, []))
        if rate.max_grams is None or grams <= rate.max_grams
    ]
    by_name: dict[str, Option] = {}
    for option in sorted(fitting, key=lambda option: (option.price, option.rate.max_days)):
        by_name.setdefault(option.rate.name.casefold(), option)
    return list(by_name.values())


def named(among: list[Option], name: str) -> Option | None:
    """Return the option with that name, in any letter case."""
    return next((each for each in among if each.rate.name.casefold() == name.casefold()), None)
