"""Tags and filters that every template has."""

from datetime import date, datetime, timedelta
from typing import Any

import nh3
from django import template
from django.utils import timezone
from django.utils.html import escape, json_script, linebreaks
from django.utils.safestring import SafeString, mark_safe

from catalog.services.labels import DETAIL_LABELS, label_of
from catalog.templatetags.remember import remember
from catalog.translations import translated
from catalog.vocabulary import colors
from shop import money as amounts
from shop.current import get_shop

register = template.Library()
register.filter("color_family", colors.family)
register.filter(translated)
register.tag(remember)

PROSE = nh3.Cleaner(
    tags={"p", "br", "em", "i", "strong", "b", "ul", "ol", "li", "a"}
    | {"table", "thead", "tbody", "tr", "th", "td"},
    attributes={"a": {"href"}},
    url_schemes={"https", "http", "mailto"},
)


@register.filter
def money(minor: int, currency: str = "") -> str:
    return amounts.display(minor, currency)


@register.filter
def label(value: str, facet: str) -> str:
    """A filter's value in the shopper's language: `{{ name|label:"gender" }}`."""
    return label_of(facet, value)


@register.filter
def detail_label(name: str) -> str:
    return str(DETAIL_LABELS[name])


@register.filter
def prose(text: str) -> SafeString:
    """A description, typed as text or as HTML, with all but simple formatting removed."""
    return mark_safe(PROSE.clean(text if "</" in text or "<br" in text else linebreaks(text, True)))


@register.filter
def titled(title: str) -> str:
    """A page's rendered title, with the shop's name after it."""
    name = escape(get_shop().name)
    return mark_safe(f"{title.strip()} · {name}") if title.strip() else name


@register.filter
def last_day(end: datetime) -> date:
    """What ends at midnight ends on the day before, as people speak."""
    return timezone.localdate(end - timedelta(seconds=1))


@register.filter
def linked_data(data: dict[str, Any]) -> SafeString:
    """A JSON-LD block that no text inside it can break out of."""
    return mark_safe(json_script(data).replace("application/json", "application/ld+json", 1))
