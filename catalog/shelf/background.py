"""The thread of a web process that indexes large changes, so that no request has to."""

import logging
import threading
from collections.abc import Callable

from django.db import connection

from catalog.shelf.current import current, live

logger = logging.getLogger(__name__)

POLL_SECONDS = 1
PAUSE_SECONDS = 0.005  # between batches, so that waiting requests get the lock


def follow_in_background(
    stopping: threading.Event, also: Callable[[], None] = lambda: None
) -> threading.Thread:
    """Keep this process's shelf up with the log until the event is set. Call it after any fork.

    `also` is called after each look at the log.
    """
    wake = live.on_backlog = threading.Event()
    thread = threading.Thread(
        target=_follow, args=(wake, stopping, also), name="shelf", daemon=True
    )
    thread.start()
    return thread


def _follow(wake: threading.Event, stopping: threading.Event, also: Callable[[], None]) -> None:
    while not stopping.is_set():
        wake.clear()
        try:
            _catch_up(stopping)
            also()
        except Exception:
            logger.exception("The shelf could not catch up with the change log, and will try again")
            stopping.wait(POLL_SECONDS)
        finally:
            connection.close()
        wake.wait(POLL_SECONDS)


def _catch_up(stopping: threading.Event) -> None:
    """Read the log and index what it names, so that changes do not pile up in an idle process."""
    shelf = current()
    shelf.fresh_index()
    while shelf.is_behind and not stopping.wait(PAUSE_SECONDS):
        shelf.work_off_backlog()
