"""When a piece or a parcel would arrive."""

from datetime import date

from babel.dates import format_interval
from django import template
from django.utils.translation import get_language

register = template.Library()


@register.filter
def days(span: tuple[date, date]) -> str:
    """Return "7 – 11 January", as the shopper's language writes it."""
    language = (get_language() or "en")[:2]
    return format_interval(*span, "MMMMd", locale="en_GB" if language == "en" else language)
