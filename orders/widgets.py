from functools import cache
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django_countries import countries

from shop import formats, languages
from shop.folding import fold


@cache
def _options(language: str) -> SafeString:
    with languages.using(language):
        names = [(code, formats.country(code)) for code in countries.countries]
    names.sort(key=lambda row: fold(row[1]))
    return format_html_join("", '<option value="{}">{}</option>', names)


class CountrySelect(forms.Widget):
    """Django's select renders a template for each of 250 countries, on every page view."""

    def __init__(self, attrs: Any = None, *, blank: Any = "") -> None:
        """`blank` labels a first option that names no country."""
        super().__init__(attrs)
        self.blank = blank

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = _options(languages.active())
        if value in countries.countries:
            options = SafeString(options.replace(f'"{value}">', f'"{value}" selected>', 1))
        if self.blank:
            options = format_html('<option value="">{}</option>{}', self.blank, options)
        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, options)
