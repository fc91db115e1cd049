"""Finishes or undoes the bulk job of a process that died, and has changed products embedded."""

from catalog import bulk
from catalog.meaning.tasks import queue_embedding


def run() -> None:
    bulk.recover()
    queue_embedding()
