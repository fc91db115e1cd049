"""Shopify's product CSV: a row for each variant or picture, tied together by the handle."""

from typing import Any

from catalog import handles, normalize
from catalog.models.products import GIFT_CARD_VARIANT
from catalog.services.spelling import OPTION_NAMES, OPTIONS
from catalog.shelf.pieces import DETAILS
from catalog.transfer import customs, market_columns
from catalog.transfer.cells import Cells
from catalog.transfer.entries import (
    Options,
    ProductEntry,
    VariantEntry,
    clean_description,
    clean_tags,
    slug_of,
)
from catalog.transfer.remarks import quoted
from catalog.transfer.tables import Row

#: The older heading first, which is the one that the export writes.
COLUMNS = {
    "handle": ["Handle", "URL handle"],
    "title": ["Title"],
    "description": ["Body (HTML)", "Description"],
    "vendor": ["Vendor"],
    "type": ["Type", "Custom Product Type", "Product Type"],
    "tags": ["Tags"],
    "published": ["Published", "Published on online store"],
    **{
        f"option{n}{suffix}": [f"Option{n} {part}"]
        for n in (1, 2, 3)
        for suffix, part in (("_name", "Name"), ("", "Value"))
    },
    "sku": ["Variant SKU", "SKU"],
    "grams": ["Variant Grams", "Weight value (grams)"],
    "tracker": ["Variant Inventory Tracker", "Inventory tracker"],
    "stock": ["Variant Inventory Qty", "Inventory quantity", "Stock"],
    "policy": [
        "Variant Inventory Policy",
        "Continue selling when out of stock",
        "Inventory policy",
    ],
    "price": ["Variant Price", "Price"],
    "compare_at": ["Variant Compare At Price", "Compare-at price"],
    "taxable": ["Variant Taxable", "Charge tax"],
    "barcodes": ["Variant Barcodes", "Barcodes"],
    "barcode": ["Variant Barcode", "Barcode", "GTIN, UPC, EAN, or ISBN"],
    "image": ["Image Src", "Product image URL"],
    "image_position": ["Image Position"],
    "alt": ["Image Alt Text"],
    "image_color": ["Image Color", "Image Colour"],
    "gender": ["Google Shopping / Gender", "Gender"],
    "cost": ["Cost per item", "Cost of goods"],
    "status": ["Status"],
    **{
        name: [
            f"{name.title()} (product.metafields.{space}.{name})" for space in ("custom", "shopify")
        ]
        for name in DETAILS
    },
    "featured": ["Featured (product.metafields.custom.featured)", "Is featured?"],
    "tax_class": ["Tax class (product.metafields.custom.tax_class)", "Tax class"],
    **customs.COLUMNS,
    "target_gender": ["Target gender (product.metafields.shopify.target-gender)"],
    "taxonomy": ["Product Category", "Standardized Product Type"],
    "google_category": ["Google Shopping / Google Product Category"],
    "variant_image": ["Variant Image", "Variant image URL"],
    "gift_card": ["Gift Card"],
}
NO_OPTION = ("Title", "Default Title")
STATUSES = {"active": True, "draft": False, "archived": False, "unlisted": False}
LAST = 10**9


def read(cells: Cells) -> list[ProductEntry]:
    abroad = market_columns.Reader(cells)
    cells.table.ignore(set(cells.table.headings) - {*COLUMNS, *abroad.fields})
    entries: dict[str, ProductEntry] = {}
    places: dict[tuple[str, str], int] = {}
    of_a_variant = [*OPTIONS, "sku", "price", "stock", "compare_at", "cost", *abroad.fields]
    if not cells.has("price"):  # in a whole export, a picture's row may have these filled down
        of_a_variant += ["barcode", "barcodes", "taxable", "grams", "tracker", "policy"]
    needs_google = False
    for row in cells:
        handle = cells.text(row, "handle") or handles.slugify(cells.text(row, "title"))
        if not (slug := slug_of(handle)):
            cells.refuse(row.number, "handle", "The row names no product: fill in its handle.")
            continue
        if (entry := entries.get(slug)) is None:
            entry = entries[slug] = ProductEntry(row.number, slug)
            if slug != row["handle"] and cells.has("handle"):
                cells.adjusted(row.number, "handle", f"The product's address is {slug}.")
        if "name" in entry.fields:
            if cells.text(row, "title") not in ("", entry.fields["name"]):
                message = f"{slug} keeps its title from row {entry.row}."
                cells.adjusted(row.number, "title", message)
        elif row["title"] or (not cells.has("title") and row.number == entry.row):
            _describe(entry, cells, row)
            is_filed = row["taxonomy"] or normalize.category_name(row["type"])
            needs_google |= cells.has("type") and not is_filed
        customs.read(entry, cells, row)
        own_url = cells.address(row, "variant_image", row["variant_image"])
        if any(row[field] for field in of_a_variant):
            _name_options(entry, cells, row)
            entry.variants.append(variant := _variant(cells, row))
            variant.fields |= abroad.read(row)
            if entry.fields.get("gift_card"):
                variant.fields |= GIFT_CARD_VARIANT
            variant.pictures = [own_url] if own_url else ()
        if url := cells.address(row, "image", row["image"]):
            alt = row["alt"][:512] if cells.has("alt") else None
            entry.pictures[url] = entry.pictures.get(url) or alt
            if cells.has("image_color") and not entry.picture_colors.get(url):
                entry.picture_colors[url] = cells.text(row, "image_color")
            if position := cells.count(row, "image_position"):
                places[slug, url] = position
        if own_url:
            entry.pictures.setdefault(own_url, None)
    abroad.note_unknown()
    if not needs_google:  # its category only stands in for the shop's own
        cells.table.ignore(["google_category"])
    for slug, entry in entries.items():
        ordered = sorted(entry.pictures, key=lambda url: places.get((slug, url), LAST))
        entry.pictures = {url: entry.pictures[url] for url in ordered}
    return list(entries.values())


def _describe(entry: ProductEntry, cells: Cells, row: Row) -> None:
    entry.row, fields = row.number, entry.fields
    if row["title"]:
        fields["name"] = cells.text(row, "title")
    if cells.has("description"):
        fields["description"] = clean_description(row["description"])
    if cells.has("tags"):
        fields["tags"] = clean_tags(row["tags"])
    fields |= {name: cells.text(row, name) for name in DETAILS if cells.has(name)}
    if (featured := cells.flag(row, "featured")) is not None:
        fields["featured"] = featured
    shown = {cells.flag(row, "published"), cells.flag(row, "status", **STATUSES)} - {None}
    if (gift_card := cells.flag(row, "gift_card")) is not None:
        fields["gift_card"] = gift_card
    if shown:
        fields["published"] = all(shown)
    fields |= tax_class(cells, row)
    if cells.has("vendor"):
        entry.brand = cells.text(row, "vendor")
    if cells.has("type") or row["taxonomy"]:
        entry.category = _category(cells, row)
    entry.gender = _gender(cells, row)


def tax_class(cells: Cells, row: Row) -> dict[str, int]:
    """Return the product's new tax class, if the row names one that the shop has."""
    if (name := row["tax_class"]).casefold() in ("", "standard"):
        return {}
    if pk := cells.tax_class_id(name):
        return {"tax_class_id": pk}
    message = f"The shop has no tax class {quoted(name)}. Add it with its rates, and import again."
    cells.adjusted_once(row.number, "tax_class", message)
    return {}


def _category(cells: Cells, row: Row) -> str:
    """Return the type or, where that is only a gender or empty, what else names the piece."""
    written = cells.text(row, "type")
    if normalize.category_name(written):
        return written
    guess = written and (normalize.garment(row["title"]) or normalize.garment(row["tags"]))
    found = guess or normalize.category_name(row["taxonomy"] or row["google_category"])[:255]
    if found:
        cells.adjusted(row.number, "type", f"It names no category, so {quoted(found)} is used.")
    return found


def _gender(cells: Cells, row: Row) -> str | None:
    # Tags and titles are the weakest signs: in a file of them alone they would undo a better one.
    weak = ("tags", "title", "taxonomy") if cells.has("type") or cells.has("price") else ()
    said = (normalize.gender(row[field]) for field in ("gender", "target_gender", "type", *weak))
    return next((gender for gender in said if gender is not None), None)


def _name_options(entry: ProductEntry, cells: Cells, row: Row) -> None:
    for name, option in zip(OPTION_NAMES, OPTIONS, strict=True):
        if cells.has(name) and not entry.fields.get(name):
            placeholder = row[name] == NO_OPTION[0] and not _option(cells, row, option)
            entry.fields[name] = "" if placeholder else cells.text(row, name)


def _option(cells: Cells, row: Row, field: str) -> str:
    value = cells.text(row, field)
    return "" if value.casefold() == NO_OPTION[1].casefold() else value


def _variant(cells: Cells, row: Row) -> VariantEntry:
    stock = cells.count(row, "stock")
    said: dict[str, Any] = {"sku": cells.code(row, "sku"), "barcode": cells.barcode(row)}
    said["taxable"] = cells.flag(row, "taxable")
    said["price"] = cells.amount(row, "price")
    said["backorder"] = cells.flag(row, "policy", **{"deny": False, "continue": True})
    if cells.has("grams"):
        said["grams"] = cells.grams(row, "grams")
    if cells.has("tracker"):
        said["tracked"] = row["tracker"].casefold() not in ("", "false", "no", "none")
    fields = {field: value for field, value in said.items() if value is not None}
    fields |= {
        field: cells.amount(row, field) for field in ("compare_at", "cost") if cells.has(field)
    }
    return VariantEntry(row.number, options(cells, row), fields, stock)


def options(cells: Cells, row: Row) -> Options | None:
    """Return the row's option values, or None if the file has no column for them."""
    values = tuple(_option(cells, row, field) if cells.has(field) else None for field in OPTIONS)
    return values if cells.has("option1") else None
