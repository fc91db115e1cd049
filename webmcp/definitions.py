"""Tool definitions, as content-hashed documents, and the state that a page carries."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import get_script_prefix, reverse

from webmcp import budget, conf
from webmcp.forms import MAX_ENUM_VALUES
from webmcp.page import Page
from webmcp.registry import SITE, Tool, in_groups, tools
from webmcp.schema import LiveValues, form_schema
from webmcp.visitor import fingerprint

PUBLIC = "public"
MARGIN = 500  # a browser's own schema for a declarative form is longer than ours
GENEROUS_LIMIT = 8  # a lower one, such as five stars, is part of what a parameter means


class Document(NamedTuple):
    body: str
    url: str


def definition(item: Tool, *, enums: bool = True) -> dict[str, Any]:
    hints = {
        "readOnlyHint": item.read_only,
        "untrustedContentHint": item.untrusted,
        "consequentialHint": item.needs_consent("browser"),
    }
    entry = {
        "name": item.name,
        "description": item.description,
        "inputSchema": form_schema(item.form, enums=enums),
    }
    if annotations := {name: True for name, holds in hints.items() if holds}:
        entry["annotations"] = annotations
    return entry


def _fields(schema: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for field in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield field
        yield from _fields(field)


def _evident_limits(field: dict[str, Any]) -> Iterator[tuple[tuple[int, int], str]]:
    """Yield the limits that no sensible call runs into, each with how readily it can go."""
    if "maxLength" in field:
        yield (3, field["maxLength"]), "maxLength"
    for keyword in ("maximum", "maxItems"):
        if field.get(keyword, 0) >= GENEROUS_LIMIT:
            yield (2, 2 if field[keyword] >= MAX_ENUM_VALUES else -1), keyword
    for keyword in ("minimum", "minItems"):
        if field.get(keyword) in (0, 1, 2):
            yield (2, 1 - field[keyword]), keyword
    if field.get("format") == "email":
        yield (2, 0), "format"


def leanest(item: Tool) -> dict[str, Any]:
    """Return a definition without choices, and without the limits that a full page drops."""
    entry = definition(item, enums=False)
    for field in _fields(entry["inputSchema"]):
        for _, keyword in list(_evident_limits(field)):
            del field[keyword]
    return entry


def _fit_pages(entries: dict[Tool, dict[str, Any]]) -> None:
    """While the fullest page is over budget, drop what an error message can say as well.

    Evident limits go first, then live enums: those of single pages' tools and of lists, then the
    longest.
    """
    sizes: Counter[str] = Counter()
    spare = []
    for item, entry in entries.items():
        sizes[item.group] += budget.size(entry) + 1
        for field in _fields(entry["inputSchema"]):
            spare += [(rank, item.group, field, word) for rank, word in _evident_limits(field)]
            if isinstance(field.get("enum"), LiveValues):
                is_minor = item.group != SITE or "description" not in field
                spare.append(((is_minor, budget.size(field["enum"])), item.group, field, "enum"))
    for _, group, field, keyword in sorted(spare, key=itemgetter(0), reverse=True):
        fullest = max((size for name, size in sizes.items() if name != SITE), default=0)
        if sizes[SITE] + fullest <= budget.PAGE_DEFINITIONS - MARGIN:
            return
        sizes[group] -= budget.size({keyword: field.pop(keyword)}) - 1


def _document(name: str, items: Iterable[Tool]) -> Document:
    entries = {item: definition(item) for item in items}
    for extra in (False, True):
        _fit_pages({item: entry for item, entry in entries.items() if item.is_extra == extra})
    body = budget.compact(list(entries.values()))
    digest = hashlib.sha256(body.encode()).hexdigest()[:12]
    return Document(body, reverse("webmcp:definitions", args=[name, digest]))


#: By script prefix, which is in a document's address and may stand for a language.
_latest: dict[str, tuple[Any, Document]] = {}


def public_document(request: HttpRequest) -> Document:
    prefix = get_script_prefix()
    revision, latest = conf.hook("REVISION", request), _latest.get(prefix)
    if revision is None or latest is None or latest[0] != (revision, len(tools)):
        document = _document(PUBLIC, (item for item in tools.values() if not item.private))
        latest = _latest[prefix] = ((revision, len(tools)), document)
    return latest[1]


def private_document(request: HttpRequest, group: str) -> Document | None:
    """Return the tools of a staff page that this person may call, if there are any."""
    items = [t for t in tools.values() if t.group == group and t.available(request) is None]
    return _document(group, items) if items else None


def for_browsers(items: list[Tool]) -> list[Tool]:
    """Return the tools that a browser's agent may have: only the private ones, on a closed site."""
    return [item for item in items if item.private] if conf.hook("CLOSED") else items


def page_state(page: Page) -> dict[str, Any]:
    """Return what the shim needs in order to register the right tools."""
    request, offered = page.request, for_browsers(page.available())
    group = next((item.group for item in offered if item.private), None)
    document = (group and private_document(request, group)) or public_document(request)
    return {
        "tools": [item.name for item in offered],
        "total": len(in_groups(page.groups)),
        "definitions": document.url,
        "person": fingerprint(request),
    }
