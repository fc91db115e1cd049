"""Sends what is due. It has threads of its own, so a dead address holds up only its own lane."""

import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue

from agentia.webhooks import queue
from agentia.webhooks.models import Delivery
from agentia.webhooks.queue import Outcome
from shop.current import visit
from shop.outbound import OutboundError

POLL_SECONDS = 0.5
REVIEW_SECONDS = 60  # for a wake that went to another node, which has since died
#: Anyone can give the shop an address through an agent. The owner's endpoints never wait for these.
MAX_STRANGERS = 8


class Sender:
    """The calling thread does all the database's work. Each try's thread only waits."""

    def __init__(self) -> None:
        self.under_way: dict[str, Delivery] = {}  # by lane
        self.finished: SimpleQueue[tuple[str, Outcome]] = SimpleQueue()
        self.is_resting, self.review_at = False, time.monotonic()

    def poll(self, stopping: Callable[[], bool] = lambda: False) -> None:
        """Send what is due. With no endpoint and nothing waiting, rest without a query."""
        if queue.woken.is_set() or time.monotonic() >= self.review_at:
            queue.woken.clear()
            self.is_resting = False  # should the database fail to answer
            self.is_resting = not queue.is_in_use()
            self.review_at = time.monotonic() + REVIEW_SECONDS
        if not self.is_resting:
            self.run(stopping)

    def run(self, stopping: Callable[[], bool] = lambda: False) -> None:
        """Send until nothing is due or under way."""
        while not stopping():
            progressed = self._start()
            if self.under_way:
                self._collect()
            elif not progressed:
                return

    def _start(self) -> bool:
        progressed = False
        for delivery in queue.due(busy=list(self.under_way)):
            strangers = sum(bool(other.signer) for other in self.under_way.values())
            if delivery.signer and strangers >= MAX_STRANGERS:
                continue
            progressed = True
            with visit():
                attempt = queue.claim(delivery)
            if attempt:
                self.under_way[delivery.lane] = delivery
                arguments = (delivery.lane, attempt)
                threading.Thread(target=self._try, args=arguments, daemon=True).start()
        return progressed

    def _try(self, lane: str, attempt: Callable[[], Outcome]) -> None:
        outcome: Outcome = OutboundError("The shop could not send the message.")
        try:
            outcome = attempt()
        finally:
            self.finished.put((lane, outcome))

    def _collect(self) -> None:
        try:
            lane, outcome = self.finished.get(timeout=POLL_SECONDS)
        except Empty:
            return
        delivery = self.under_way.pop(lane)
        with visit():
            queue.record(delivery, outcome)
