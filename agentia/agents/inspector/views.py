import json
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from shop import ways
from webmcp import budget, survey
from webmcp.errors import Refusal
from webmcp.page import Page, states_of
from webmcp.registry import SITE, Gate, Tool, tools
from webmcp.schema import description_of


class Use(NamedTuple):
    label: str
    used: int
    most: int


def _may_see(request: HttpRequest, item: Tool) -> bool:
    return not item.private or item.available(request) is None


def _label(item: Tool) -> str:
    if item.needs_consent("browser"):
        return "Asks first"
    return "Read-only" if item.read_only else ""


def _entry(item: Tool, described: dict[str, Any], refusal: str) -> dict[str, Any]:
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
        "refusal": refusal,
        "label": _label(item),
        "availability": "Unavailable" if refusal else _label(item),
        "json": json.dumps(described, indent=1, ensure_ascii=False),
        "uses": uses,
    }


def _groups(served: survey.Definitions, refusals: dict[Gate, str]) -> list[tuple[str, list[Any]]]:
    groups: dict[str, list[Any]] = {SITE: []}
    for name, described in served.items():
        item = tools[name]
        entry = _entry(item, described, refusals[item.available])
        groups.setdefault(item.group, []).append(entry)
    return list(groups.items())


def _refusals(request: HttpRequest) -> dict[Gate, str]:
    """Return why each gate of a public tool is shut to this visitor, or an empty string."""
    states = states_of(request, (item for item in tools.values() if not item.private))
    return {item.available: refusal.messages[0] if refusal else "" for item, refusal in states}


@never_cache
@require_safe
def availability(request: HttpRequest) -> HttpResponse:
    """Give the open inspector the reason why each public tool is unavailable now, if it is."""
    refusals = _refusals(request)
    public = (item for item in tools.values() if not item.private)
    return JsonResponse({item.name: refusals[item.available] for item in public})


@require_safe
def inspector(request: HttpRequest) -> HttpResponse:
    """Show every public tool. Staff tools exist only on their own pages, so they are left out."""
    if ways.is_closed_to_browsers():
        return render(request, "inspector/closed.html", {"ways": ways.switches()})
    refusals = _refusals(request)
    # Only the refusals are the visitor's, so the template remembers the rest by them.
    context = {
        "refusals": tuple(refusals.values()),
        "groups": lambda: _groups(survey.served(request), refusals),
        "offers": lambda: survey.offers(survey.served(request)),
        "max_tools": budget.PAGE_TOOLS,
        "max_characters": budget.PAGE_DEFINITIONS,
        "max_result": budget.RESULT,
    }
    return render(request, "inspector/inspector.html", context)


def _reason(item: Tool, refusal: Refusal | None, offered: list[Tool]) -> str:
    if refusal:
        return refusal.messages[0]
    return "" if item in offered else "This page does not offer it at present."


@never_cache
@require_safe
def states(request: HttpRequest) -> HttpResponse:
    """Render the panel's list for the open page, the tools that cannot be called first."""
    page = Page.calling(request)
    offered = page.available()
    rows = [
        {"tool": item, "reason": _reason(item, refusal, offered)}
        for item, refusal in page.states()
        if _may_see(request, item)
    ]
    rows.sort(key=lambda row: not row["reason"])
    return render(request, "inspector/states.html", {"rows": rows})
