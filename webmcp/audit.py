"""The append-only log of calls.

A call that changed nothing should not wait for the database's write lock. Where a process runs
`writing_in_background`, such rows are queued, and written together a moment later.
"""

import json
import logging
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, DataError, Error, connection
from django.http import HttpRequest
from django.utils import timezone

from webmcp.conf import option
from webmcp.limits import Limit, client_of
from webmcp.models import ToolCall
from webmcp.redact import redact
from webmcp.remote import remote_of
from webmcp.visitor import visitor_id

logger = logging.getLogger(__name__)
MAX_ARGUMENTS_LENGTH = 4_000
#: Calls that did nothing are logged only up to these limits, so that they cannot fill the log.
REFUSALS = Limit("logged-refusals", each=200, crowd=10, seconds=3600)
FLOODS = Limit("logged-floods", each=1, crowd=5, seconds=60)
WRITE_SECONDS, RETRY_SECONDS = 0.2, 2
#: Past this many, the database is not keeping up, and each call writes its own row.
MAX_QUEUED = 50_000
BATCH = 500

_queue: deque[ToolCall] = deque()
_queueing = threading.Event()


def record(
    request: HttpRequest,
    *,
    tool: str,
    caller: str,
    arguments: Any,
    outcome: str,
    started: float,
    flag: str = "",
    wrote: bool = True,
) -> None:
    """Log a call. `started` is a `time.perf_counter()` reading.

    Inside a transaction the row of a call that wrote is part of it, and they fail together.
    """
    if _one_too_many(request, outcome):
        return
    text, remote = json.dumps(redact(arguments)), remote_of(request)
    row = ToolCall(
        tool=json.dumps(tool)[1:-1][:64],
        caller=caller,
        visitor=visitor_id(request),
        account=str(request.user.pk or ""),
        agent=remote.agent if remote else "",
        grant=remote.grant if remote else "",
        arguments=text if len(text) <= MAX_ARGUMENTS_LENGTH else '"(too long to keep)"',
        outcome=outcome,
        milliseconds=round((time.perf_counter() - started) * 1000, 2),
        flag=flag,
    )
    if not wrote and _queueing.is_set() and len(_queue) < MAX_QUEUED:
        _queue.append(row)
        return
    try:
        row.save()
    except DatabaseError:
        if wrote and connection.in_atomic_block:
            raise
        # What the call did is done, so its caller must still hear of it.
        logger.exception("Could not write the audit log")


def write_queued() -> None:
    """Write the rows that are waiting. If the database is away, they stay for the next time."""
    for left in range(len(_queue), 0, -BATCH):
        _write([_queue[number] for number in range(min(left, BATCH))])


def _write(rows: list[ToolCall]) -> None:
    """Write the first rows of the queue, and take them off it."""
    try:
        ToolCall.objects.bulk_create(rows)
    except (DataError, ValueError):
        if len(rows) > 1:  # one that the database refuses must not hold up the others
            for row in rows:
                _write([row])
            return
        logger.exception("Could not write the audit log")
    for _ in rows:
        _queue.popleft()


@contextmanager
def writing_in_background() -> Iterator[None]:
    """Queue rows within the block, and write the last of them at its end. Enter after any fork."""
    ending = threading.Event()

    def keep_writing() -> None:
        is_last = False
        while not is_last:
            is_last = ending.wait(WRITE_SECONDS)
            try:
                write_queued()
            except Error:
                logger.exception("Could not write the audit log")
                ending.wait(RETRY_SECONDS)
            finally:
                connection.close_if_unusable_or_obsolete()
        connection.close()

    writer = threading.Thread(target=keep_writing, name="audit log", daemon=True)
    writer.start()
    _queueing.set()
    try:
        yield
    finally:
        _queueing.clear()
        ending.set()
        writer.join()


def _one_too_many(request: HttpRequest, outcome: str) -> bool:
    if outcome == "RATE_LIMITED":
        return FLOODS.exceeded(client_of(request))
    return (
        outcome != "OK"
        and not outcome.startswith("CONFIRMATION_")
        and REFUSALS.exceeded(client_of(request))
    )


def prune() -> int:
    cutoff = timezone.now() - timedelta(days=option("AUDIT_DAYS"))
    return ToolCall.objects.filter(at__lt=cutoff).expire()
