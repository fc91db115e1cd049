"""The change log, by which every process learns what to read again.

Saving or deleting a watched model logs itself. A bulk write must say what it changed.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

from django.db import connection, models, transaction
from django.db.models.signals import post_save, pre_delete

from shop.models import Change

LOCK = 0x5E1F
KEPT_MICROSECONDS = 7 * 24 * 3600 * 10**6

Step = Callable[[set[int]], None]


class Entry(NamedTuple):
    """One row of the log."""

    revision: int
    products: set[int]
    settings: bool


class _Thread(threading.local):
    products: set[int] | None = None  # those changed in the open `changing` block
    settings = False
    #: What that block is to do last, and for which products.
    last_steps: dict[Step, set[int]]
    #: Whether this thread may be seeing changes that are not committed yet.
    uncommitted = False
    #: How many changes this thread has committed.
    commits = 0


thread = _Thread()


@contextmanager
def changing() -> Iterator[None]:
    """Open a transaction that logs what it changed as its last step.

    The log has one lock. Taking it last means that it is held briefly and can join no deadlock.
    """
    if thread.products is not None:
        with transaction.atomic():
            yield
        return
    thread.products, thread.settings, thread.last_steps = set(), False, {}
    try:
        with transaction.atomic():
            yield
            changed = thread.products or thread.settings
            if (changed or thread.last_steps) and not connection.needs_rollback:
                _lock()
                for step, product_ids in thread.last_steps.items():
                    step(product_ids)
                if changed:
                    _write(thread.products, thread.settings)
    finally:
        thread.products = None


@contextmanager
def _entry() -> Iterator[set[int]]:
    """Join the open `changing` block, or open one, and yield the products that it will log."""
    with changing() if thread.products is None else nullcontext():
        assert thread.products is not None
        thread.uncommitted = True
        yield thread.products


def log_products(product_ids: Iterable[int]) -> None:
    """Log that these products have changed."""
    with _entry() as products:
        products.update(product_ids)


def log_settings() -> None:
    """Log that something which `shop.current.setting` functions read has changed."""
    with _entry():
        thread.settings = True


def before_logging(step: Step, product_ids: Iterable[int]) -> None:
    """Have the open `changing` block end with one call of `step`, under the log's lock."""
    if ids := set(product_ids):
        with changing() if thread.products is None else nullcontext():
            thread.last_steps.setdefault(step, set()).update(ids)


def on_change(model: type[models.Model], log: Callable[[Any], None]) -> None:
    """Call `log` with each row of the model that is saved or deleted."""

    def receiver(instance: models.Model, **kwargs: Any) -> None:
        log(instance)

    post_save.connect(receiver, sender=model, weak=False)
    pre_delete.connect(receiver, sender=model, weak=False)  # a delete is always in a transaction


def _lock() -> None:
    if connection.vendor == "postgresql":  # SQLite has one writer at a time anyway
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [LOCK])


def _write(product_ids: set[int], settings: bool) -> None:
    # From the clock, so that a restored or rolled-back database never reuses a revision.
    revision = max(latest() + 1, time.time_ns() // 1000)
    listed = " ".join(map(str, product_ids))
    Change.objects.create(revision=revision, products=listed, settings=settings)
    transaction.on_commit(_committed)


def _committed() -> None:
    thread.uncommitted = False
    thread.commits += 1


def latest() -> int:
    """Return the newest revision, or 0 while the log is empty."""
    return Change.objects.aggregate(last=models.Max("revision"))["last"] or 0


def after(revision: int) -> list[Entry] | None:
    """Return the entries after `revision`, or None if the log was pruned or restored past that.

    Every request asks, hence plain SQL. The row at `revision` comes too, to show that none is
    missing, but without its products, which may be many.
    """
    if revision < 0:
        return None
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT revision, CASE WHEN revision > %s THEN products ELSE '' END, settings"
            " FROM shop_change WHERE revision >= %s ORDER BY revision",
            [revision] * 2,
        )
        rows = cursor.fetchall()
    if (rows[0][0] if rows else 0) != revision:
        return None
    return [Entry(at, set(map(int, ids.split())), bool(settings)) for at, ids, settings in rows[1:]]


def prune() -> int:
    """Delete old entries. A process that slept through them notices, and reads everything again."""
    return Change.objects.filter(revision__lt=latest() - KEPT_MICROSECONDS).delete()[0]
