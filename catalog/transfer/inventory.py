"""Shopify's inventory CSV: counts and customs details, with a row or a column for each location."""

import re
from collections.abc import Iterator

from catalog.transfer import customs, shopify
from catalog.transfer.cells import Cells
from catalog.transfer.entries import ProductEntry, VariantEntry, slug_of
from catalog.transfer.tables import Row

COLUMNS = {
    "location": ["Location"],
    "available": ["Available", "Available (not editable)"],
    "committed": ["Committed", "Committed (not editable)"],
    "unavailable": ["Unavailable", "Unavailable (not editable)"],
    "on_hand": ["On hand", "On hand (current)"],
    "counted": ["On hand (new)"],
    **customs.COLUMNS,
}
#: These say which variant a row counts, and change nothing.
IDENTIFYING = {"handle", "title", "sku", *shopify.OPTIONS, *shopify.OPTION_NAMES}
COUNTS = ("available", "on_hand", "counted")
NOT_STOCKED = "not stocked"
COUNT = re.compile(rf"[-−+']*\d[\d.,'’\s]*(e[-+]\d+)?|{NOT_STOCKED}", re.I)


def recognises(cells: Cells) -> bool:
    """Return whether the file is an inventory. Locations' own columns come after the customs'."""
    is_catalogue = any(map(cells.has, ("price", "description", "vendor", "type", "tags")))
    by_location = cells.has("option1") and any(map(cells.has, customs.COLUMNS))
    return cells.has("handle") and not is_catalogue and (by_location or any(map(cells.has, COUNTS)))


def read(cells: Cells) -> list[ProductEntry]:
    """Return each variant with what is available in all its locations together."""
    locations = [] if any(map(cells.has, COUNTS)) else _location_columns(cells)
    read = {*IDENTIFYING, *COLUMNS, *locations}
    cells.table.ignore(set(cells.table.headings) - read)
    entries: dict[str, ProductEntry] = {}
    variants: dict[tuple, VariantEntry] = {}
    seen: dict[tuple, tuple[int, int | None]] = {}
    for row in cells:
        if not (slug := slug_of(cells.text(row, "handle"))):
            cells.refuse(row.number, "handle", "The row names no product: fill in its handle.")
            continue
        entry = entries.setdefault(slug, ProductEntry(row.number, slug))
        if row["title"]:
            entry.fields.setdefault("name", cells.text(row, "title"))
        customs.read(entry, cells, row)
        options, sku = shopify.options(cells, row), cells.code(row, "sku")
        if (key := (slug, options or sku)) not in variants:
            variants[key] = VariantEntry(row.number, options, {"sku": sku})
            entry.variants.append(variants[key])
        counts = [n for n in _counts(cells, row, locations) if n is not None]
        units = sum(counts) if counts else None
        first, earlier = seen.setdefault((key, row["location"].casefold()), (row.number, units))
        if first != row.number and earlier == units:
            cells.adjusted(row.number, "", f"It repeats row {first}, and is left out.")
        elif first != row.number:
            cells.refuse(row.number, "location", f"Row {first} has another count for the same.")
        elif units is not None:
            variants[key].stock = (variants[key].stock or 0) + units
    return list(entries.values())


def _location_columns(cells: Cells) -> list[str]:
    """Return the fields of the other columns that hold counts, and name them in the report."""
    cells.table.ignore(["stock"])  # a location may be called that
    others = cells.table.read_others()
    counted = {field for row in cells for field in others if COUNT.fullmatch(row[field])}
    locations = [field for field in others if field in counted]
    if names := ", ".join(cells.table.headings[field] for field in locations):
        cells.notes.append(f"Stock is the sum of these locations: {names}.")
    else:
        cells.refuse(0, "", "The inventory file has no column of counts.")
    return locations


def _counts(cells: Cells, row: Row, locations: list[str]) -> Iterator[int | None]:
    def count(field: str) -> int | None:
        return 0 if row[field].casefold() == NOT_STOCKED else cells.count(row, field)

    if locations:
        yield from map(count, locations)
        return
    available, on_hand, counted = map(count, COUNTS)
    # What is on hand includes what has been sold and not yet sent, and what is set aside.
    spoken_for = (count("committed") or 0) + (count("unavailable") or 0)
    if counted is not None:
        yield counted - spoken_for
    elif available is None:
        yield None if on_hand is None else on_hand - spoken_for
    else:
        if cells.has("committed") and on_hand not in (None, available + spoken_for):
            message = f"It does not agree with Available, which is used: {available}."
            cells.adjusted(row.number, "on_hand", message)
        yield available
