"""The limits that keep the stylist from being an open proxy or running up a bill."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from agentia.stylist.models import Usage
from agentia.stylist.providers import Answer
from webmcp.errors import Refusal
from webmcp.limits import client_address
from webmcp.visitor import visitor_id

SHOP = "shop"
VISITORS_AN_ADDRESS = 5  # a new cookie is free, so an address has a limit too
DAYS_KEPT = 400

_lock, _replying = threading.Lock(), 0


def _hour() -> datetime:
    return timezone.now().replace(minute=0, second=0, microsecond=0)


def _day() -> datetime:
    return _hour().replace(hour=0)


def _spend(who: str, since: datetime, limit: int) -> bool:
    Usage.objects.bulk_create([Usage(who=who, since=since)], ignore_conflicts=True)
    unspent = Usage.objects.filter(who=who, since=since, count__lt=limit)
    return bool(unspent.update(count=F("count") + 1))


def spend_message(request: HttpRequest) -> None:
    limit = settings.STYLIST_HOURLY_MESSAGES
    address = salted_hmac(__name__, client_address(request)).hexdigest()[:32]
    if not (
        _spend(f"visitor {visitor_id(request)}", _hour(), limit)
        and _spend(f"address {address}", _hour(), limit * VISITORS_AN_ADDRESS)
    ):
        raise Refusal(
            "RATE_LIMITED", "That is the limit of messages for this hour. Try again later."
        )


def spend_request() -> bool:
    """Whether the shop may ask its model once more today."""
    return _spend(SHOP, _day(), settings.STYLIST_DAILY_REQUESTS)


def count_tokens(answer: Answer) -> None:
    Usage.objects.filter(who=SHOP, since=_day()).update(
        input_tokens=F("input_tokens") + answer.input_tokens,
        output_tokens=F("output_tokens") + answer.output_tokens,
    )


@contextmanager
def seat() -> Iterator[None]:
    """A reply occupies a thread, and some of each process's threads must be left for pages."""
    global _replying
    with _lock:
        if _replying >= settings.STYLIST_AT_ONCE:
            raise Refusal("RATE_LIMITED", "The stylist is with other shoppers. Try again shortly.")
        _replying += 1
    try:
        yield
    finally:
        with _lock:
            _replying -= 1


def prune() -> None:
    Usage.objects.filter(since__lt=_hour()).exclude(who=SHOP).delete()
    Usage.objects.filter(since__lt=_day() - timedelta(days=DAYS_KEPT)).delete()
