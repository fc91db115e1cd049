from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from agentia.staff.reports import charts, periods
from agentia.staff.reports.forms import ReorderForm, SalesReportForm, brand_names
from agentia.staff.reports.models import MAY_VIEW
from agentia.staff.reports.services import export, reorder
from agentia.staff.reports.services.report import sales_report
from shop.current import get_shop
from webmcp.spreadsheets import csv_response

PER_PAGE = 50


def _for_readers(view: Callable[..., Any]) -> Callable[..., Any]:
    permitted = permission_required(MAY_VIEW, raise_exception=True)
    return admin.site.admin_view(permitted(require_safe(view)))


def _render(request: HttpRequest, page: str, **context: Any) -> HttpResponseBase:
    shell = admin.site.each_context(request) | {"is_nav_sidebar_enabled": False}
    return render(request, f"reports/{page}.html", shell | context)


def _paging(offset: int, total: int) -> dict[str, Any]:
    start = offset if offset < total else 0
    stop = min(start + PER_PAGE, total)
    earlier = max(start - PER_PAGE, 0)
    return {"start": start, "stop": stop, "total": total, "earlier": earlier}


@_for_readers
def sales(request: HttpRequest) -> HttpResponseBase:
    named = periods.named()
    usual = dict(zip(("from", "to"), named[periods.USUAL], strict=True))
    form = SalesReportForm(usual | request.GET.dict())
    context: dict[str, Any] = {"title": "Sales", "form": form, "periods": named}
    if not form.is_valid():
        return _render(request, "sales", **context)
    asked = {name: form.cleaned_data[name] for name in ("first", "last", "group_by", "measure")}
    report = sales_report(**asked)
    if "csv" in request.GET:
        name = f"sales-by-{asked['group_by']}-{report.first}-{report.last}.csv"
        return csv_response(name, list(export.sales(report, get_shop().currency)))
    paging = _paging(form.cleaned_data["offset"], len(report.groups))
    rows = report.rows(paging["start"], paging["stop"])
    if report.grouping.start_of:
        context["columns"] = charts.columns(report)
    elif not paging["start"]:
        context["bars"] = charts.bars(rows, report.measure)
    return _render(request, "sales", report=report, rows=rows, paging=paging, **context)


@_for_readers
def reorder_advice(request: HttpRequest) -> HttpResponseBase:
    form = ReorderForm(request.GET)
    context = {"title": "To reorder", "form": form, "brands": brand_names()}
    if not form.is_valid():
        return _render(request, "reorder", **context)
    asked = {name: form.cleaned_data[name] for name in ("weeks", "cover_weeks", "brand")}
    advice = reorder.advise(**asked)
    if "csv" in request.GET:
        return csv_response("reorder.csv", list(export.reorder(advice, get_shop().currency)))
    paging = _paging(form.cleaned_data["offset"], len(advice.needs))
    pieces = advice.pieces(paging["start"], paging["stop"])
    return _render(request, "reorder", advice=advice, pieces=pieces, paging=paging, **context)
