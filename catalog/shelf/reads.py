"""Notes on what a thread reads of the catalogue, from which a cached value learns when it ends."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.models.signals import post_save

from catalog.shelf.index import Index


@dataclass(slots=True, eq=False)
class Answer:
    """What a question to the index gave, and which of its fields that rests on."""

    key: Hashable
    ask: Callable[[Index], Any]
    value: Any
    index: Index
    version: int
    fields: set[Any]
    by_market: bool = False


@dataclass(slots=True)
class Reads:
    """What has been read since the shelf's clock showed `since`."""

    since: int
    products: set[int] = field(default_factory=set)
    answers: set[Answer] = field(default_factory=set)
    #: Whether something was read in a way that cannot be followed, so that any change counts.
    anything: bool = False

    def add(self, other: "Reads") -> None:
        self.products |= other.products
        self.answers |= other.answers
        self.anything |= other.anything


class _Thread(threading.local):
    reads: Reads | None = None
    #: Whether a value is being made for the cache.
    making = False


thread = _Thread()


class Noting:
    """Sends the notes of a `with` block to `reads`, or nowhere for None."""

    def __init__(self, reads: Reads | None, *, making: bool = False) -> None:
        self.inner = reads, making

    def __enter__(self) -> None:
        self.outer = thread.reads, thread.making
        thread.reads, thread.making = self.inner

    def __exit__(self, *error: object) -> None:
        thread.reads, thread.making = self.outer


def personal() -> Noting:
    """Read what is the visitor's own within the block. No cached part shows it, so none ends."""
    return Noting(None)


def note_products(ids: list[int]) -> None:
    if thread.reads:
        thread.reads.products.update(ids)


def note_answer(answer: Answer) -> None:
    if thread.reads:
        thread.reads.answers.add(answer)


def note_anything() -> None:
    if thread.reads:
        thread.reads.anything = True


@contextmanager
def visit(since: int) -> Iterator[None]:
    """Note what a visit reads, the queries that go past the shelf included."""
    note_anything()  # an enclosing visit does not see these notes
    with Noting(Reads(since)), connection.execute_wrapper(_note_query):
        yield


def _note_query(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
    if thread.reads and not thread.reads.anything and (thread.making or _reads_catalogue(str(sql))):
        note_anything()
    return execute(sql, *arguments)


def _reads_catalogue(sql: str) -> bool:
    # Each savepoint has a name of its own, and would push a real query out of the cache.
    return not sql.startswith(("SAVEPOINT", "RELEASE", "ROLLBACK")) and _names_catalogue(sql)


@lru_cache(maxsize=512)
def _names_catalogue(sql: str) -> bool:
    """Return whether a query names a table of the catalogue, or of a model that may be watched."""
    watched = (model for model in apps.get_models() if post_save.has_listeners(model))
    return "catalog_" in sql or any(model._meta.db_table in sql for model in watched)
