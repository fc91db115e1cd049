"""Collecting a job's changes, staging them, and making them live."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any, Self

from django.db import connection
from django.db.models import Model, QuerySet

from catalog import changes
from catalog.bulk import batches, edits, turns
from catalog.bulk.edits import Edit
from catalog.models import STAGEABLE, Brand, BulkJob, Product, StagedEdit, StockMove, Variant


class Job:
    """Changes to the catalogue that shoppers see all at once, or never.

    ```
    with Job("Round the prices") as job:
        for variant in in_batches(Variant.objects.all()):
            job.set(variant, price=round(variant.price, -2))
    ```

    The changes go live when the block ends, and an error in it undoes them. Inside a transaction
    nothing can be staged, so there they are simply written, however many they are.
    """

    def __init__(self, title: str, *, by: Any = None) -> None:
        self.record = BulkJob(title=title, by_id=by.pk if by else None)
        self._may_stage = not connection.in_atomic_block
        self._is_live = False
        self._exits = ExitStack()
        self._product_ids = set[int]()
        self._restocked_ids = set[int]()
        self._adds_brands = False
        # What has not been written anywhere yet.
        self._added: list[Model] = []
        self._edited: list[tuple[Model, Edit | None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        with self._exits:
            if not (error or self._is_live):
                self.go_live()

    def add(self, rows: Iterable[Model]) -> None:
        """Add new rows of `STAGEABLE` models, each after the new rows that it refers to."""
        for row in rows:
            self._make_room()
            self._added.append(row)
            self._adds_brands |= isinstance(row, Brand)

    def edit(self, row: Model, edit: Edit) -> None:
        """Change a product, a variant or a photo from old values to new. Name each row once."""
        if edit:
            self._make_room()
            self._edited.append((row, edit))

    def set(self, row: Model, **values: Any) -> None:
        """Edit a row from the values that it was read with to these."""
        pairs = {name: (getattr(row, name), new) for name, new in values.items()}
        self.edit(row, {name: (old, new) for name, (old, new) in pairs.items() if old != new})

    def delete(self, row: Model) -> None:
        """Delete a row last of all. The job's edits must already have taken it out of sight."""
        self._make_room()
        self._edited.append((row, None))

    def report(self, done: int, total: int) -> None:
        """Say how far the planning has come. The next batch saves it, for the admin to show."""
        self.record.percent = 100 * done // total

    def go_live(self) -> None:
        """Show the changes now. Call it in a transaction to make other writes together with it."""
        with changes.changing():
            if self.record.pk:
                self._stage()
                self._keep_later_counts()
                BulkJob.objects.filter(pk=self.record.pk).update(state=BulkJob.State.LIVE)
            else:
                self._write()
            # A staged job's prices are recorded in batches, as it is folded in.
            changes.touch(self._product_ids, settings=self._adds_brands, prices=not self.record.pk)
            changes.stock_changed.send(Variant, variant_ids=self._restocked_ids)
        self._is_live = True

    def _make_room(self) -> None:
        if not self._may_stage or len(self._added) + len(self._edited) < batches.MAX_ROWS:
            return
        if not self.record.pk:
            self._exits.enter_context(turns.turn(wait=False))
            self.record.save()
            self._exits.callback(turns.finish, self.record)
        with batches.short_transaction():
            self._stage()

    def _stage(self) -> None:
        self._insert()
        StagedEdit.objects.bulk_create(
            StagedEdit(job=self.record, model=row._meta.label, row_id=row.pk, edit=edit)
            for row, edit in self._take_edits()
        )
        self.record.save(update_fields=["percent"])

    def _write(self) -> None:
        self._insert()
        taken = self._take_edits()
        for model in STAGEABLE:
            own = {row.pk: edit for row, edit in taken if edit and isinstance(row, model)}
            for ids in batches.batched(sorted(own), batches.MAX_ROWS):
                edits.write(model, {pk: own[pk] for pk in ids}, by_id=self.record.by_id)
        doomed = defaultdict(list)
        for row, edit in taken:
            if edit is None:
                doomed[type(row)].append(row.pk)
        for kind, pks in doomed.items():
            kind._base_manager.filter(pk__in=pks).delete()

    def _insert(self) -> None:
        added, self._added = self._added, []
        for model in STAGEABLE:
            rows = [row for row in added if isinstance(row, model)]
            for row in rows:
                row.job_id = self.record.pk
            model._base_manager.bulk_create(rows, batch_size=batches.MAX_ROWS)
        stock = {row.pk: row.stock for row in added if isinstance(row, Variant)}
        edits.record_stock(stock, by_id=self.record.by_id)
        self._restocked_ids.update(pk for pk, units in stock.items() if units)
        self._note_products(added)

    def _take_edits(self) -> list[tuple[Model, Edit | None]]:
        edited, self._edited = self._edited, []
        self._restocked_ids.update(row.pk for row, edit in edited if edit and "stock" in edit)
        self._note_products(row for row, _ in edited)
        return [(row, edit and _by_column(edit)) for row, edit in edited]

    def _note_products(self, rows: Iterable[Model]) -> None:
        for row in rows:
            if pk := row.pk if isinstance(row, Product) else getattr(row, "product_id", None):
                self._product_ids.add(pk)

    def _keep_later_counts(self) -> None:
        """Leave alone the stock that staff have counted since the job began, as that is newer."""
        counts = StockMove.objects.filter(
            reason=StockMove.Reason.COUNTED, at__gte=self.record.started_at
        )
        for staged in StagedEdit.objects.filter(
            model=Variant._meta.label, row_id__in=counts.values("variant")
        ):
            if staged.edit and staged.edit.pop("stock", None):
                staged.save()


def _by_column(edit: Edit) -> Edit:
    """Return the edit with each brand or category as its id, and its name for the shelf to show."""
    plain = {}
    for name, (old, new) in edit.items():
        if isinstance(old, Model) or isinstance(new, Model):
            plain[f"{name}_id"] = (old and old.pk, new and new.pk)
            plain[f"{name}__name"] = (old and old.name, new and new.name)
        else:
            plain[name] = (old, new)
    return plain


def update(title: str, rows: QuerySet, **values: Any) -> int:
    """Do `rows.update(**values)` as a job, and return how many rows were chosen."""
    count = 0
    with Job(title) as job:
        for row in batches.in_batches(rows):
            job.set(row, **values)
            count += 1
    return count
