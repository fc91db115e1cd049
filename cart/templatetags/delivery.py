"""When a delivery would arrive."""

from datetime import date

from django import template

from cart import arrival
from cart.models import ShippingRate

register = template.Library()


@register.simple_tag
def promise(rate: ShippingRate, start: date | None, country: str = "") -> str:
    """Say when it arrives in that country, or is ready in the boutique."""
    return arrival.promise(arrival.span(rate, start, country), collected=rate.pk is None)
