"""The one document that a host shows in a frame. It has the shop's look, and nobody's data."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from django.conf import settings
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from catalog.look.current import appearance
from shop import languages
from shop.current import get_shop

CSS_URL = re.compile(r'url\("([^"]+)"\)')


def render(origin: str) -> str:
    """Return the document. Styles and scripts are inside it, since hosts keep it past a release."""
    look = appearance()
    styles = [_styles("css/shop.css", origin), _absolute(look.css, origin)]
    context = {
        "shop": get_shop(),
        "language": languages.active(),
        "styles": mark_safe("\n".join([*styles, _styles("cards/cards.css", origin)])),
        "script": mark_safe(_source("cards/host.js") + _source("cards/cards.js")),
        "logo": (logo := look.files.get("logo")) and urljoin(origin, logo.url),
        "parts": {code: _parts(code) for code in languages.offered()},
    }
    return render_to_string("cards/document.html", context)


def origins(origin: str) -> list[str]:
    """Return where the document's pictures and fonts come from."""
    pictures = urlsplit(urljoin(origin, settings.PICTURES_URL or "/"))
    return list(dict.fromkeys([origin, f"{pictures.scheme}://{pictures.netloc}"]))


def _parts(code: str) -> SafeString:
    with languages.using(code):
        return render_to_string("cards/parts.html")


@cache
def _source(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")


def _styles(name: str, origin: str) -> str:
    return _absolute(_source(name), urljoin(origin, settings.STATIC_URL + name))


def _absolute(css: str, base: str) -> str:
    return CSS_URL.sub(lambda found: f'url("{urljoin(base, found[1])}")', css)
