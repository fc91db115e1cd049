"""The filters by which dates and numbers follow the language. Every template has them."""

import datetime as dt

from django import template

from shop import formats

register = template.Library()
register.filter(formats.days)
register.filter(formats.number)
register.filter(formats.percent)
register.filter(formats.listed)


@register.filter
def local_date(value: dt.date | None, style: str = "long") -> str:
    return formats.date(value, style) if value else ""


@register.filter
def local_moment(value: dt.datetime | None, style: str = "long") -> str:
    return formats.moment(value, style) if value else ""
