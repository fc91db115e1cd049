"""Finishes or undoes the bulk job of a process that died, and queues the catalogue's work."""

from catalog import bulk
from catalog.meaning.tasks import queue_embedding
from catalog.search import missed
from catalog.services import details, preorders


def run() -> None:
    bulk.recover()
    details.queue_unread()
    preorders.forget_past_dates()
    missed.prune()
    queue_embedding()
