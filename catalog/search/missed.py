"""Counts the searches that found nothing, or only something near, for staff to learn from.

A request only counts in memory. A thread of the web process writes the counts.
"""

import logging
import re
import threading
from collections import Counter
from datetime import timedelta
from typing import NamedTuple

from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils import timezone

from catalog.models import MissedSearch
from catalog.models.searches import MAX_PHRASE_LENGTH
from catalog.search.finding import Found, find
from catalog.search.query import Query

logger = logging.getLogger(__name__)

KEPT = timedelta(days=90)
MAX_KEPT = 2_000
MAX_UNWRITTEN = 200
WRITE_SECONDS = 2
#: A phrase with any of these is not counted at all, since the rest of it may be a name.
PERSONAL = re.compile(
    r"@|\w\.(?:com|net|org|it|de|fr|es|ch|eu|co|uk)\b|://"  # an e-mail or web address
    r"|\d(?:[\W_]{0,3}\d){6}|\d{5}"  # a phone or card number, or a postcode
    r"|\b[2-9a-hj-np-z]{5}[-–][2-9a-hj-np-z]{5}\b"  # an order number
    r"|\b(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{5,}"  # the same without its dash, or another code
    r"|[\x00-\x1f\ud800-\udfff]"
)


class Miss(NamedTuple):
    phrase: str
    left_out: str


_lock = threading.Lock()
_unwritten: Counter[tuple[Miss, bool]] = Counter()


def miss_of(text: str, found: Found) -> Miss | None:
    """Return what to count for a phrase, unless it finds what it says or may be personal.

    `found` is its result with the other filters, which alone may be why that is empty.
    """
    if found.total and not found.relaxed:
        return None
    phrase = " ".join(text.lower().split())
    if not 1 < len(phrase) <= MAX_PHRASE_LENGTH or PERSONAL.search(phrase):
        return None
    found = find(Query(text=text), limit=1)
    if found.total and not found.relaxed:
        return None
    return Miss(
        phrase, ", ".join(part.value for part in found.relaxed)[:200] if found.total else ""
    )


def count(miss: Miss | None, *, by_agent: bool) -> None:
    with _lock:
        if miss and (len(_unwritten) < MAX_UNWRITTEN or (miss, by_agent) in _unwritten):
            _unwritten[miss, by_agent] += 1


def write() -> None:
    """Add this process's counts to the database."""
    with _lock:
        counts = sorted(_unwritten.items())  # in one order, so that processes cannot deadlock
        _unwritten.clear()
    if not counts:
        return
    today = timezone.localdate()
    with transaction.atomic():
        new = (MissedSearch(phrase=miss.phrase, last_day=today) for (miss, _), _times in counts)
        MissedSearch.objects.bulk_create(new, ignore_conflicts=True)
        for (miss, by_agent), times in counts:
            column = "by_agents" if by_agent else "by_shoppers"
            MissedSearch.objects.filter(phrase=miss.phrase).update(
                last_day=today, left_out=miss.left_out, **{column: F(column) + times}
            )


def write_in_background(stopping: threading.Event) -> None:
    """Write the counts every few seconds, until the event is set. Call it after any fork."""

    def keep_writing() -> None:
        while not stopping.is_set():
            stopping.wait(WRITE_SECONDS)
            try:
                write()
            except DatabaseError:
                logger.exception("Could not write the missed searches")
            finally:
                connection.close()

    threading.Thread(target=keep_writing, name="missed searches", daemon=True).start()


def prune() -> None:
    """Forget old searches and, past MAX_KEPT, the rarest."""
    searches = MissedSearch.objects.order_by(
        -(F("by_shoppers") + F("by_agents")), "-last_day", "pk"
    )
    recent = searches.filter(last_day__gt=timezone.localdate() - KEPT).values("pk")[:MAX_KEPT]
    if (spare := searches.exclude(pk__in=recent)).exists():
        spare.delete()
