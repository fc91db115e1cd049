"""Invoices and receipts, their number series, and the exports for the accountant."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.html import format_html

from orders.admin.records import RecordAdmin
from orders.admin.steps import FULFIL
from orders.documents import amending, archive, exports
from orders.forms.accounts import PDFS, AccountsForm
from orders.models import Document, DocumentSeries
from orders.views.documents import pdf_response
from shop import money
from shop.admin.base import ShopAdmin
from shop.current import get_shop, seeing, snapshot
from webmcp.errors import Refusal
from webmcp.spreadsheets import csv_response, xlsx_response


def _zip_response(name: str, documents: QuerySet[Document]) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}.zip"'}
    return StreamingHttpResponse(archive.zipped(documents), "application/zip", headers=headers)


@admin.register(Document)
class DocumentAdmin(RecordAdmin):
    list_display = ["pdf", "kind", "issued_at", "its_order", "buyer", "its_total", "its_tax"]
    list_display_links = None
    readonly_fields: ClassVar[Any] = list_display
    view_on_site = False  # that address is the shopper's
    list_filter = ["kind", "issued_at", "incomplete"]
    search_fields = ["order__number", "number", "order__full_name"]
    search_help_text = "Its number, an order number or a name."
    actions = ["download", "amend"]

    @admin.display(description="number", ordering="issued_at")
    def pdf(self, document: Document) -> str:
        url = reverse("admin:orders_document_pdf", args=[document.pk])
        return format_html('<a href="{}">{}</a>', url, document.number or "Being issued")

    def buyer(self, document: Document) -> str:
        return next(iter(document.content.get("buyer", {}).get("lines", [])), "")

    @admin.display(description="total")
    def its_total(self, document: Document) -> str:
        return money.display(document.total, document.order.currency)

    @admin.display(description="tax")
    def its_tax(self, document: Document) -> str:
        return money.display(document.tax, document.order.currency)

    @admin.action(description="Download as a zip file", permissions=["view"])
    def download(self, request: HttpRequest, documents: QuerySet[Document]) -> HttpResponseBase:
        return _zip_response("documents", documents)

    def has_amend_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(FULFIL)

    @admin.action(description="Amend with the seller’s details", permissions=["amend"])
    def amend(self, request: HttpRequest, documents: QuerySet[Document]) -> None:
        try:
            count = amending.complete_seller(documents)
        except Refusal as refusal:
            messages.error(request, refusal.messages[0])
        else:
            more = " Do it again for any others." if count == amending.MAX_ORDERS else ""
            done = f"Amended the documents of {count} order{pluralize(count)}."
            messages.success(request, done + more)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/pdf/", view(self.pdf_view), name="orders_document_pdf"),
            path("export/", view(self.export_view), name="orders_document_export"),
            *super().get_urls(),
        ]

    def pdf_view(self, request: HttpRequest, pk: int) -> HttpResponseBase:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return pdf_response(get_object_or_404(Document, pk=pk))

    def export_view(self, request: HttpRequest) -> HttpResponseBase:
        if not self.has_view_permission(request):
            raise PermissionDenied
        last = timezone.localdate().replace(day=1) - timedelta(days=1)
        last_month = {"first": last.replace(day=1), "last": last}
        form = AccountsForm(request.GET or None, initial=last_month)
        if form.is_valid():
            return _export(form)
        context = {"title": "Export for the accountant", "opts": self.opts, "form": form}
        context |= self.admin_site.each_context(request)
        return render(request, "admin/orders/document/export.html", context)


def _export(form: AccountsForm) -> HttpResponseBase:
    period, report, seen = form.period(), form.cleaned_data["report"], snapshot()
    name = "-".join(str(part) for part in (report, period.first, period.last) if part)
    if report == PDFS:
        return _zip_response(name, Document.objects.filter(period.covers("issued_at")))

    def rows() -> Iterator[list[Any]]:
        """Yield the rows after the view has returned, without reading the settings for each."""
        remaining = exports.REPORTS[report](period, get_shop().currency)
        while True:
            with seeing(seen):
                row = next(remaining, None)
            if row is None:
                return
            yield row

    if form.cleaned_data["format"] == "csv":
        return csv_response(f"{name}.csv", rows())
    return xlsx_response(f"{name}.xlsx", rows())


@admin.register(DocumentSeries)
class DocumentSeriesAdmin(ShopAdmin):
    """A series is fixed once it has been used."""

    list_display = ["__str__", "issued", "next_number"]

    def next_number(self, series: DocumentSeries) -> str:
        return series.number(series.next_sequence)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.issued) and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.issued) and super().has_delete_permission(request, obj)
