"""Tool definitions, as content-hashed documents, and the state that a page carries."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse

from webmcp import budget, conf
from webmcp.page import Page
from webmcp.registry import SITE, Tool, in_groups, tools
from webmcp.schema import LiveValues, form_schema
from webmcp.visitor import fingerprint

PUBLIC = "public"
MARGIN = 200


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


def _fit_pages(entries: dict[Tool, dict[str, Any]]) -> None:
    """Drop live enums, longest first, until the fullest page is within its budget."""
    fields = (f for entry in entries.values() for f in entry["inputSchema"]["properties"].values())
    live = [field for field in fields if isinstance(field.get("enum"), LiveValues)]
    live.sort(key=lambda field: budget.size(field["enum"]))
    while live:
        sizes: Counter[str] = Counter()
        for item, entry in entries.items():
            sizes[item.group] += budget.size(entry) + 1
        if sizes.pop(SITE, 0) + max(sizes.values(), default=0) <= budget.PAGE_DEFINITIONS - MARGIN:
            return
        del live.pop()["enum"]


def _document(name: str, items: Iterable[Tool]) -> Document:
    entries = {item: definition(item) for item in items}
    _fit_pages(entries)
    body = budget.compact(list(entries.values()))
    digest = hashlib.sha256(body.encode()).hexdigest()[:12]
    return Document(body, reverse("webmcp:definitions", args=[name, digest]))


_latest: tuple[Any, Document] | None = None


def public_document(request: HttpRequest) -> Document:
    global _latest
    revision, latest = conf.hook("REVISION", request), _latest
    if revision is None or latest is None or latest[0] != (revision, len(tools)):
        document = _document(PUBLIC, (item for item in tools.values() if not item.private))
        latest = _latest = ((revision, len(tools)), document)
    return latest[1]


def private_document(request: HttpRequest, group: str) -> Document | None:
    """The tools of a staff page that this person may call, if there are any."""
    items = [t for t in tools.values() if t.group == group and t.available(request) is None]
    return _document(group, items) if items else None


def page_state(page: Page) -> dict[str, Any]:
    """What the shim needs in order to register the right tools."""
    request, offered = page.request, page.available()
    group = next((item.group for item in offered if item.private), None)
    document = (group and private_document(request, group)) or public_document(request)
    return {
        "tools": [item.name for item in offered],
        "total": len(in_groups(page.groups)),
        "definitions": document.url,
        "person": fingerprint(request),
    }
