"""Rendering the small templates that a page repeats many times."""

import secrets
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from html import escape
from typing import Any

from django.template import Context, Engine
from django.utils.safestring import SafeString

from catalog import shelf
from shop.current import setting

_MARK = secrets.token_hex(16)  # random, so that no text in the catalogue can hold it
MAX_SHARED = 4_000


def gap(name: str) -> str:
    """Return what stands for a value in markup that pages share, until each fills in its own."""
    return f"{_MARK}{name}{_MARK}"


URL_GAP = gap("url")


class Pattern:
    """Markup with gaps in it."""

    __slots__ = ("names", "parts")

    def __init__(self, html: str) -> None:
        self.parts = html.split(_MARK)
        self.names = list(enumerate(self.parts))[1::2]

    def fill(self, **markup: str) -> str:
        """Return it with each gap filled. The values must be escaped already."""
        parts = self.parts.copy()
        for place, name in self.names:
            parts[place] = markup[name]
        return "".join(parts)


def render_part(name: str, /, **values: Any) -> SafeString:
    """Render a template with these values alone, and close up the space between its lines."""
    html = Engine.get_default().get_template(name).render(Context(values))
    return SafeString(" ".join(filter(None, map(str.strip, html.split("\n")))))


def _pattern(name: str, /, *gaps: str, **values: Any) -> Pattern:
    return Pattern(render_part(name, **values, **{each: gap(each) for each in gaps}))


def shared_parts() -> Callable[..., SafeString]:
    """Return a `render_part` that takes plain values, and renders once until a setting changes."""
    return _renderers()(shelf.audience(), render_part)


def shared_patterns() -> Callable[..., Pattern]:
    """Return the same for patterns. After a template's name, it takes those of its gaps."""
    return _renderers()(shelf.audience(), _pattern)


@setting
def _renderers() -> Callable[[Hashable, Callable[..., Any]], Callable[..., Any]]:
    return lru_cache(lambda audience, render: lru_cache(MAX_SHARED)(render))


def hidden_fields(fields: Iterable[tuple[str, object]]) -> str:
    """Return the names and values as a form's hidden fields."""
    field = shared_patterns()("forms/hidden.html", "name", "value")
    return "".join(
        field.fill(name=escape(name), value=escape(str(value))) for name, value in fields
    )
