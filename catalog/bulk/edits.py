"""What an edit makes of its row. Readers and writers share the rule, so they always agree."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from django.db import IntegrityError, connection, transaction
from django.db.models import JSONField, Model, QuerySet
from django.db.models.expressions import RawSQL

from catalog import changes
from catalog.models import BulkJob, Product, StagedEdit, StockMove, Variant

Edit = dict[str, tuple[Any, Any]]  # the old and the new value, by field
Values = dict[str, Any]
#: The fields that say which of its product's variants a variant is.
IDENTITY = {"option1", "option2", "option3", "size", "color", "color_family", "style"}


def outcome(row: Values, edit: Edit) -> Values:
    """Return what the edit changes in the row as it is now, which may not be as it was planned.

    A field that someone has changed since keeps their value. Stock moves by the planned
    difference, so that sales made since still count.
    """
    new = {name: after for name, (before, after) in edit.items() if row.get(name, ()) == before}
    if "stock" in edit and "stock" in row:
        before, after = edit["stock"]
        new["stock"] = row["stock"] + after - before
    result = row | new
    if result.get("stock", 0) < 0 and not result["backorder"]:
        new |= {"backorder": True} if row["backorder"] else {"stock": 0}
    return new


def live(model: type[Model]) -> QuerySet[StagedEdit]:
    """Return the model's edits that shoppers see, and that are not yet written into their rows."""
    return StagedEdit.objects.filter(
        model=model._meta.label, job__state=BulkJob.State.LIVE, edit__isnull=False
    )


@cache
def _live_edit_sql(model: type[Model]) -> tuple[str, tuple[Any, ...]]:
    """Return the subquery for a row's live edit. Building it takes longer than running it."""
    row_id = RawSQL(f"{model._meta.db_table}.id", ())
    return live(model).filter(row_id=row_id).values("edit")[:1].query.sql_with_params()


def live_values(rows: QuerySet, *fields: str) -> Iterator[tuple[Any, ...]]:
    """Yield `rows.values_list(*fields)` with the live edits laid over it.

    One statement reads both, so an edit that is being folded in counts exactly once.
    """
    edit = RawSQL(*_live_edit_sql(rows.model), output_field=JSONField())  # type: ignore[arg-type]
    for row in rows.values_list(*fields, edit):
        if row[-1] is None:
            yield row[:-1]
        else:
            values = dict(zip(fields, row[:-1], strict=True))
            yield tuple((values | outcome(values, row[-1])).values())


def fold(model: type[Model], ids: Collection[int]) -> None:
    """Write the live edits of these rows into them. Call it in a `changing` block."""
    # The rows are locked before the edits are read, so that two callers cannot both apply one.
    list(_locked(model, ids).values_list("pk"))
    staged = live(model).filter(row_id__in=ids)
    found: list[Any] = list(staged.values_list("pk", "row_id", "edit", "job__by"))
    if found:
        write(model, {row_id: edit for _, row_id, edit, _ in found}, by_id=found[0][-1])
        StagedEdit.objects.filter(pk__in=[pk for pk, *_ in found]).delete()


def fold_early(model: type[Model], ids: Collection[int]) -> None:
    """Bring the rows up to what shoppers already see, if a live job has yet to reach them."""
    if live(model).filter(row_id__in=ids).exists():
        with changes.changing():
            fold(model, ids)


def write(model: type[Model], edits: Mapping[int, Edit], *, by_id: int | None) -> None:
    """Apply edits to their rows, by id, and keep the stock ledger and the change log."""
    named = {name for edit in edits.values() for name in edit if "__" not in name}
    owner = "id" if model is Product else "product_id"
    fields = {"id", owner, *named, *(("stock", "backorder") if model is Variant else ())}
    rows = {row["id"]: row for row in _locked(model, edits).values(*fields)}
    new = {pk: outcome(row, edits[pk]) for pk, row in rows.items()}
    _drop_broken_references(model, new.values())
    try:
        _update(model, new)
    except IntegrityError:  # staff have since given another variant the same options
        for pk, values in new.items():
            _update(model, {pk: {name: values[name] for name in values.keys() - IDENTITY}})
            with suppress(IntegrityError):
                _update(model, {pk: values})
    moved = {pk: new[pk]["stock"] - row["stock"] for pk, row in rows.items() if "stock" in new[pk]}
    record_stock(moved, by_id=by_id)
    changes.touch(row[owner] for row in rows.values())


def record_stock(amounts: Mapping[int, int], *, by_id: int | None) -> None:
    """Add ledger rows for stock that a job has just written to new or locked variants."""
    StockMove.objects.bulk_create(
        StockMove(variant_id=pk, change=change, reason=StockMove.Reason.IMPORTED, by_id=by_id)
        for pk, change in amounts.items()
        if change
    )


def _locked(model: type[Model], ids: Collection[int]) -> QuerySet:
    """Return the rows, locked in id order as an order locks them, so the two cannot deadlock."""
    return model._base_manager.filter(pk__in=ids).order_by("pk").select_for_update(no_key=True)


def _drop_broken_references(model: type[Model], rows: Collection[Values]) -> None:
    """Leave out a brand, category or tax class that staff have deleted since it was planned."""
    for field in model._meta.concrete_fields:
        target: Any = field.related_model
        if target and (wanted := {values.get(field.attname) for values in rows} - {None}):
            found = target._base_manager.filter(pk__in=wanted)
            gone = wanted - set(found.values_list("pk", flat=True))
            for values in rows:
                if values.get(field.attname) in gone:
                    del values[field.attname]


def for_sql(value: Any) -> Any:
    return connection.ops.adapt_json_value(value, None) if isinstance(value, dict) else value


def _update(model: type[Model], rows: Mapping[int, Values]) -> None:
    # bulk_update builds an expression for every row, which holds the locks many times as long.
    alike = defaultdict(list)
    for pk, values in rows.items():
        if values:
            alike[tuple(values)].append([*map(for_sql, values.values()), pk])
    quote = connection.ops.quote_name
    with transaction.atomic(), connection.cursor() as cursor:
        for names, parameters in alike.items():
            columns = ", ".join(f"{quote(name)} = %s" for name in names)
            sql = f"UPDATE {quote(model._meta.db_table)} SET {columns} WHERE id = %s"
            cursor.executemany(sql, parameters)
