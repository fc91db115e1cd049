"""When a delivery would arrive."""

from datetime import date

from django import template

from cart import arrival
from cart.models import ShippingRate

register = template.Library()


@register.filter
def promise(rate: ShippingRate, start: date | None) -> str:
    return arrival.promise(arrival.span(rate, start), collected=rate.pk is None)
