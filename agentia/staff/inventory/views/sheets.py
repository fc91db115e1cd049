"""Uploading a supplier's sheet, matching its columns, and importing what the preview shows."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from agentia.staff.inventory.forms import ReviewForm, UploadForm
from catalog.models import Supplier, SupplierSheet
from catalog.services import bookings, lookup
from catalog.suppliers import importing
from catalog.transfer.encodings import BadEncoding
from catalog.transfer.remarks import BadFile
from shop.actors import actor_of
from webmcp import proof
from webmcp.errors import Refusal

MAY_IMPORT = "catalog.add_suppliersheet"
MAX_LISTED = 200
CHOICES = ("brand", "encoding", "adds_stock")


def _page(request: HttpRequest, name: str, **context: Any) -> HttpResponse:
    return render(request, f"inventory/{name}.html", admin.site.each_context(request) | context)


@proof.exempt
@require_http_methods(["GET", "HEAD", "POST"])
@permission_required(MAY_IMPORT, raise_exception=True)
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file, supplier = form.cleaned_data["file"], form.cleaned_data["supplier"]
        sheet = importing.new_sheet(
            actor_of(request),
            importing.supplier_named(supplier),
            name=file.name,
            content=file.read(),
        )
        try:
            importing.open_sheet(sheet)
        except BadEncoding:
            pass  # its page asks for the encoding
        except BadFile as error:
            form.add_error("file", str(error))
        if not form.errors:
            importing.save(sheet)
            return redirect("supplier_sheet", sheet.pk)
    suppliers = Supplier.objects.values_list("name", flat=True)
    return _page(request, "upload", title="A supplier’s sheet", form=form, suppliers=suppliers)


@proof.only_if(lambda request: "import" in request.POST)
@require_http_methods(["GET", "HEAD", "POST"])
def review(request: HttpRequest, pk: int) -> HttpResponse:
    may_import = request.user.has_perm(MAY_IMPORT)
    may_see = request.method != "POST" and request.user.has_perm("catalog.view_suppliersheet")
    if not (may_import or may_see):
        raise PermissionDenied
    sheet = get_object_or_404(SupplierSheet.objects.select_related("supplier", "booking"), pk=pk)
    if sheet.imported_at:
        rows = bookings.outcome(sheet.booking) if sheet.booking else []
        drafts = lookup.with_variants(sheet.drafts[:MAX_LISTED])
        return _page(request, "imported", title=str(sheet), sheet=sheet, drafts=drafts, rows=rows)
    seen = importing.preview(sheet)
    initial = {name: getattr(sheet, name) for name in CHOICES}
    form = ReviewForm(seen.columns, request.POST or None, initial=initial)
    if form.is_valid():
        _answer(request, sheet, form)
        return redirect("supplier_sheet", sheet.pk)
    pieces = seen.plan.pieces if seen.plan else []
    return _page(
        request,
        "review",
        title=str(sheet),
        sheet=sheet,
        form=form,
        seen=seen,
        plan=seen.plan,
        pieces=pieces[:MAX_LISTED],
        unlisted=len(pieces[MAX_LISTED:]),
        may_import=may_import,
    )


def _answer(request: HttpRequest, sheet: SupplierSheet, form: ReviewForm) -> None:
    """Import what the preview showed. With other meanings than it showed, preview those."""
    given, meanings = form.cleaned_data, form.meanings()
    shown = {column.key: column.meaning for column in form.columns.values()}
    rereads = given["encoding"] != sheet.encoding
    chosen = {name: given[name] for name in CHOICES}
    chosen["columns"] = sheet.columns if rereads else meanings  # the headings may read otherwise
    SupplierSheet.objects.filter(pk=sheet.pk, imported_at=None).update(**chosen)
    sheet.refresh_from_db(fields=list(chosen))
    if "import" not in request.POST:
        return
    if rereads or meanings != shown or not given["shown"]:
        messages.warning(request, "Nothing is imported yet. Look at the new preview first.")
        return
    try:
        importing.import_sheet(actor_of(request), sheet, shown=given["shown"], again=given["again"])
    except Refusal as refusal:
        messages.error(request, refusal.messages[0])
