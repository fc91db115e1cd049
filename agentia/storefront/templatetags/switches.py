"""The links that show the open page in another language."""

from typing import NamedTuple

from django import template
from django.http import HttpRequest

from shop import languages

register = template.Library()


class LanguageLink(NamedTuple):
    code: str
    name: str
    prefix: str
    path: str
    is_active: bool


@register.simple_tag
def language_links(request: HttpRequest) -> list[LanguageLink]:
    """Return a link for each language that is turned on, or none in a shop of one language."""
    codes, here, active = languages.offered(), request.get_full_path(), languages.active()
    return [
        LanguageLink(
            code,
            languages.NAMES[code],
            languages.prefix(code),
            languages.path_in(code, here),
            code == active,
        )
        for code in codes
        if len(codes) > 1
    ]
