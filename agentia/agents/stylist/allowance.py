"""The limits that keep the stylist from being an open proxy or running up a bill."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.utils.translation import gettext as _

from agentia.agents.stylist import usage
from shop.actors import Actor
from webmcp import limits
from webmcp.errors import Refusal

HOUR = 60 * 60
DAY = 24 * HOUR
CROWD = 25  # a network may send as many messages in an hour as this many visitors
VISITOR_SHARES = 10  # one visitor may use a tenth of the day's requests

_lock, _replying = threading.Lock(), 0


def spend_message(actor: Actor) -> None:
    each = settings.STYLIST_HOURLY_MESSAGES
    if limits.Limit("stylist", each=each, crowd=CROWD, seconds=HOUR).exceeded(actor):
        raise Refusal(
            "RATE_LIMITED", _("That is the limit of messages for this hour. Try again later.")
        )


def spend_request(actor: Actor) -> bool:
    """Count one request to the model, or return False if the day has none left for this visitor.

    A network may use as many as it leaves for everyone else. So a crowd behind one address can
    have half of the day, and whoever comes after it still finds some.
    """
    daily = settings.STYLIST_DAILY_REQUESTS
    left = daily - usage.today().count
    own = max(daily // VISITOR_SHARES, settings.STYLIST_HOURLY_MESSAGES)
    return (
        left > 0
        and not limits.exceeded(f"model:visitor:{actor.visitor}", limit=own, seconds=DAY)
        and not limits.exceeded(f"model:network:{actor.network}", limit=left, seconds=DAY)
        and usage.count_request(limit=daily)
    )


@contextmanager
def seat() -> Iterator[None]:
    """Take one of the process's places for a reply, or refuse, so that pages keep some threads."""
    global _replying
    with _lock:
        if _replying >= settings.STYLIST_AT_ONCE:
            raise Refusal(
                "RATE_LIMITED", _("The stylist is with other shoppers. Try again shortly.")
            )
        _replying += 1
    try:
        yield
    finally:
        with _lock:
            _replying -= 1
