"""The background worker: lanes of tasks, a watch over them, the minute's upkeep and webhooks."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from datetime import datetime
from uuid import UUID

from django.db import DatabaseError, close_old_connections, connection
from django.utils import timezone

from agentia.operations import cache, queue, scheduler
from agentia.webhooks.sender import Sender

logger = logging.getLogger(__name__)
LANES = 3  # so that slow downloads leave room for mail
POLL_SECONDS = 0.5
WATCH_SECONDS = 10


class Background:
    def __init__(self) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self.stopping = threading.Event()
        self.running: set[UUID] = set()
        self.minute: datetime | None = None
        self.webhooks = Sender()
        steps = [(self._work, POLL_SECONDS)] * LANES
        steps += [(self._upkeep, 1), (self._watch, WATCH_SECONDS), (self._send_webhooks, 1)]
        self.threads = [threading.Thread(target=self._repeat, args=s, daemon=True) for s in steps]

    def start(self) -> None:
        for thread in self.threads:
            thread.start()

    def stop(self, *, grace: float) -> None:
        """Stop the threads. A task that outlasts the grace is cut off, and recovered later."""
        self.stopping.set()
        deadline = time.monotonic() + grace
        for thread in self.threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _repeat(self, step: Callable[[], None], pause: float) -> None:
        while not self.stopping.is_set():
            try:
                step()
            except DatabaseError as error:
                logger.warning("Background work waits for the database (%s)", type(error).__name__)
                connection.close()
            except Exception:
                logger.exception("Background work failed")
            close_old_connections()
            self.stopping.wait(pause)

    def _work(self) -> None:
        while not self.stopping.is_set() and (row := queue.claim(self.name)):
            self.running.add(row.pk)
            try:
                queue.perform(row)
            finally:
                self.running.discard(row.pk)

    def _send_webhooks(self) -> None:
        self.webhooks.poll(self.stopping.is_set)

    def _upkeep(self) -> None:
        minute = timezone.now().replace(second=0, microsecond=0)
        if minute != self.minute:
            self.minute = minute
            if scheduler.take(minute):
                scheduler.run()
            cache.prune()

    def _watch(self) -> None:
        queue.still_working_on(self.running.copy())
        queue.recover()
