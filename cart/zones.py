"""Shipping zones that name the same destination, where rates of one name hide each other."""

from collections.abc import Iterable, Iterator

from django_countries import countries

from cart.models import ShippingRate, ShippingZone
from cart.rates import ELSEWHERE, shipping_price

MAX_NAMED = 4


def overlaps(zone: ShippingZone, zones: Iterable[ShippingZone]) -> Iterator[str]:
    """Yield a sentence for each of the other zones that shares a destination with this one."""
    for other in zones:
        shared = _destinations(zone) & _destinations(other)
        if other.pk == zone.pk or not shared:
            continue
        if _hides(other, zone):
            effect = f"“{other}” is never dearer, so it hides “{zone}” there."
        elif _hides(zone, other):
            effect = f"“{zone}” is never dearer, so it hides “{other}” there."
        else:
            effect = (
                "Shoppers there choose among the rates of both, and of one name get the cheaper."
            )
        yield f"“{zone}” and “{other}” both cover {_named(shared)}. {effect}"


def _destinations(zone: ShippingZone) -> set[str]:
    return set(map(str, zone.countries)) or {ELSEWHERE}


def _named(codes: set[str]) -> str:
    names = sorted(countries.name(code) or "every other country" for code in codes)
    more = len(names) - MAX_NAMED
    return ", ".join(names[:MAX_NAMED]) + (f" and {more} more" if more > 0 else "")


def _hides(zone: ShippingZone, other: ShippingZone) -> bool:
    """Return whether each rate of the other zone is matched or undercut by its namesake here."""
    return all(any(_undercuts(a, b) for a in zone.rates.all()) for b in other.rates.all())


def _undercuts(rate: ShippingRate, other: ShippingRate) -> bool:
    if rate.name.casefold() != other.name.casefold():
        return False
    if rate.max_grams is not None and (other.max_grams is None or other.max_grams > rate.max_grams):
        return False
    values = (0, (other.free_above or 0) + 1)
    return all(shipping_price(rate, goods) <= shipping_price(other, goods) for goods in values)
