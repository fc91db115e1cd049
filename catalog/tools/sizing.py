"""The size guide as tools."""

from decimal import Decimal
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from catalog import links
from catalog.forms import MeasurementsForm, SizeGuideForm
from catalog.models.sizes import MEASUREMENTS
from catalog.search.finding import find
from catalog.search.query import Query
from catalog.services import size_tables, sizing
from catalog.services.choosing import get_piece, is_size
from catalog.services.sizing import Chart
from catalog.shelf import Piece
from catalog.tools import outputs
from catalog.translations import translated
from webmcp import page
from webmcp.budget import Paged
from webmcp.errors import Result
from webmcp.forms import PagedForm
from webmcp.registry import tool


class PagedSizeGuideForm(SizeGuideForm, PagedForm):
    field_order = ["category", "product_id", *MeasurementsForm.base_fields]


def measured(cleaned: dict[str, Any]) -> dict[str, Decimal]:
    return {name: cleaned[name] for name in MEASUREMENTS if cleaned.get(name)}


def fit_advice(chart: Chart, piece: Piece | None, cleaned: dict[str, Any]) -> Result:
    """The advice for the given measurements, and whether that size is in stock."""
    if not measured(cleaned):
        return {}
    advice = sizing.advise(chart, measured(cleaned), cleaned["unit"] or "in")
    if advice.size is None:
        return {"why": advice.why}
    if piece:
        stocked = any(i.in_stock and is_size(piece, i, advice.size) for i in piece.items)
    else:
        record = chart.record
        brand, category = str(record.brand or ""), str(record.category or "")
        query = Query(gender=record.gender, category=category, brand=brand, size=advice.size)
        stocked = find(query, limit=1).total > 0
    return {"recommendedSize": advice.size, "why": advice.why, "inStock": stocked}


def _describe(chart: Chart, unit: str) -> Result:
    record = chart.record
    table = {"columns": ["size", *chart.columns], "rows": chart.table(unit)}
    note = {"note": translated(record.note)} if record.note else {}
    return {"category": record.code, "unit": unit or record.unit, **table, **note}


def _conversions(piece: Piece) -> Result:
    table = size_tables.for_piece(piece)
    if not (table and table.is_of_piece):
        return {}
    return {"conversions": {"approximate": True, "columns": table.columns, "rows": table.rows}}


def guide(piece: Piece | None, category: str, cleaned: dict[str, Any]) -> Result:
    chart = sizing.chart_for(piece) if piece else sizing.charts().get(category)
    if piece and not chart:
        message = _("This piece has no size chart, so there is no advice. These are its sizes.")
        made = {"message": message, "sizes": piece.sizes, "sizesInStock": piece.sizes_in_stock}
        return made | _conversions(piece)
    charts = [chart] if chart else list(sizing.charts().values())
    if given := set(measured(cleaned)):
        charts = [chart for chart in charts if given <= set(chart.columns)] or charts
    if len(charts) == 1:
        return fit_advice(charts[0], piece, cleaned) | {
            "chart": _describe(charts[0], cleaned["unit"])
        }
    listed = [_describe(c, cleaned["unit"]) | fit_advice(c, None, cleaned) for c in charts]
    paged = Paged.of(listed, offset=cleaned.get("offset", 0), limit=cleaned.get("limit"))
    return {"charts": paged} | ({} if charts else {"message": _("This shop has no size charts.")})


@tool(form=PagedSizeGuideForm, read_only=True, optional=("chart",), output=outputs.SIZE_GUIDE)
def get_apparel_size_guide(
    request: HttpRequest, *, category: str, product_id: str, **measurements: Any
) -> Result:
    """A size chart, and the size for body measurements."""
    return guide(get_piece(product_id) if product_id else None, category, measurements)


@tool(form=SizeGuideForm, group="sizing", read_only=True, optional=("chart",), needs_page=True)
def find_my_size(
    request: HttpRequest, *, category: str, product_id: str, **measurements: Any
) -> Result:
    """Show the size to buy for body measurements on the size guide."""
    result = guide(get_piece(product_id) if product_id else None, category, measurements)
    path = reverse("size_guide")
    url = links.with_query(path, category=category, productId=product_id, **measurements)
    page.navigate(request, url)
    return result
