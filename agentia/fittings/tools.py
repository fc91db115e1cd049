"""The fitting page has the most tools of any, so these are described in few words."""

import datetime as dt
from itertools import islice
from typing import Any

from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import escape
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from agentia.fittings import availability, services
from agentia.fittings.forms import BookingForm, CancelForm, SlotsForm
from agentia.fittings.models import Fitting, written_time
from shop.actors import actor_of
from shop.current import get_shop
from webmcp import page
from webmcp.budget import Paged
from webmcp.consent import Summary
from webmcp.errors import Refusal, Result
from webmcp.output import DATE
from webmcp.registry import tool

MAX_LISTED = 5
SLOT = {"date": DATE, "time": str}
FITTING = {"fittingId": str, **SLOT, "status": str}


def _describe(fitting: Fitting) -> Result:
    when = availability.date_and_time(fitting.starts)
    return {"fittingId": fitting.code, **when, "status": fitting.status}


def _held(request: HttpRequest) -> Result:
    held = [
        _describe(fitting) for fitting in services.held_by(actor_of(request)).coming()[:MAX_LISTED]
    ]
    return {"yourFittings": held} if held else {}


@tool(
    form=SlotsForm,
    group="fitting",
    read_only=True,
    scope="fittings",
    output={"slots": [SLOT], "minutes": int, "timeZone": str, "yourFittings": [FITTING]},
)
def get_fitting_slots(
    request: HttpRequest, *, date: dt.date | None, limit: int | None, offset: int
) -> Result:
    """Free fitting times on a date, else the next."""
    book = availability.current_book()
    if book is None:
        return {"slots": [], "message": str(services.NO_BOOK)}
    if date:
        services.check_day(book, date)
    day = date or timezone.localdate()
    # One more than the page, to tell whether another follows.
    free = islice(availability.free_slots(book, day, date), offset + (limit or 20) + 1)
    times = [availability.date_and_time(slot.starts) for slot in free]
    slots = Paged.of(times, offset=offset, limit=limit or 20)
    result = {"slots": slots, "minutes": book.slot_minutes, "timeZone": get_shop().time_zone}
    if not slots.total:
        result["message"] = " ".join([_("No free times."), services.alternatives(book, day)])
    return result | _held(request)


def _booking(request: HttpRequest, *, date: dt.date, time: dt.time, **given: Any) -> Summary:
    facts = [(_("When"), written_time(date, time))]
    fields = BookingForm.base_fields
    facts += [(str(fields[name].label), str(value)) for name, value in given.items() if value]
    return Summary(_("Book this fitting?"), facts=facts)


def _bookings_state(request: HttpRequest) -> str:
    return " ".join(services.held_by(actor_of(request)).coming().values_list("code", flat=True))


@tool(
    form=BookingForm,
    group="fitting",
    refreshes="page",
    consent=_booking,
    # The shop's own model reads reviews, which could talk it into mailing a stranger.
    consent_from=lambda caller: caller == "stylist",
    state=_bookings_state,
    scope="fittings",
    output={"fitting": {**FITTING, "timeZone": str, "guests": int, "email": str}},
    destructive=False,
    idempotent=True,
    open_world=True,
)
def book_fitting(request: HttpRequest, **booking: Any) -> Result:
    """Book a boutique fitting at a time from get_fitting_slots."""
    fitting = services.book_fitting(actor_of(request), **booking)
    page.announce(request, escape(services.outcome(fitting)))
    details = {"timeZone": get_shop().time_zone, "guests": fitting.guests, "email": fitting.email}
    waiting = {} if fitting.holds_slot else {"message": services.outcome(fitting)}
    return {"fitting": _describe(fitting) | details, **waiting}


def _own(request: HttpRequest, code: str) -> Fitting:
    if fitting := services.held_by(actor_of(request)).filter(code=code.upper()).first():
        return fitting
    message = _("This visitor holds no such fitting. Its confirmation e-mail has a cancel link.")
    raise Refusal("FITTING_NOT_FOUND", message, field="fitting_id", **_held(request))


def _cancellation(request: HttpRequest, *, fitting_id: str) -> Summary:
    fitting = _own(request, fitting_id)
    services.check_cancellable(fitting)
    return Summary(
        _("Cancel this fitting?"),
        facts=[(_("When"), fitting.when), (pgettext("whose fitting", "For"), fitting.name)],
    )


@tool(
    form=CancelForm,
    group="fitting",
    consent=_cancellation,
    refreshes="page",
    scope="fittings",
    output={"fitting": FITTING},
    idempotent=True,
)
def cancel_fitting(request: HttpRequest, *, fitting_id: str) -> Result:
    """Cancel a fitting."""
    fitting = _own(request, fitting_id)
    services.cancel(fitting)
    page.announce(request, escape(_("Your fitting is cancelled.")))
    return {"fitting": _describe(fitting)}
