"""The screen on which a delivery, a count or a loss is entered."""

from typing import Any
from uuid import uuid4

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from agentia.staff.inventory import grids
from agentia.staff.inventory.forms import ANSWERS, FindForm, ScreenForm
from catalog.models import StockBooking, Variant
from catalog.services import bookings, counting, lookup
from shop.actors import actor_of
from webmcp.errors import Refusal

MAY_BOOK = "catalog.add_stockmove"
MAX_FOUND = 12
#: By reason, the screen's title and the name of its button.
JOBS = {
    bookings.Reason.RECEIVED: ("Receive a delivery", "Book in"),
    bookings.Reason.COUNTED: ("Count stock", "Save the count"),
    bookings.Reason.DAMAGED: ("Write off", "Take off stock"),
}


def _wanted(request: HttpRequest) -> dict[str, Any]:
    form = FindForm(request.GET)
    form.is_valid()
    return {"q": "", "scan": "", "product": []} | form.cleaned_data


@require_http_methods(["GET", "HEAD", "POST"])
@permission_required(MAY_BOOK, raise_exception=True)
def screen(request: HttpRequest) -> HttpResponse:
    form, key, repeats = ScreenForm(request.POST or None), uuid4(), False
    questions: list[counting.Question] = []
    if form.is_valid():
        given = {name: form.cleaned_data[name] for name in ("reason", "note", "key", "again")}
        try:
            booking = bookings.book(
                actor_of(request), form.entries(), answers=form.answers(), **given
            )
        except counting.Unanswered as refusal:
            form.add_error(None, refusal)
            questions = refusal.questions
        except Refusal as refusal:
            form.add_error(None, refusal)
            repeats = refusal.code == "ALREADY_BOOKED"
        else:
            return redirect("inventory_booking", booking.pk)
    asked = form["reason"].value() or request.GET.get("reason")
    reason = next((each for each in JOBS if each == asked), bookings.Reason.RECEIVED)
    typed = form.typed()
    owners = dict(Variant.objects.filter(pk__in=typed).values_list("pk", "product"))
    shown = [*(owners[pk] for pk in typed if pk in owners), *_wanted(request)["product"]]
    context = {
        "title": JOBS[reason][0],
        "button": JOBS[reason][1],
        "reason": reason.value,
        "form": form,
        "key": key,
        "repeats": repeats,
        "questions": [(question, form.answer_to(question)) for question in questions],
        "answers": ANSWERS,
        "grids": grids.of_products(dict.fromkeys(shown), typed),
    }
    return render(request, "inventory/screen.html", admin.site.each_context(request) | context)


@require_safe
@permission_required(MAY_BOOK, raise_exception=True)
def find(request: HttpRequest) -> HttpResponse:
    """Draw the grid of a scanned variant or a chosen product, or else a choice of products."""
    wanted = _wanted(request)
    if len(scanned := lookup.by_code(wanted["scan"])) == 1:
        wanted["product"] = [scanned[0].product_id]
    if wanted["product"]:
        context = {"grids": grids.of_products(wanted["product"]), "scanned": scanned[:1]}
        return render(request, "inventory/grids.html", context)
    text = wanted["scan"] or wanted["q"]
    ids = list(lookup.products(text).values_list("pk", flat=True)[: MAX_FOUND + 1]) if text else []
    products = [
        (product, sorted({variant.color for variant in product.variants.all()} - {""}))
        for product in lookup.with_variants(ids[:MAX_FOUND])
    ]
    listed = {"products": products, "has_more": len(ids) > MAX_FOUND}
    how = {"q": text, "was_scanned": bool(wanted["scan"])}
    return render(request, "inventory/found.html", listed | how)


@require_safe
def booked(request: HttpRequest, pk: int) -> HttpResponse:
    if not any(map(request.user.has_perm, (MAY_BOOK, "catalog.view_stockbooking"))):
        raise PermissionDenied
    booking = get_object_or_404(StockBooking, pk=pk)
    context = {"title": str(booking), "booking": booking, "rows": bookings.outcome(booking)}
    return render(request, "inventory/booked.html", admin.site.each_context(request) | context)
