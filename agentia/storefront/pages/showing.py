"""A page's sections, ready for their templates. One that has nothing to show is left out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.conf import settings
from django.utils.safestring import SafeString

from agentia.storefront import features
from agentia.storefront.pages import choosing, destinations, published, text
from agentia.storefront.pages.content import Content, Section
from catalog import shelf
from catalog.search.filters import values
from catalog.search.finding import find
from catalog.search.query import Query
from catalog.translations import translated
from shop import ways

Parts = dict[str, Any]


@dataclass
class Shown:
    section: Section
    content: Content
    parts: Parts
    is_first: bool

    @property
    def template(self) -> str:
        return f"pages/sections/{self.section.kind}.html"

    @property
    def heading(self) -> str:
        return translated(self.section.heading)

    @property
    def is_title(self) -> bool:
        """Whether its heading is the page's main one."""
        return self.is_first and self.section.kind == "hero" and bool(self.section.heading)

    @property
    def body(self) -> SafeString:
        level = 3 if self.section.heading and not self.is_title else 2
        words = text.in_language(self.section.text)
        pictures = self.content.text_pictures
        return text.to_html(words, pictures, destinations.for_shoppers, top_level=level)

    @cached_property
    def link(self) -> str:
        """Where its button leads. A button to what is unpublished or not set up is left out."""
        return destinations.for_shoppers(self.section.link)


def _hero(section: Section) -> Parts | None:
    if section.picture:
        # The nearest fifth, since a stylesheet must name each place.
        return {"focus": [round(percent / 25) for percent in section.focus]}
    departments = values("gender")
    return {
        "pieces": choosing.for_hero(),
        "departments": departments if len(departments) > 1 else [],
        "has_pieces": find(Query(), limit=1).total > 0,
    }


def _collection(section: Section) -> Parts | None:
    row = choosing.row(section)
    return row._asdict() if row and row.pieces else None


def _pieces(section: Section) -> Parts | None:
    pieces = shelf.current().pieces(pick.id for pick in section.picks)
    return {"pieces": pieces} if pieces else None


def _picture_text(section: Section) -> Parts | None:
    return {} if section.picture or section.heading or section.text else None


def _look(section: Section) -> Parts | None:
    marks = dict(section.picks)
    worn = [(piece, marks[piece.id]) for piece in shelf.current().pieces(marks)]
    return {"worn": worn} if worn and section.picture else None


def _designers(section: Section) -> Parts | None:
    if not (chosen := choosing.designers(section)):
        return None
    covers = choosing.designer_covers(chosen) if section.layout == "pictures" else []
    return {"designers": chosen, "covers": covers}


def _text(section: Section) -> Parts | None:
    return {} if section.heading or section.text else None


def _categories(section: Section) -> Parts | None:
    covers = choosing.category_covers()
    return {"covers": covers} if covers else None


def _services(section: Section) -> Parts | None:
    offered = {
        "fittings": features.has_fittings(),
        "size_advice": features.has_size_advice(),
        "tools": settings.DEMO and ways.is_on("browser"),
    }
    return offered if any(offered.values()) else None


PARTS: dict[str, Callable[[Section], Parts | None]] = {
    "hero": _hero,
    "collection": _collection,
    "pieces": _pieces,
    "picture_text": _picture_text,
    "look": _look,
    "designers": _designers,
    "text": _text,
    "categories": _categories,
    "services": _services,
}


def is_empty(section: Section) -> bool:
    return PARTS[section.kind](section) is None


class Showing:
    """Nothing is worked out until the template asks, which it does not while it is cached."""

    def __init__(self, version: published.Version) -> None:
        self.content = version.content

    @cached_property
    def sections(self) -> list[Shown]:
        shown: list[Shown] = []
        for section in self.content.sections:
            if (parts := PARTS[section.kind](section)) is not None:
                shown.append(Shown(section, self.content, parts, is_first=not shown))
        return shown
