from typing import Any

from django.contrib import messages
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from agentia.fittings import availability, emails, services
from agentia.fittings.forms import BookingForm, DayForm
from agentia.fittings.models import LINK_SALT, Book, Fitting
from shop.actors import actor_of
from shop.current import get_shop
from webmcp import proof
from webmcp.consent import Summary
from webmcp.errors import Refusal
from webmcp.registry import offers

DAYS_SHOWN = 5
TYPED_FIELDS = ("name", "email", "phone", "guests", "notes")


@offers("site", "fitting")
@require_http_methods(["GET", "HEAD", "POST"])
def fitting(request: HttpRequest) -> HttpResponse:
    form = BookingForm(request.POST) if request.method == "POST" else _blank_form(request)
    if form.is_valid():
        try:
            booked = services.book_fitting(actor_of(request), **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(refusal.field or None, refusal)
        else:
            messages.success(request, services.outcome(booked))
            return redirect("fitting")
    context = {
        "form": form,
        "held": services.held_by(actor_of(request)).coming(),
        "shop": get_shop(),
    }
    book = availability.current_book()
    if book and book.hours.all():
        limits = {"min": str(timezone.localdate()), "max": str(availability.last_day(book))}
        form.fields["date"].widget.attrs |= limits
        context |= _free_times(request, book, form)
    return render(request, "fittings/book.html", context)


def _blank_form(request: HttpRequest) -> BookingForm:
    chosen = {name: request.GET.get(name, "")[:10] for name in ("date", "time")}
    known = {name: getattr(request.user, name, "") for name in ("name", "email")}
    form = BookingForm(initial=chosen | known)
    if request.headers.get("HX-Trigger", "").startswith("slot-"):
        for name in TYPED_FIELDS:  # choosing a time swaps the page, and must not lose these
            form.fields[name].widget.attrs["hx-preserve"] = True
    return form


def _free_times(request: HttpRequest, book: Book, form: BookingForm) -> dict[str, Any]:
    today = timezone.localdate()
    asked = DayForm({"date": request.GET.get("from") or request.GET.get("date")})
    first = max((asked.is_valid() and asked.cleaned_data["date"]) or today, today)
    days = availability.free_days(book, first, DAYS_SHOWN + 1)
    shown = tuple((day, tuple(slots)) for day, slots in days[:DAYS_SHOWN])  # a key to remember by
    picked = (form["date"].value(), form["time"].value())
    slots = (slot for day, slots in shown if str(day) == picked[0] for slot in slots)
    return {
        "untouched": not (form.is_bound or request.GET or request.user.is_authenticated),
        "chosen": next((slot for slot in slots if f"{slot.time:%H:%M}" == picked[1]), None),
        "book": book,
        "first": first,
        "days": shown,
        "later": days[DAYS_SHOWN][0] if len(days) > DAYS_SHOWN else None,
        "earlier": max(today, first - 7 * availability.DAY) if first > today else None,
    }


def _code_in(token: str) -> str:
    try:
        return signing.Signer(salt=LINK_SALT).unsign(token)
    except signing.BadSignature:
        raise Http404 from None


def _cancelling(fitting: Fitting) -> Summary:
    return Summary(_("Cancel this fitting?"), facts=[(_("When"), fitting.when)])


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def detail(request: HttpRequest, token: str) -> HttpResponse:
    """Confirming and cancelling take a POST, since mail scanners open every link."""
    linked = Fitting.objects.filter(code=_code_in(token)).first()
    if linked is None:
        messages.error(
            request, _("That fitting is no longer in our book. Please choose a new time.")
        )
        return redirect("fitting")
    if request.method == "POST":
        try:
            if "key" in request.POST:
                services.confirm(linked, request.POST["key"])
            else:
                proof.require(request, _cancelling(linked))
                services.cancel(linked)
        except Refusal as refusal:
            messages.error(request, refusal.messages[0])
        return redirect(linked.link)
    may_confirm = services.may_confirm(linked, request.GET.get("key", ""))
    context = {"fitting": linked, "shop": get_shop(), "may_confirm": may_confirm}
    response = render(request, "fittings/detail.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response


@never_cache
@require_safe
def calendar_file(request: HttpRequest, token: str) -> HttpResponse:
    return HttpResponse(
        emails.calendar_file(get_object_or_404(Fitting, code=_code_in(token))),
        content_type=f"{emails.FILE_TYPE}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, emails.FILE_NAME)},
    )
