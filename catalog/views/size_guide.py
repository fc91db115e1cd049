"""The size guide: charts, and advice for a body's measurements."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from catalog.forms import MeasurementsForm, SizeGuideForm
from catalog.links import listing_url, with_query
from catalog.search.query import Query
from catalog.services import size_tables, sizing
from catalog.services.choosing import get_piece
from catalog.shelf import Piece
from catalog.tools.sizing import guide, measured
from webmcp import budget
from webmcp.errors import Refusal, Result, failure_from
from webmcp.registry import offers


def _piece(form: SizeGuideForm) -> Piece | None:
    slug = form.cleaned_data.get("product_id")
    try:
        return get_piece(slug) if slug else None
    except Refusal as refusal:
        form.add_error("product_id", refusal)
        return None


def _shown(entry: Result, piece: Piece | None, look: dict[str, str]) -> dict[str, Any]:
    """One chart of the guide's result, with its name and where to buy the advised size."""
    record, size = sizing.charts()[entry["category"]].record, entry.get("recommendedSize", "")
    brand, category = str(record.brand or ""), str(record.category or "")
    query = Query(gender=record.gender, category=category, brand=brand, size=size)
    url = with_query(piece.url, size=size, **look) if piece else listing_url(query)
    headings = [sizing.COLUMN_LABELS[column] for column in entry["columns"]]
    return {**entry, "name": record.name, "url": url, "headings": headings}


def _conversions(piece: Piece | None) -> list[size_tables.Table]:
    return list(filter(None, [size_tables.for_piece(piece)])) if piece else size_tables.for_shop()


def _next_form(request: HttpRequest, cleaned: dict[str, Any]) -> SizeGuideForm:
    """Return the form with what a person typed, or else with her saved measurements.

    An agent's answer asks for a `fresh` one, or what its next call leaves out would repeat.
    """
    typed = measured(cleaned) or cleaned["unit"]
    values = cleaned if typed else getattr(request.user, "sizes", {})
    initial = {name: values.get(name) for name in MeasurementsForm.base_fields}
    if "fresh" in request.GET:
        initial = {}
    return SizeGuideForm(initial=initial | {n: cleaned[n] for n in ("category", "product_id")})


@offers("site", "sizing")
@require_safe
def size_guide(request: HttpRequest) -> HttpResponse:
    form = SizeGuideForm(request.GET)
    form.full_clean()
    piece = _piece(form)
    cleaned = {"unit": "", **form.cleaned_data}
    category = cleaned.get("category", "")
    result = guide(piece, category, {"unit": cleaned["unit"]} if form.errors else cleaned)
    entries = [result | result["chart"]] if "chart" in result else result.get("charts", [])
    look = {name: request.GET[name] for name in ("color", "style") if request.GET.get(name)}
    charts = [_shown(entry, piece, look) for entry in entries]
    if form.errors:
        answer = failure_from(ValidationError(form.errors.as_data()), request.GET.dict())
    else:
        lengths = {name: float(length) for name, length in measured(cleaned).items()}
        given = {"measurements": lengths, "measuredIn": cleaned["unit"] or "in"}
        answer = budget.fit({"success": True, **result, **given}, ("chart",))
        form = _next_form(request, cleaned)
    context = {
        "form": form,
        "piece": piece,
        "piece_url": piece and with_query(piece.url, **look),
        "look": look,
        "charts": charts,
        "conversions": [] if charts else _conversions(piece),
        "all_charts": [chart.record for chart in sizing.charts().values()],
        "category": category,
        "message": result.get("message"),
        "answer": {"@context": "https://schema.org", "@type": "SizeSpecification", **answer},
    }
    return render(request, "catalog/size_guide.html", context)
