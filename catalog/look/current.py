"""The look as pages, mail and documents use it. Once read, none of this asks the database."""

import hashlib
from functools import cached_property
from typing import NamedTuple

from django.contrib.staticfiles import finders
from django.core.files.storage import default_storage
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse

from catalog.look import colors, typefaces
from catalog.look.models import Look
from shop import languages
from shop.current import get_shop, setting
from shop.models import Shop


class File(NamedTuple):
    name: str
    width: int
    height: int
    url: str


class Appearance:
    def __init__(self, look: Look) -> None:
        self.palette, self.faces = look.palette, look.faces
        self.files = {
            use: File(name, width, height, default_storage.url(name))
            for use, (name, width, height) in look.files.items()
        }

    @cached_property
    def css(self) -> str:
        own = self.faces != typefaces.PAIRINGS[typefaces.DEFAULT]
        context = {
            "look": self,
            "faces": [self.faces.headings, self.faces.text] if own else [],
            "tones": _variables(self.palette),
            "picture_tones": _variables(colors.of_pictures(self.palette)),
        }
        return render_to_string("look/stylesheet.txt", context)

    @cached_property
    def stylesheet_url(self) -> str:
        """Empty for the default look, which the static stylesheets have."""
        if (self.palette, self.faces) == (colors.DEFAULT, typefaces.PAIRINGS[typefaces.DEFAULT]):
            return ""
        return _address("look_stylesheet", self.css)

    @cached_property
    def monogram(self) -> str:
        initial = next(filter(str.isalnum, get_shop().name), "").upper()
        return render_to_string("look/monogram.svg", {"look": self, "initial": initial})

    @cached_property
    def icon_url(self) -> str:
        if "icon" in self.files:
            return self.files["icon"].url
        has_theme_icon = len(finders.find("favicon.svg", find_all=True) or ()) > 1
        if has_theme_icon or get_shop().kind == Shop.Kind.DEMO:
            return static("favicon.svg")
        return _address("look_monogram", self.monogram)


def _variables(palette: colors.Palette) -> dict[str, str]:
    return {name.replace("_", "-"): tone for name, tone in palette._asdict().items()}


def digest(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:12]


def _address(route: str, content: str) -> str:
    with languages.for_staff():  # one address for all languages
        return reverse(route, args=[digest(content)])


@setting
def appearance() -> Appearance:
    return Appearance(Look.objects.first() or Look())


def printed_logo() -> str:
    """Return the name of the logo's file for paper, or nothing. That file never changes."""
    logo = appearance().files.get("print_logo")
    return logo.name if logo else ""


def is_chosen() -> bool:
    """Tell whether the owner has saved a look, even the default one."""
    return Look.objects.exists()
