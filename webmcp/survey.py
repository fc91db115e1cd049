"""What the site's tools add up to, for the checks, the reference and an inspector."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django import forms
from django.conf import settings
from django.http import HttpRequest
from django.urls import URLResolver, get_resolver

from webmcp import budget
from webmcp.definitions import leanest, public_document
from webmcp.forms import FormsetField, wire_name
from webmcp.registry import SITE, Tool, in_groups, tools

Definitions = dict[str, dict[str, Any]]  # by tool name


class Offer(NamedTuple):
    """The tools of one kind of page, were all of them available at once.

    Extra tools are a separate offer, since they have a budget of their own.
    """

    groups: tuple[str, ...]
    tools: list[Tool]
    characters: int
    is_extra: bool


def parameters(form: type[forms.BaseForm], within: str = "") -> Iterator[tuple[str, forms.Field]]:
    """Yield each field by its wire name. A formset's rows follow it, as `items[].size`."""
    for name, field in form().fields.items():
        path = within + wire_name(name)
        yield path, field
        if isinstance(field, FormsetField):
            yield from parameters(field.formset.form, f"{path}[].")


def _declared(patterns: Iterable[Any]) -> Iterator[tuple[str, ...]]:
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from _declared(pattern.url_patterns)
        elif groups := getattr(pattern.callback, "webmcp_groups", None):
            yield groups


def served(request: HttpRequest) -> Definitions:
    """Return the public definitions as a browser gets them, with the live choices that fit."""
    return {entry["name"]: entry for entry in json.loads(public_document(request).body)}


def offers(definitions: Definitions | None = None) -> list[Offer]:
    """Return each kind of page's offer. Without `definitions`, at its leanest and by no query."""
    patterns = get_resolver().url_patterns if getattr(settings, "ROOT_URLCONF", None) else []
    kinds = dict.fromkeys([(SITE,), *_declared(patterns)])
    named = {group for groups in kinds for group in groups}
    kinds |= dict.fromkeys((item.group,) for item in tools.values() if item.group not in named)
    known = definitions or {name: leanest(item) for name, item in tools.items()}
    return [
        Offer(groups, items, budget.size([known[item.name] for item in items]), extra)
        for extra in (False, True)
        for groups in kinds
        if (items := [t for t in in_groups(groups) if t.name in known and t.is_extra == extra])
    ]
