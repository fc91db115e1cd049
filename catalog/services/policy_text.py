"""A policy's plain text as HTML, and back.

Only headings, lists, rules and line breaks are read. Everything else stays as it was typed: legal
text is full of asterisks, underscores and brackets that Markdown would take for markup.
"""

import html
import re

import nh3
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(
    ["heading", "list", "hr", "newline", "escape"]
)
#: How a line starts as people type it, and as Markdown must read it.
LINE_STARTS = {
    r"^[ \t]*#+[ \t]*": "## ",
    r"^([ \t]*)•[ \t]*": r"\1- ",
    r"^([ \t]*)\+": r"\1\\+",  # a phone number, not a bullet
}
#: What each tag of a page from another shop becomes in plain text.
PLAIN_TAGS = {
    r"(?:</li>)?\s*<li>\s*(?:<p>)?": "\n- ",
    r"<h[1-6]>\s*": "\n\n# ",
    r"</h[1-6]>\s*(?:<p>)?|<br>": "\n",
    r"</?(?:p|div|ul|ol|tr)>": "\n\n",
    r'<a href="(https?:[^"]*)">(?!https?:)(.*?)</a>': r"\2 (\1)",
    r"<[^<>]*>": " ",
}
_KEPT = nh3.Cleaner(
    tags={"p", "div", "br", "ul", "ol", "li", "tr", "td", "th", "a", *(f"h{n}" for n in "123456")},
    attributes={"a": {"href"}},
    link_rel=None,
)


def from_html(text: str) -> str:
    """Return a page's HTML as a policy's plain text. Text that is plain already stays as it is."""
    if not re.search(r"</[a-z]\w*>|<br\b", text, re.IGNORECASE):
        return text
    text = " ".join(_KEPT.clean(text).split())
    for tag, plain in PLAIN_TAGS.items():
        text = re.sub(tag, plain, text)
    lines = (" ".join(line.split()) for line in html.unescape(text).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def to_html(text: str) -> SafeString:
    """Return the text as paragraphs, headings and lists, with any markup in it escaped."""
    text = text.replace("\\", "\\\\")
    for typed, read in LINE_STARTS.items():
        text = re.sub(typed, read, text, flags=re.MULTILINE)
    tokens = MARKDOWN.parse(text)
    for token in tokens:
        if token.type == "list_item_open" and token.info:  # a clause keeps its own number
            token.attrSet("value", token.info)
    return mark_safe(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))
