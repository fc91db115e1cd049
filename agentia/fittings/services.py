"""Booking and cancelling, for the page, the tools and the admin."""

import datetime as dt
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from agentia.fittings import diary, letters
from agentia.fittings.diary import Slot
from agentia.fittings.models import Book, Fitting, FittingQuerySet
from webmcp import limits
from webmcp.errors import Refusal
from webmcp.visitor import visitor_id

NO_BOOK = "The boutique is not taking fittings at present."
MOST_SUGGESTED = 8


def held_by(request: HttpRequest) -> FittingQuerySet:
    own = Q(visitor=visitor_id(request), user=None)
    return Fitting.objects.filter(own | Q(user=request.user.pk) if request.user.pk else own)


def lock_book() -> Book:
    """Bookings take turns from here to the commit. SQLite's transactions already do."""
    book = Book.objects.select_for_update().prefetch_related("hours", "closures").first()
    if book is None:
        raise Refusal("SLOT_UNAVAILABLE", NO_BOOK)
    return book


def check_day(book: Book, day: dt.date) -> None:
    today, last = timezone.localdate(), diary.last_day(book)
    if not today <= day <= last:
        fault = "That date has passed." if day < today else "The book is not open that far ahead."
        raise Refusal("INVALID_INPUT", f"{fault} Choose from {today} to {last}.", field="date")


def alternatives(book: Book, day: dt.date) -> str:
    for free_day, slots in diary.free_days(book, day, 1):
        times = ", ".join(f"{slot.time:%H:%M}" for slot in slots[:MOST_SUGGESTED])
        return f"Free on {free_day:%A} {free_day}: {times}."
    return "Nothing is free from that day on."


def free_slot(book: Book, day: dt.date, time: dt.time) -> Slot:
    check_day(book, day)
    for slot in diary.free_slots(book, day, day):
        if slot.time == time:
            return slot
    offered = {slot.time: slot for slot in diary.slots_on(book, day)}
    if not offered:
        code, field, fault = "INVALID_INPUT", "date", "The boutique is closed that day."
    elif time not in offered:
        code, field, fault = "INVALID_INPUT", "time", "No fitting starts at that time."
    else:
        code, field, fault = "SLOT_UNAVAILABLE", "time", "That time is no longer free."
    raise Refusal(code, f"{fault} {alternatives(book, day)}", field=field)


def enter(fitting: Fitting, slot: Slot) -> Fitting:
    """Write a fitting into a slot that `free_slot` has just given under the lock."""
    fitting.starts, fitting.ends = slot.starts, slot.ends
    fitting.save()
    letters.send(fitting)
    return fitting


@transaction.atomic
def book_fitting(
    request: HttpRequest, *, date: dt.date, time: dt.time, email: str, **details: Any
) -> Fitting:
    """Book a slot. A repeat of the same booking gives the first one, and sends no second mail."""
    book = lock_book()
    check_day(book, date)
    own = list(held_by(request).coming())
    for_email = list(Fitting.objects.coming().filter(email__iexact=email))
    starts = timezone.make_aware(dt.datetime.combine(date, time)).astimezone(dt.UTC)
    for earlier in (fitting for fitting in for_email if fitting.starts == starts):
        if earlier in own:
            return earlier
        message = "This e-mail address has that fitting already. See the confirmation sent to it."
        raise Refusal("ALREADY_BOOKED", message, field="email")
    slot = free_slot(book, date, time)
    if max(len(own), len(for_email)) >= book.most_held:
        message = f"One person may hold {book.most_held} at a time. Cancel a fitting first."
        raise Refusal("FITTING_LIMIT", message)
    # Cookies and e-mail addresses cost nothing, so they alone would not keep the book open.
    network = f"fittings:{limits.client_address(request)}"
    if limits.exceeded(network, limit=book.most_per_network, seconds=24 * 3600):
        raise Refusal("RATE_LIMITED", "Too many bookings from your network. Try again tomorrow.")
    holder = {"visitor": visitor_id(request), "user_id": request.user.pk}
    return enter(Fitting(email=email, **holder, **details), slot)


def check_cancellable(fitting: Fitting) -> None:
    if fitting.has_begun and not fitting.cancelled_at:
        raise Refusal("NOT_CANCELLABLE", "That fitting has begun, so it cannot be cancelled.")


@transaction.atomic
def cancel(fitting: Fitting) -> None:
    """Free the slot. However often this is asked, one mail is sent."""
    check_cancellable(fitting)
    first = Fitting.objects.standing().filter(pk=fitting.pk).update(cancelled_at=timezone.now())
    fitting.refresh_from_db()
    if first:
        letters.send(fitting)
