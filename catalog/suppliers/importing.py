"""Previewing and importing a supplier's sheet, and drafting one piece in the same way."""

import io
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from django.db import IntegrityError
from django.utils import timezone

from catalog import bulk, changes
from catalog.models import Product, StockBooking, Supplier, SupplierItem, SupplierSheet
from catalog.services import bookings, stock
from catalog.suppliers import reading
from catalog.suppliers.columns import ACROSS, Column, Sheet, key
from catalog.suppliers.planning import Plan
from catalog.transfer.cells import Cells
from catalog.transfer.remarks import BadFile, Remark
from shop.actors import Actor
from webmcp.errors import Refusal

MAX_BYTES = 10 * 2**20
NO_QUANTITIES = "No column is matched as a quantity, so no stock is added."


@dataclass
class Preview:
    columns: list[Column] = field(default_factory=list)
    #: None while the sheet has a problem.
    plan: Plan | None = None
    problems: list[Remark] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def supplier_named(name: str) -> Supplier:
    """Return the supplier with a name in any spelling, or else a new one that is not yet saved."""
    known = (each for each in Supplier.objects.all() if key(each.name) == key(name))
    return next(known, Supplier(name=" ".join(name.split())))


def new_sheet(actor: Actor, supplier: Supplier, *, name: str, content: bytes) -> SupplierSheet:
    packed = zlib.compress(content, 1)
    return SupplierSheet(
        name=name, supplier=supplier, brand=supplier.brand, content=packed, by_id=actor.user.pk
    )


def save(sheet: SupplierSheet) -> None:
    """Save a sheet, with its supplier if that is new."""
    if not sheet.supplier.pk:
        sheet.supplier = Supplier.objects.get_or_create(name=sheet.supplier.name)[0]
    sheet.save()


def overruled(older: dict[str, str], newer: dict[str, str]) -> dict[str, str]:
    """Return both sets of meanings. A column loses its own if the newer gives that to another."""
    moved = set(newer.values()) - {"", ACROSS}
    return {name: meaning for name, meaning in older.items() if meaning not in moved} | newer


def open_sheet(sheet: SupplierSheet) -> Sheet:
    """Return the sheet's table with its columns matched, or raise `BadFile`."""
    file = io.BytesIO(zlib.decompress(sheet.content))
    return Sheet(file, overruled(sheet.supplier.columns, sheet.columns), encoding=sheet.encoding)


def preview(sheet: SupplierSheet) -> Preview:
    """Return how the sheet is read and what it would do. This writes nothing."""
    seen = Preview()
    try:
        table = open_sheet(sheet)
        seen.columns, cells = table.columns, Cells(table)
        if gaps := table.gaps():
            raise BadFile(*gaps)
        lines = reading.read(table, cells)
    except BadFile as error:
        seen.problems = error.problems
        return seen
    plan = Plan([replace(line, brand=line.brand or sheet.brand) for line in lines], sheet.supplier)
    seen.problems = sorted({*cells.problems, *plan.problems})
    seen.remarks = sorted({*cells.adjustments, *plan.remarks})
    counted = {column.meaning for column in table.columns} & {"quantity", ACROSS}
    seen.notes = [*([] if counted else [NO_QUANTITIES]), *table.doubts(), *table.notes()]
    seen.plan = None if seen.problems else plan
    return seen


def check(actor: Actor, sheet: SupplierSheet, seen: Preview, *, again: bool) -> Plan:
    """Return the plan of a sheet that can be imported, and refuse any other."""
    if not seen.plan:
        raise faulty(seen.problems)
    if (new := seen.plan.going_on_sale) and not actor.user.has_perm("catalog.change_product"):
        message = f"{new[0].product}, {new[0]} would go on sale, and you may not publish."
        raise Refusal("UNAUTHORIZED_ACCESS", message)
    if sheet.adds_stock and not again and seen.plan.earlier:
        raise bookings.repeated(seen.plan.earlier)
    return seen.plan


def faulty(problems: Sequence[Remark]) -> Refusal:
    more = f" There are {len(problems) - 3} more." if len(problems) > 3 else ""
    return Refusal("INVALID_INPUT", " ".join(map(str, problems[:3])) + more)


def import_sheet(
    actor: Actor, sheet: SupplierSheet, *, shown: str = "", again: bool = False
) -> None:
    """Import a sheet once, all of it or none, and remember its columns for its supplier's next.

    `shown` is the `digest` of the plan that staff saw, if they saw one. With `again`, a sheet that
    looks like an earlier delivery is booked all the same.
    """
    with bulk.turn(wait=False):
        if SupplierSheet.objects.filter(pk=sheet.pk, imported_at__isnull=False).exists():
            return
        seen = preview(sheet)
        plan = check(actor, sheet, seen, again=again)
        if shown and shown != plan.digest:
            message = "The catalogue has changed since this preview. Look again."
            raise Refusal("CONFIRMATION_STALE", message)

        def record(booking: StockBooking | None) -> None:
            sheet.columns = {column.key: column.meaning for column in seen.columns}
            sheet.booking, sheet.drafts = booking, [product.pk for product in plan.drafts]
            sheet.content, sheet.imported_at = b"", timezone.now()
            save(sheet)
            _remember(sheet, plan)

        note = f"{sheet.supplier}: {sheet.name}"[:200]
        _write(actor, plan, note=note, adds_stock=sheet.adds_stock, on_live=record)


def _remember(sheet: SupplierSheet, plan: Plan) -> None:
    supplier = sheet.supplier
    supplier.columns, supplier.brand = supplier.columns | sheet.columns, sheet.brand
    supplier.save(update_fields=["columns", "brand"])
    named = {line.item: arrival.variant for arrival in plan.arrivals for line in arrival.lines}
    SupplierItem.objects.bulk_create(
        (
            SupplierItem(
                supplier=supplier, article=article, color=color, size=size, variant=variant
            )
            for (article, color, size), variant in named.items()
        ),
        update_conflicts=True,
        unique_fields=["supplier", "article", "color", "size"],
        update_fields=["variant"],
    )


def _write(
    actor: Actor,
    plan: Plan,
    *,
    note: str,
    adds_stock: bool = True,
    on_live: Callable[[StockBooking | None], None] = lambda booking: None,
) -> None:
    """Add the plan's rows, and book its units in the transaction that shows them."""
    try:
        with bulk.Job("Importing a supplier's sheet", by=actor.user) as job:
            job.add(plan.added)
            for variant, values in plan.edits.items():
                job.set(variant, **values)
            with changes.changing():
                job.go_live()
                plan.speller.save()
                brought = [each for each in plan.arrivals if each.quantity and adds_stock]
                entries = [bookings.Entry(each.variant.pk, each.quantity) for each in brought]
                book = partial(bookings.book, reason=stock.Reason.RECEIVED, note=note, again=True)
                on_live(book(actor, entries) if entries else None)
    except IntegrityError as error:
        message = "Someone added or deleted one of these pieces meanwhile. Try again."
        raise Refusal("CONFIRMATION_STALE", message) from error


def plan_draft(lines: Sequence[reading.Line]) -> Plan:
    """Return the plan for one new piece. One that the shop has is refused."""
    plan = Plan(lines)
    if known := next((piece.product for piece in plan.pieces if not piece.is_new), None):
        advice = "Add to its stock with adjust_stock."
        message = f"The shop has this piece already, as {known}."
        raise Refusal("ALREADY_EXISTS", message, advice=advice, productId=known.slug)
    if plan.problems:
        raise faulty(plan.problems)
    return plan


def draft(actor: Actor, lines: Sequence[reading.Line]) -> Product:
    """Add one new piece as a draft, with its stock."""
    with bulk.turn(wait=False):
        plan = plan_draft(lines)
        _write(actor, plan, note="New draft")
    return plan.drafts[0]
