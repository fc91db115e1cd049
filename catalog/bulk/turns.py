"""Large jobs run one at a time. Whoever takes the turn first ends what a dead job left behind."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.apps import apps
from django.db.models import Model, ProtectedError, QuerySet

from catalog import changes
from catalog.bulk import edits
from catalog.bulk.batches import batched, id_batches, short_transaction
from catalog.models import STAGEABLE, BulkJob, CampaignPrice, StagedEdit, Variant
from catalog.tasks import fetch_pictures
from shop import locks
from webmcp.errors import Refusal

State = BulkJob.State
#: Deleting a row also deletes those that depend on it, so fewer fit in a transaction.
MAX_DELETED = 100


class Busy(Refusal):
    """Another job has the turn."""


class _Thread(threading.local):
    has_turn = False


_thread = _Thread()


def unfinished() -> QuerySet[BulkJob]:
    """Return the job that is running, or that died and has not been recovered yet."""
    return BulkJob.objects.filter(state__in=[State.STAGING, State.LIVE])


@contextmanager
def turn(*, wait: bool) -> Iterator[None]:
    """Keep other large jobs out. If one is running, `wait` for it or else raise `Busy`."""
    if _thread.has_turn:
        yield
        return
    try:
        with locks.holding("bulk", wait=wait):
            _thread.has_turn = True
            try:
                for job in unfinished():
                    finish(job)
                    fetch_pictures.enqueue()  # as its process would have, if it was an import
                yield
            finally:
                _thread.has_turn = False
    except locks.Busy:
        message = "Another large change to the catalogue is under way. Try again when it is done."
        raise Busy("RATE_LIMITED", message) from None


def recover() -> None:
    """Finish or undo the job of a process that died. A running job is left alone."""
    if unfinished().exists():
        with suppress(Busy), turn(wait=False):
            pass


def finish(job: BulkJob) -> None:
    """Fold a live job in, or undo one that never went live. Either can be cut short and resumed."""
    job.refresh_from_db()
    if job.state == State.LIVE:
        _fold(job)
    else:
        for model in reversed(STAGEABLE):
            _delete(model._base_manager.filter(job=job))
    for ids in id_batches(job.edits.all()):
        with short_transaction():
            StagedEdit.objects.filter(pk__in=ids).delete()
    job.state = State.DONE if job.state == State.LIVE else State.UNDONE
    job.save(update_fields=["state"])


def _fold(job: BulkJob) -> None:
    for model in STAGEABLE:
        for ids in id_batches(edits.live(model), "row_id"):
            with short_transaction():
                edits.fold(model, ids)
    for added, product in ((Variant, "product"), (CampaignPrice, "variant__product")):
        for ids in id_batches(added._base_manager.filter(job=job), product):
            with short_transaction():
                changes.note_prices(ids)
    doomed = job.edits.filter(edit__isnull=True)
    for label in set(doomed.values_list("model", flat=True)):
        ids_of_model = doomed.filter(model=label).values("row_id")
        with suppress(ProtectedError):  # staff have since filed something under it
            _delete(apps.get_model(label)._base_manager.filter(pk__in=ids_of_model))


def _delete(rows: QuerySet[Model]) -> None:
    for ids in batched(list(rows.values_list("pk", flat=True)), MAX_DELETED):
        with short_transaction():
            rows.model._base_manager.filter(pk__in=ids).delete()
