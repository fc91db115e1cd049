"""Keeping every order's entries, and reading them exactly at any moment.

A sale only marks its order as pending, and the background worker writes its entries. A reader
adds up the stored entries and works out the pending orders itself.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django.db.models import QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.db.models.signals import post_delete, post_save

from agentia.staff.reports.models import Entry, EntryLine, PendingOrder
from agentia.staff.reports.services import entries, records
from catalog.bulk.batches import MAX_ROWS, batched, short_transaction
from orders.models import Order, OrderLine, Payment, Refund, ReturnRequest

BATCH = 250
MAX_PENDING = 2_000  # with more, a reader first does the worker's job


def follow_orders() -> None:
    """Mark an order whenever a row that its entries come from is saved."""
    for model in (Payment, Refund, OrderLine):
        post_save.connect(_mark_order, sender=model)
    post_delete.connect(_mark_order, sender=Refund)
    post_save.connect(_mark_exchange, sender=ReturnRequest)


def _mark_order(instance: Any, **kwargs: Any) -> None:
    PendingOrder.objects.create(order_id=instance.order_id)


def _mark_exchange(instance: ReturnRequest, **kwargs: Any) -> None:
    if instance.status == ReturnRequest.Status.REPLACED:
        _mark_order(instance.line)


def _unseen() -> QuerySet[Any, int]:
    """Return the orders paid after the last that has entries. A bulk write leaves no marks."""
    last = Subquery(Entry.objects.order_by("-payment_id").values("payment_id")[:1])
    newer = Payment.objects.filter(pk__gt=Coalesce(last, 0), accepted=True)
    return newer.values_list("order", flat=True)


def _marked() -> QuerySet[Any, int]:
    return PendingOrder.objects.values_list("order_id", flat=True)


def pending() -> set[int]:
    """Return the orders whose stored entries are missing or out of date."""
    return set(_marked().union(_unseen(), all=True))


def _mark(order_ids: Collection[int]) -> None:
    rows = (PendingOrder(order_id=pk) for pk in order_ids)
    PendingOrder.objects.bulk_create(rows, batch_size=MAX_ROWS)


def _rows(order_ids: Collection[int]) -> Iterator[Entry | EntryLine]:
    for record in records.read(order_ids):
        yield from entries.rows_of(record)


def catch_up(only: set[int] | None = None) -> None:
    """Write the pending orders' entries, newest first. Several processes may do this at once."""
    marked, unseen = set(_marked()), set(_unseen())
    _mark(unseen - marked)  # they are no longer unseen once a later payment has its entry
    for batch in batched(sorted(only or unseen | marked, reverse=True), BATCH):
        if (own := PendingOrder.objects.filter(order_id__in=batch)).exists():
            with short_transaction():
                _write(set(own.values_list("order_id", flat=True)))


def _write(order_ids: set[int]) -> None:
    """An order's lock keeps it still. One that is locked now stays pending."""
    orders = Order.objects.filter(pk__in=order_ids).order_by().values_list("pk", flat=True)
    ids = set(orders.select_for_update(skip_locked=True))
    PendingOrder.objects.filter(order_id__in=ids | (order_ids - set(orders))).delete()
    rows = list(_rows(ids))
    model: Any
    for model in (Entry, EntryLine):
        model.objects.filter(order__in=ids).delete()
        model.objects.bulk_create(row for row in rows if isinstance(row, model))


def rebuild() -> int:
    """Write every order's entries again, and return how many orders that is."""
    ids = {*Payment.objects.filter(accepted=True).values_list("order", flat=True)}
    _mark(ids.union(Entry.objects.values_list("order", flat=True)))
    catch_up()
    return len(ids)


@dataclass(frozen=True)
class Journal:
    """Every entry as of one moment: those stored, and those of the pending orders."""

    pending: set[int]
    unsaved: list[Entry | EntryLine]
    orders: QuerySet[Order] | None = None  # None for all

    def stored(self, model: Any) -> QuerySet[Any]:
        rows = model.objects.exclude(order__in=self.pending)
        return rows if self.orders is None else rows.filter(order__in=self.orders)


def read(*, since: int = 0, orders: QuerySet[Order] | None = None) -> Journal:
    """Return a journal that is right from that Unix time on, for those orders or for all."""
    ids = _pending_among(since, orders)
    if len(ids) > MAX_PENDING:
        catch_up(ids)
        ids = _pending_among(since, orders)
    return Journal(ids, list(_rows(ids)), orders)


def _pending_among(since: int, orders: QuerySet[Order] | None) -> set[int]:
    """Narrow the pending orders, so that after an upgrade nobody waits for years of them."""
    ids = pending()
    if ids and orders is not None:
        ids.intersection_update(orders.values_list("pk", flat=True))
    if since > 0 and len(ids) > MAX_PENDING:
        ids &= records.active_since(datetime.fromtimestamp(since, UTC)).union(
            Entry.objects.filter(second__gte=since).values_list("order", flat=True)
        )
    return ids
