from functools import cache
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django_countries import countries


@cache
def _options(chosen: str) -> SafeString:
    rows = ((code, " selected" if code == chosen else "", name) for code, name in countries)
    return format_html_join("", '<option value="{}"{}>{}</option>', rows)


class CountrySelect(forms.Widget):
    """Django's select renders a template for each of 250 countries, on every page view."""

    def __init__(self, attrs: Any = None, *, blank: Any = "") -> None:
        """`blank` labels a first option that names no country."""
        super().__init__(attrs)
        self.blank = blank

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = _options(value if value in countries.countries else "")
        if self.blank:
            options = format_html('<option value="">{}</option>{}', self.blank, options)
        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, options)
