"""The ways in which a parcel can reach a shopper, with their prices and dates."""

from datetime import date, timedelta
from typing import NamedTuple

from django.utils import timezone

from cart.models import Pickup, ShippingRate, ShippingZone
from cart.places import Place
from shop import markets
from shop.current import setting

ELSEWHERE = ""


class Option(NamedTuple):
    """A rate, and what it charges for one parcel."""

    rate: ShippingRate
    price: int

    @property
    def arrival(self) -> tuple[date, date]:
        return arrival(self.rate.min_days, self.rate.max_days)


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


def ready() -> tuple[date, date]:
    """Return the day on which an order placed today could be collected, as a span of one day."""
    return arrival(pickup().days, pickup().days)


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


def arrival(min_days: int, max_days: int, start: date | None = None) -> tuple[date, date]:
    """Return the earliest and the latest day of arrival, counted from today or another day."""
    start = start or timezone.localdate()
    return _after_working_days(start, min_days), _after_working_days(start, max_days)


def _after_working_days(day: date, count: int) -> date:
    while count:
        day += timedelta(days=1)
        count -= day.weekday() < 5
    return day
