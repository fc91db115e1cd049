"""A section's text: Markdown without HTML, whose pictures are the page's own uploads."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from urllib.parse import unquote

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

from agentia.storefront.pages import links
from agentia.storefront.pages.content import paragraphs
from catalog.pictures import StoredPicture
from catalog.translations import translated

#: How a line starts as people type it, and as Markdown must read it.
LINE_STARTS = {
    r"^[ \t]*(#+)(?=[^\W\d_])": r"\1 ",
    r"^([ \t]*)•[ \t]*": r"\1- ",
    r"^([ \t]*)\+": r"\1\\+",  # a phone number, not a bullet
}
PIECES = ["heading", "list", "hr", "blockquote", "newline", "escape", "emphasis", "link", "image"]


def _address(token: Token) -> str:
    return links.completed(str(token.attrs["href"]))


def _link_open(renderer: Any, tokens: Sequence[Token], n: int, options: Any, env: Any) -> str:
    address = env["resolve"](_address(tokens[n]))
    tokens[n].attrs = {"href": address} if address else {}
    return renderer.renderToken(tokens, n, options, env)


def _image(renderer: Any, tokens: Sequence[Token], n: int, options: Any, env: Any) -> str:
    if not (picture := env["pictures"].get(tokens[n].attrs["src"])):
        return ""
    context = {"picture": picture, "alt": translated(tokens[n].content), "sizes": env["sizes"]}
    return render_to_string("pages/picture.html", context)


MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable([*PIECES, "autolink"])
MARKDOWN.add_render_rule("link_open", _link_open)
MARKDOWN.add_render_rule("image", _image)


def _parse(text: str) -> list[Token]:
    for typed, read in LINE_STARTS.items():
        text = re.sub(typed, read, text, flags=re.MULTILINE)
    return MARKDOWN.parse(text)


def _inline(text: str, kind: str) -> Iterator[Token]:
    for block in _parse(text):
        yield from (token for token in block.children or () if token.type == kind)


def in_language(text: str) -> str:
    """Return a text with each paragraph translated, where it can be."""
    return "\n\n".join(map(translated, paragraphs(text)))


def to_html(
    text: str, pictures: Sequence[StoredPicture], resolve: Callable[[str], str], *, top_level: int
) -> SafeString:
    """Return inert HTML. Headings start at `top_level`, and skip no level.

    `resolve` gives each link its address. One that gets none is shown as plain words.
    """
    tokens, first = _parse(text), ""
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            first = min(first or token.tag, token.tag)
            token.tag = f"h{top_level + (token.tag > first)}"
    by_name = {picture.name: picture for picture in pictures}
    env = {"pictures": by_name, "sizes": "min(92vw, 38rem)", "resolve": resolve}
    return mark_safe(MARKDOWN.renderer.render(tokens, MARKDOWN.options, env))


def references(text: str) -> set[str]:
    """Return the names of the pictures that a text asks for."""
    return {str(token.attrs["src"]) for token in _inline(text, "image")}


def bad_links(text: str) -> list[str]:
    found = _inline(text, "link_open")
    return [unquote(str(token.attrs["href"])) for token in found if not _address(token)]


def plain_parts(text: str, heading: str = "") -> Iterator[tuple[str, str]]:
    """Yield the words of each paragraph or list, with the heading that it stands under."""
    words: list[str] = []
    for token in _parse(text):
        for child in token.children or ():
            if child.type in ("text", "softbreak", "hardbreak"):
                words.append(child.content if child.type == "text" else " ")
        if token.type == "list_item_close":
            words.append("; ")
        if token.nesting < 0 and token.level == 0:
            said, words = " ".join("".join(words).split()).rstrip(";"), []
            if token.type == "heading_close":
                heading = said
            elif said:
                yield heading, said
