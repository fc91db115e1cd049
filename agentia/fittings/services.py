"""Booking and cancelling, for the page, the tools and the admin."""

import datetime as dt
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agentia.fittings import availability, emails
from agentia.fittings.availability import Slot
from agentia.fittings.models import Book, Fitting, FittingQuerySet
from shop import formats, mail
from shop.actors import Actor
from webmcp import limits
from webmcp.errors import Refusal

NO_BOOK = gettext_lazy("The boutique is not taking fittings at present.")
MAX_SUGGESTED = 8
BOOKINGS = limits.Limit("fittings", each=20, crowd=25, seconds=24 * 3600)
REQUEST_LIFETIME = dt.timedelta(days=1)


def held_by(actor: Actor) -> FittingQuerySet:
    own = Q(visitor=actor.visitor, user=None)
    return Fitting.objects.filter(own | Q(user=actor.user.pk) if actor.user.pk else own)


def move_to_account(visitor: str, user: Any) -> None:
    """Give a guest's coming fittings to the account that she signs in to, or links."""
    booked = Fitting.objects.coming().filter(visitor=visitor, user=None)
    if booked.exists():  # so that a call seldom waits to write
        booked.update(user=user)


def on_sign_in(user: Any, former_visitor: str = "", **kwargs: Any) -> None:
    if former_visitor:
        move_to_account(former_visitor, user)


def lock_book() -> Book:
    """Lock and return the book, so that bookings take turns until the commit."""
    book = Book.objects.select_for_update().prefetch_related("hours", "closures").first()
    if book is None:
        raise Refusal("SLOT_UNAVAILABLE", str(NO_BOOK))
    return book


def check_day(book: Book, day: dt.date) -> None:
    today, last = timezone.localdate(), availability.last_day(book)
    if not today <= day <= last:
        fault = (
            _("That date has passed.") if day < today else _("The book is not open that far ahead.")
        )
        days = {"first": formats.date(today, "numeric"), "last": formats.date(last, "numeric")}
        remedy = _("Choose from %(first)s to %(last)s.") % days
        raise Refusal("INVALID_INPUT", f"{fault} {remedy}", field="date")


def alternatives(book: Book, day: dt.date) -> str:
    for free_day, slots in availability.free_days(book, day, 1):
        times = ", ".join(f"{slot.time:%H:%M}" for slot in slots[:MAX_SUGGESTED])
        named = " ".join(formats.date(free_day, style) for style in ("weekday", "numeric"))
        return _("Free on %(day)s: %(times)s.") % {"day": named, "times": times}
    return _("Nothing is free from that day on.")


def free_slot(book: Book, day: dt.date, time: dt.time) -> Slot:
    check_day(book, day)
    for slot in availability.free_slots(book, day, day):
        if slot.time == time:
            return slot
    offered = {slot.time: slot for slot in availability.slots_on(book, day)}
    if not offered:
        code, field, fault = "INVALID_INPUT", "date", _("The boutique is closed that day.")
    elif time not in offered:
        code, field, fault = "INVALID_INPUT", "time", _("No fitting starts at that time.")
    else:
        code, field, fault = "SLOT_UNAVAILABLE", "time", _("That time is no longer free.")
    raise Refusal(code, f"{fault} {alternatives(book, day)}", field=field)


def enter(fitting: Fitting, slot: Slot) -> Fitting:
    """Write a fitting into a slot that `free_slot` has just given under the lock."""
    fitting.starts, fitting.ends = slot.starts, slot.ends
    fitting.save()
    if not (emails.send(fitting) or fitting.holds_slot):
        message = _("We have written to that address several times. Use another, or try tomorrow.")
        raise Refusal("RATE_LIMITED", message, field="email")
    return fitting


@transaction.atomic
def book_fitting(
    actor: Actor, *, date: dt.date, time: dt.time, email: str, **details: Any
) -> Fitting:
    """Book a slot. A repeat of the same booking gives the first one, and sends no second mail."""
    book = lock_book()
    check_day(book, date)
    own = list(held_by(actor).coming())
    for_email = _for_mailbox(email)
    starts = timezone.make_aware(dt.datetime.combine(date, time)).astimezone(dt.UTC)
    for earlier in own:
        if earlier.starts == starts and mail.mailbox(earlier.email) == mail.mailbox(email):
            return earlier
    if any(fitting.starts == starts for fitting in for_email):
        message = _(
            "This e-mail address has that fitting already. See the confirmation sent to it."
        )
        raise Refusal("ALREADY_BOOKED", message, field="email")
    slot = free_slot(book, date, time)
    _check_held(book, max(len(own), len(for_email)))
    if BOOKINGS.exceeded(actor):
        raise Refusal("RATE_LIMITED", _("Too many bookings from here. Try again tomorrow."))
    fitting = Fitting(email=email, visitor=actor.visitor, user_id=actor.user.pk, **details)
    fitting.language = actor.market.language
    if fitting.user and fitting.user.email_confirmed and fitting.user.email == email.lower():
        fitting.email_confirmed = True
    else:
        # Cookies and e-mail addresses cost nothing, so they alone would not keep the book open.
        fitting.network = actor.network
        unconfirmed = Fitting.objects.holding().coming().filter(network=fitting.network)
        fitting.holds_slot = not 0 < book.most_per_network <= unconfirmed.count()
    return enter(fitting, slot)


def _for_mailbox(email: str) -> list[Fitting]:
    """Return the coming fittings that hold a slot for any spelling of that address."""
    coming, mailbox = Fitting.objects.holding().coming(), mail.mailbox(email)
    ids = [pk for pk, other in coming.values_list("pk", "email") if mail.mailbox(other) == mailbox]
    return list(coming.filter(pk__in=ids))


def _check_held(book: Book, held: int) -> None:
    if held >= book.most_held:
        message = _("One person may hold %(most)s at a time. Cancel a fitting first.") % {
            "most": book.most_held
        }
        raise Refusal("FITTING_LIMIT", message)


def outcome(fitting: Fitting) -> str:
    """Return what the person who has just booked is told."""
    if fitting.holds_slot:
        return _("Your fitting is booked for %(when)s.") % {"when": fitting.when}
    return _("Not booked yet: confirm %(when)s by the link that we have mailed you.") % {
        "when": fitting.when
    }


def may_confirm(fitting: Fitting, key: str) -> bool:
    open_to_it = not (fitting.email_confirmed or fitting.cancelled_at or fitting.has_begun)
    return open_to_it and constant_time_compare(key, fitting.confirmation_key)


@transaction.atomic
def confirm(fitting: Fitting, key: str) -> None:
    """Confirm the address by the mailed key. A request gets its slot now, if still free."""
    book = lock_book()
    fitting.refresh_from_db()
    if not may_confirm(fitting, key):
        return
    fitting.email_confirmed, fitting.network = True, ""
    if fitting.holds_slot:
        return fitting.save()
    local = timezone.localtime(fitting.starts)
    _check_held(book, len(_for_mailbox(fitting.email)))
    fitting.holds_slot = True
    enter(fitting, free_slot(book, local.date(), local.time()))


def prune() -> None:
    """Drop requests that nobody confirmed, and the networks of fittings that are over."""
    now = timezone.now()
    lapsed = Fitting.objects.filter(holds_slot=False, booked_at__lt=now - REQUEST_LIFETIME)
    over = Fitting.objects.filter(starts__lt=now).exclude(network="")
    if lapsed.exists() or over.exists():
        lapsed.delete()
        over.update(network="")


def check_cancellable(fitting: Fitting) -> None:
    if fitting.has_begun and not fitting.cancelled_at:
        raise Refusal("NOT_CANCELLABLE", _("That fitting has begun, so it cannot be cancelled."))


@transaction.atomic
def cancel(fitting: Fitting) -> None:
    """Free the slot. However often this is asked, one mail is sent."""
    check_cancellable(fitting)
    first = Fitting.objects.standing().filter(pk=fitting.pk).update(cancelled_at=timezone.now())
    fitting.refresh_from_db()
    if first and fitting.holds_slot:
        emails.send(fitting)
