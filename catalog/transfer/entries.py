"""What a product file says, whichever shop wrote it. What it does not say is absent or None."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.html import linebreaks

from catalog import handles
from catalog.search.words import text_of
from catalog.templatetags.shop import PROSE

MARKUP = re.compile(r"<[a-zA-Z!/]|&#?\w+;")
BLOCK = re.compile(r"<(/?)(?:div|h[1-6]|section|blockquote)\b[^<>]*>", re.I)
BLOCK_TAG = re.compile(r"<(?:p|ul|ol|table)>")
EMPTY_PARAGRAPH = re.compile(r"<p>(?:\s|&nbsp;|<br>)*</p>\s*")

Options = tuple[str | None, ...]


@dataclass(slots=True)
class VariantEntry:
    row: int
    options: Options | None
    fields: dict[str, Any]
    stock: int | None = None
    may_be_new: bool = True  # if not, it only changes a variant that the shop has
    pictures: Sequence[str] = ()  # the addresses of those that show it


@dataclass(slots=True)
class ProductEntry:
    row: int
    slug: str
    fields: dict[str, Any] = field(default_factory=dict)
    brand: str | None = None
    category: str | None = None
    gender: str | None = None
    #: Values for the fields that the product has left empty.
    defaults: dict[str, str] = field(default_factory=dict)
    variants: list[VariantEntry] = field(default_factory=list)
    pictures: dict[str, str | None] = field(default_factory=dict)  # address → description
    picture_colors: dict[str, str] = field(default_factory=dict)  # by address


def slug_of(handle: str) -> str:
    """Return a handle's slug, which is the handle itself wherever it can be an address."""
    slug = handle if handles.is_slug(handle) else handles.slugify(handle)[: handles.MAX_LENGTH]
    return "compare-1" if slug == "compare" else slug


def clean_description(text: str) -> str:
    """Return plain text as it is, and HTML with simple formatting only."""
    text = text.replace("\r\n", "\n").strip()
    if not MARKUP.search(text):
        return text
    html = EMPTY_PARAGRAPH.sub("", PROSE.clean(BLOCK.sub(r"<\1p>", text))).strip()
    if html and "</" not in html and "<br" not in html:  # pages would take it for plain text
        return "".join(f"<p>{paragraph}</p>" for paragraph in re.split(r"\n\s*\n", html))
    return html


def join_descriptions(first: str, second: str) -> str:
    """Return two cleaned descriptions as one, without repeating what the second says."""
    if text_of(first) in text_of(second):
        return second
    if not (second and MARKUP.search(first + second)):
        return f"{first}\n\n{second}".strip()
    return clean_description(_as_html(first) + _as_html(second))


def _as_html(text: str) -> str:
    return text if BLOCK_TAG.search(text) else linebreaks(text, autoescape=not MARKUP.search(text))


def clean_tags(text: str) -> str:
    return ", ".join(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))
