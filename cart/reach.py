"""Where the shop sells."""

import django_countries

from cart.models import ShippingZone
from shop.current import get_shop, setting


@setting
def countries() -> frozenset[str]:
    """Return the shop's own country, and every one that it ships to."""
    everywhere = django_countries.countries.countries
    zones = [zone.countries or everywhere for zone in ShippingZone.objects.all()]
    return frozenset({str(get_shop().country), *(str(code) for zone in zones for code in zone)})
