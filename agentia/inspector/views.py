import json
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from webmcp import budget, survey
from webmcp.definitions import definition
from webmcp.errors import Refusal
from webmcp.page import Page
from webmcp.registry import Tool, tools
from webmcp.schema import description_of


class Use(NamedTuple):
    label: str
    used: int
    most: int


def _may_see(request: HttpRequest, item: Tool) -> bool:
    return not item.private or item.available(request) is None


def _entry(request: HttpRequest, item: Tool) -> dict[str, Any]:
    described, refusal = definition(item), item.available(request)
    uses = [
        Use("Name", len(item.name), budget.NAME),
        Use("Description", len(item.description), budget.DESCRIPTION),
    ]
    if parameters := dict(survey.parameters(item.form)):
        names = (len(path.split(".")[-1]) for path in parameters)
        texts = (len(description_of(field)) for field in parameters.values())
        uses.append(Use("Longest parameter name", max(names), budget.NAME))
        uses.append(Use("Longest parameter description", max(texts), budget.PARAMETER_DESCRIPTION))
    uses.append(Use("Share of a page", budget.size(described), budget.PAGE_DEFINITIONS))
    return {
        "tool": item,
        "refusal": refusal and refusal.messages[0],
        "asks": item.needs_consent("browser"),
        "json": json.dumps(described, indent=2, ensure_ascii=False),
        "uses": uses,
    }


@require_safe
def inspector(request: HttpRequest) -> HttpResponse:
    """Staff tools exist only on their own pages, so they are not here."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for item in tools.values():
        if not item.private:
            groups.setdefault(item.group, []).append(_entry(request, item))
    offers = [o for o in survey.offers(enums=True) if not any(t.private for t in o.tools)]
    context = {"groups": sorted(groups.items(), key=lambda g: -len(g[1])), "offers": offers}
    return render(request, "inspector/inspector.html", context | {"budget": budget})


def _reason(item: Tool, refusal: Refusal | None, offered: list[Tool]) -> str:
    if refusal:
        return refusal.messages[0]
    return "" if item in offered else "This page does not offer it at present."


@never_cache
@require_safe
def states(request: HttpRequest) -> HttpResponse:
    """The panel's list, for the page that is open: first the tools that cannot be called."""
    page = Page.calling(request)
    offered = page.available()
    rows = [
        {"tool": item, "reason": _reason(item, refusal, offered)}
        for item, refusal in page.states()
        if _may_see(request, item)
    ]
    rows.sort(key=lambda row: not row["reason"])
    return render(request, "inspector/states.html", {"rows": rows})
