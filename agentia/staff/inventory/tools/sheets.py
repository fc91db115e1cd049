from typing import Any

from django.http import HttpRequest
from django.utils.text import Truncator

from agentia.accounts.staff_scopes import STOCK
from agentia.staff.inventory.forms import SheetToolForm
from agentia.staff.toolkit.declaring import writing_tool
from catalog.models import SupplierSheet
from catalog.services import bookings
from catalog.suppliers import importing
from catalog.suppliers.columns import key
from catalog.suppliers.planning import Piece, Plan
from shop import money
from shop.actors import actor_of
from webmcp.consent import Summary
from webmcp.errors import Refusal, Result
from webmcp.output import MONEY, mapping
from webmcp.page import current_call

MAX_WARNINGS, MAX_WARNING_LENGTH = 4, 160


def _sheet(request: HttpRequest, given: dict[str, Any]) -> SupplierSheet:
    """Return the sheet that was sent or last uploaded, read as the caller asks. It is not saved."""
    supplier = importing.supplier_named(given["supplier"])
    if given["csv"]:
        content = given["csv"].encode()
        sheet = importing.new_sheet(actor_of(request), supplier, name="sheet", content=content)
        sheet.encoding = "UTF-8"
    else:
        sheets = SupplierSheet.objects.select_related("supplier")
        last = (sheets.filter(supplier=supplier.pk) if given["supplier"] else sheets).first()
        if not last or last.imported_at:
            advice = "Pass its text as csv, or have her upload it under Stock."
            raise Refusal("INVALID_INPUT", "No uploaded sheet is waiting.", advice=advice)
        sheet = last
    sheet.brand = given["brand"] or sheet.brand
    sheet.adds_stock = sheet.adds_stock and not given["without_stock"]
    corrected = {key(heading): meaning for heading, meaning in given["columns"].items()}
    sheet.columns = importing.overruled(sheet.columns, corrected)
    return sheet


def _preview(sheet: SupplierSheet, given: dict[str, Any]) -> importing.Preview:
    seen = importing.preview(sheet)
    known = {column.key for column in seen.columns}
    if known and (wrong := [name for name in given["columns"] if key(name) not in known]):
        raise Refusal("INVALID_INPUT", f"The sheet has no column {wrong[0][:60]}.", field="columns")
    return seen


def _price(piece: Piece) -> int:
    return min(arrival.variant.price for arrival in piece.arrivals.values())


def _publishes(request: HttpRequest, **given: Any) -> bool:
    plan = _preview(_sheet(request, given), given).plan if given["apply"] else None
    return bool(plan and plan.going_on_sale)


def _on_sale(plan: Plan) -> str:
    return "; ".join(f"{variant.product}, {variant}" for variant in plan.going_on_sale)


def _describe(request: HttpRequest, **given: Any) -> Summary | None:
    if not given["apply"]:
        return None
    sheet = _sheet(request, given)
    seen = _preview(sheet, given)
    plan = importing.check(actor_of(request), sheet, seen, again=given["again"])
    rows = [
        (
            f"{piece.product}, {each.variant}"
            + (f", new at {money.display(each.variant.price)}" if each.is_new else ""),
            f"{each.quantity if sheet.adds_stock else 0:+}",
        )
        for piece in plan.pieces
        for each in piece.arrivals.values()
    ]
    totals = [("New drafts", len(plan.drafts)), ("Units", plan.units if sheet.adds_stock else 0)]
    facts = [("Brand", sheet.brand)] if sheet.brand else []
    if plan.going_on_sale:
        facts.append(("Goes on sale at once", _on_sale(plan)))
    if sheet.adds_stock and plan.earlier:
        facts.append(("Again", bookings.repeated(plan.earlier).messages[0]))
    return Summary(
        f"Import this sheet from {sheet.supplier}?",
        rows,
        [(name, str(count)) for name, count in totals],
        facts,
        " ".join([*seen.notes, *(remark.message for remark in seen.remarks[:10])]),
        terms=plan.digest,
    )


@writing_tool(
    "catalog.add_suppliersheet",
    scope=STOCK,
    form=SheetToolForm,
    consent=_describe,
    always_asks=_publishes,
    destructive=False,
    optional=("pieces", "columns"),
    output={
        "imported": bool,
        "columns": mapping(str),
        "drafts": int,
        "newVariants": int,
        "units": int,
        "pieces": [{"productId": str, "name": str, "new": bool, "units": int, "price": MONEY}],
        "warnings": [str],
    },
)
def import_supplier_sheet(request: HttpRequest, **given: Any) -> Result:
    """Add a supplier's sheet: new pieces as drafts, known ones to stock. Preview it first, and
    check how its columns are read."""
    sheet = _sheet(request, given)
    seen = _preview(sheet, given)
    columns = {column.heading[:40]: column.meaning for column in seen.columns}
    if not (plan := seen.plan):
        refusal = importing.faulty(seen.problems)
        refusal.details, refusal.advice = {"columns": columns}, "Correct the sheet or its columns."
        raise refusal
    warnings = [*seen.notes, *map(str, seen.remarks)]
    if plan.going_on_sale and not given["apply"]:
        warnings.insert(0, f"Importing needs her approval, to put on sale: {_on_sale(plan)}.")
    if given["apply"]:
        if plan.going_on_sale and not current_call().confirmed:
            message = "One of these pieces has just been published."
            raise Refusal("CONFIRMATION_STALE", message, advice="Repeat the call.")
        importing.import_sheet(actor_of(request), sheet, shown=plan.digest, again=given["again"])
    elif sheet.adds_stock and plan.earlier:
        warnings.insert(0, bookings.repeated(plan.earlier).messages[0])
    return {
        "imported": bool(given["apply"]),
        "drafts": len(plan.drafts),
        "newVariants": plan.new_variants,
        "units": plan.units if sheet.adds_stock else 0,
        "warnings": _shortened(warnings),
        "columns": columns,
        "pieces": [
            {
                "productId": piece.product.slug,
                "name": piece.product.name,
                "new": piece.is_new,
                "units": piece.units,
                "price": money.plain(_price(piece)),
            }
            for piece in plan.pieces
        ],
    }


def _shortened(warnings: list[str]) -> list[str]:
    first = [Truncator(text).chars(MAX_WARNING_LENGTH) for text in warnings[:MAX_WARNINGS]]
    more = len(warnings) - len(first)
    return [*first, f"There are {more} more."] if more else first
