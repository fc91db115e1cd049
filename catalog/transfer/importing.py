"""Importing a product file: all of it or none, and the same file twice changes nothing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import IO, Any

from django.db import IntegrityError

from catalog import bulk, changes, tasks
from catalog.bulk.batches import batched
from catalog.transfer import identifying, inventory, market_columns, shopify, woocommerce, wording
from catalog.transfer.cells import Cells
from catalog.transfer.counting import CountPlanner
from catalog.transfer.entries import ProductEntry
from catalog.transfer.planning import Planner
from catalog.transfer.remarks import BadFile, Remark
from catalog.transfer.tables import Table
from shop import consumer_law, markets

BATCH = 250
OVERTAKEN = "Someone added or deleted one of the file's products meanwhile. Import it again."

Progress = Callable[[list[Any]], Iterable[Any]]


@dataclass(frozen=True)
class Report:
    notes: list[str]  # on the file as a whole, to be read first
    summary: list[str]
    changes: list[tuple[str, str]]  # the first of them, as (slug, what)
    unlisted: int
    adjustments: list[Remark]


def import_products(
    file: IO[bytes],
    *,
    dry_run: bool = False,
    fetch_pictures: bool = True,
    update_stock: bool = False,
    encoding: str = "",
    by: Any = None,
    progress: Progress = iter,
    on_live: Callable[[Report], None] = lambda report: None,
) -> Report:
    """Import the file after any other large job, or raise `BadFile` with every bad row.

    `progress` wraps the batches as they are worked. `on_live` runs in the transaction that shows
    the import to shoppers.
    """
    columns = shopify.COLUMNS | woocommerce.COLUMNS | inventory.COLUMNS | market_columns.columns()
    cells = Cells(Table(file, columns, encoding=encoding))
    planner_class = CountPlanner if inventory.recognises(cells) else Planner
    options = {"update_stock": update_stock, "fetch_pictures": fetch_pictures}
    if dry_run:
        return _plan(planner_class(cells, **options), None, progress)
    try:
        with bulk.turn(wait=True), bulk.Job("Importing products", by=by) as job:
            planner = planner_class(cells, **options)
            report = _plan(planner, job, progress)
            with changes.changing():
                job.go_live()
                planner.speller.save()
                on_live(report)
    except IntegrityError as error:
        raise BadFile(OVERTAKEN) from error
    if planner.counts["pictures_waiting"]:
        tasks.fetch_pictures.enqueue()
    return report


def _plan(planner: Planner, job: bulk.Job | None, progress: Progress) -> Report:
    """Work through the file, and give what it changes to the job for as long as it has no fault."""
    cells = planner.cells
    entries = _read(cells, counts_only=isinstance(planner, CountPlanner))
    groupings, batches = planner.meet(entries), list(batched(entries, BATCH))
    if job and not cells.problems:
        job.add(groupings)
    for done, batch in enumerate(progress(batches)):
        plan = planner.plan(batch)
        if job and not cells.problems:
            job.report(done, len(batches))
            job.add(plan.added)
            for row, edit in plan.edits.items():
                job.edit(row, edit)
    if cells.problems:
        raise BadFile(*set(cells.problems))
    return Report(
        notes=[*_stock_notes(planner), *_price_notes(entries), *cells.notes, *cells.table.notes()],
        summary=wording.summary(planner.counts, fetch_pictures=planner.fetch_pictures),
        changes=planner.listed,
        unlisted=planner.counts["changes"] - len(planner.listed),
        adjustments=sorted(set(cells.adjustments)),
    )


def _read(cells: Cells, *, counts_only: bool) -> list[ProductEntry]:
    if cells.has("handle") or cells.has("title"):
        entries = inventory.read(cells) if counts_only else shopify.read(cells)
        identifying.by_handle(cells, entries)
    elif cells.has("regular_price") or cells.has("name") or cells.has("sku"):
        entries = woocommerce.read(cells)
    else:
        raise BadFile("The file has no Handle, Title or Name column, as a product export would.")
    if not entries and not cells.problems:
        raise BadFile("The file has no products under its header.")
    return entries


def _price_notes(entries: list[ProductEntry]) -> list[str]:
    """Say what becomes of compare-at prices, if the shop or one of its markets is in the EU."""
    if not any(map(consumer_law.eu_rules_apply, [markets.home().country, *markets.abroad()])):
        return []
    prices = (variant.fields for entry in entries for variant in entry.variants)
    reduced = any((each.get("compare_at") or 0) > (each.get("price") or 0) for each in prices)
    return [wording.COMPARE_AT] if reduced else []


def _stock_notes(planner: Planner) -> list[str]:
    """Say so where the file does not do for stock what its sender will expect."""
    if isinstance(planner, CountPlanner) and planner.counts["stock_kept"]:
        return [wording.COUNTS_NOT_TAKEN]
    expects_counts = planner.counts["uncounted"] or planner.update_stock
    if planner.has_counts or not (expects_counts or planner.cells.has("tracker")):
        return []
    from_shopify = planner.cells.has("handle") and not isinstance(planner, CountPlanner)
    return [wording.NO_COUNTS + (wording.WHERE_COUNTS_ARE if from_shopify else "")]
