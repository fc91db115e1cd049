"""WooCommerce's product CSV: a row for each product, and one for each variation of a parent."""

import re
from collections import defaultdict
from itertools import product as combinations
from math import prod
from typing import Any

from django.utils import timezone

from catalog import normalize
from catalog.services.spelling import OPTION_NAMES, role
from catalog.shelf.pieces import DETAILS
from catalog.transfer import shopify
from catalog.transfer.cells import Cells
from catalog.transfer.entries import (
    ProductEntry,
    VariantEntry,
    clean_description,
    clean_tags,
    join_descriptions,
    slug_of,
)
from catalog.transfer.identifying import Clues, Identifier
from catalog.transfer.remarks import quoted
from catalog.transfer.tables import Row
from shop import money

ATTRIBUTES = range(1, 21)
GRAMS_IN = {"kg": "1000", "g": "1", "lbs": "453.59237", "oz": "28.349523"}
DRAFT = re.compile(r"('?[-−]1|2)(\.0)?")
MAX_COMBINATIONS = 500
#: Those that Shopify's files lack. Both have SKU, Type, Description, Tags and a few more.
COLUMNS = {
    "id": ["ID"],
    "name": ["Name"],
    "slug": ["Slug"],
    "summary": ["Short description"],
    "visibility": ["Visibility in catalog"],
    "tax_status": ["Tax status"],
    "in_stock": ["In stock?"],
    "backorders": ["Backorders allowed?"],
    "regular_price": ["Regular price"],
    "sale_price": ["Sale price"],
    "sale_starts": ["Date sale price starts"],
    "sale_ends": ["Date sale price ends"],
    "categories": ["Categories"],
    "brands": ["Brands"],
    "images": ["Images"],
    "parent": ["Parent"],
    **{f"weight_{unit}": [f"Weight ({unit})"] for unit in GRAMS_IN},
    **{f"attribute{n}": [f"Attribute {n} name"] for n in ATTRIBUTES},
    **{f"values{n}": [f"Attribute {n} value(s)"] for n in ATTRIBUTES},
}
SHARED = {
    *("sku", "type", "description", "tags", "published", "featured", "stock", "barcode", "cost"),
    "tax_class",
}
TAX_STATUSES = {"taxable": True, "shipping": False, "none": False}
FACTS = {*DETAILS, "material", "brand", "gender"}  # attributes that describe the product
PRICE_FIELDS = ("price", "compare_at")
DISABLED = "The variation is disabled, so it is taken as sold out."
UNPRICED = "The variation has no price, so it is left out, or taken as sold out if the shop has it."


def read(cells: Cells) -> list[ProductEntry]:
    cells.table.ignore(set(cells.table.headings) - set(COLUMNS) - SHARED)
    families = _families(cells)
    clues = [
        Clues(
            row.number,
            name=_name(cells, row),
            skus={cells.code(each, "sku") or "" for each in variations or [row]} - {""},
            code=row["sku"] or row["id"].removesuffix(".0"),
            slug=slug_of(cells.text(row, "slug")),
        )
        for row, variations in families
    ]
    Identifier(cells, clues).assign()
    entries = []
    for (row, variations), known in zip(families, clues, strict=True):
        if known.slug:
            entries.append(entry := _product(cells, row, known.slug))
            _add_variants(entry, cells, row, variations)
    return entries


def _families(cells: Cells) -> list[tuple[Row, list[Row]]]:
    """Return each product's row with those of its variations."""
    families: dict[int, tuple[Row, list[Row]]] = {}
    named, variations = defaultdict(list), []
    for row in cells:
        if "variation" in row["type"].lower():
            variations.append(row)
        elif "grouped" in row["type"].lower():
            cells.adjusted(row.number, "type", "A group is left out; its products arrive singly.")
        else:
            families[row.number] = row, []
            for key in (f"id:{row['id'].removesuffix('.0')}", row["sku"]):
                named[key].append(row)
    for row in variations:
        key = row["parent"]
        parents = _likeliest(row, (key and (named.get(key) or named.get(f"id:{key}"))) or [])
        if len(parents) == 1:
            families[parents[0].number][1].append(row)
        elif parents:
            rows = " and ".join(str(parent.number) for parent in parents[:2])
            message = f"Rows {rows} are both {quoted(key)}. Write id: and the parent's ID."
            cells.refuse(row.number, "parent", message)
        else:
            cells.refuse(row.number, "parent", f"No row is the parent {quoted(key)}.")
    return list(families.values())


def _likeliest(variation: Row, parents: list[Row]) -> list[Row]:
    """Narrow down parents that share a SKU. A variation is named after its own."""
    parents = [row for row in parents if "variable" in row["type"].lower()] or parents
    name = variation["name"] + " - "
    return [row for row in parents if name.startswith(row["name"] + " - ")] or parents


def _name(cells: Cells, row: Row) -> str:
    return cells.text(row, "name").replace("&amp;", "&")


def _description(row: Row, field: str) -> str:
    return clean_description(re.sub(r"(?<!\\)\\n", "\n", row[field]))


def _listed(text: str) -> list[str]:
    parts = (
        part.replace("\\,", ",").strip()
        for part in re.split(r"(?<!\\),", text.replace("&amp;", "&"))
    )
    return [part for part in parts if part]


def _attributes(cells: Cells, row: Row) -> dict[str, list[str]]:
    return {
        cells.text(row, f"attribute{n}"): [value[:255] for value in _listed(row[f"values{n}"])]
        for n in ATTRIBUTES
        if row[f"attribute{n}"]
    }


def _is_published(cells: Cells, row: Row) -> bool | None:
    return False if DRAFT.fullmatch(row["published"]) else cells.flag(row, "published")


def _product(cells: Cells, row: Row, slug: str) -> ProductEntry:
    entry = ProductEntry(row.number, slug)
    said: dict[str, Any] = {
        "name": _name(cells, row) or None,
        "published": _is_published(cells, row),
        "featured": cells.flag(row, "featured"),
        "tags": clean_tags(row["tags"]) if cells.has("tags") else None,
    }
    summary = _description(row, "summary")
    if cells.has("description"):
        said["description"] = join_descriptions(summary, _description(row, "description"))
    elif summary:
        entry.defaults["description"] = summary
    if not _is_zero_rated(cells, row["tax_class"]):
        said |= shopify.tax_class(cells, row)
    for field, value in (("type", "external"), ("visibility", "hidden")):
        if value in row[field].lower():
            said["published"] = False
            cells.adjusted(row.number, field, f"It is {value}, so it is a draft.")
    facts = {name.lower(): ", ".join(values) for name, values in _attributes(cells, row).items()}
    facts.setdefault("fabric", facts.get("material", ""))
    said |= {name: facts[name][:255] for name in DETAILS if facts.get(name)}
    entry.fields = {field: value for field, value in said.items() if value is not None}
    if cells.has("brands") or "brand" in facts:
        entry.brand = [*_listed(row["brands"]), facts.get("brand", "")][0][:255]
    if cells.has("categories"):
        paths = [path for path in _listed(row["categories"]) if normalize.category_name(path)]
        best = max(
            paths, key=lambda path: (bool(normalize.garment(path)), path.count(">")), default=""
        )
        entry.category = best[-255:]
        signs = (facts.get("gender", ""), row["categories"], row["tags"], row["name"])
        entry.gender = next((g for g in map(normalize.gender, signs) if g is not None), None)
    return entry


def _add_variants(entry: ProductEntry, cells: Cells, parent: Row, variations: list[Row]) -> None:
    offered = _attributes(cells, parent)
    chosen = [_attributes(cells, row) for row in variations]
    if variations:
        names = list(dict.fromkeys(name for attributes in chosen for name in attributes))
    else:
        names = [name for name, values in offered.items() if role(name) and len(values) == 1][:3]
    if len(names) > len(OPTION_NAMES):
        cells.refuse(parent.number, "attribute4", "A product can have three options at most.")
        return
    for name in offered:
        if name not in names and name.lower() not in FACTS and offered[name]:
            message = f"The attribute {quoted(name)} is left out where no variation uses it."
            cells.adjusted_once(parent.number, "", message)
    if cells.has("attribute1"):
        entry.fields |= dict(zip(OPTION_NAMES, [*names, "", "", ""], strict=False))
    rows = list(zip(variations or [parent], chosen or [offered], strict=True))
    taken: set[tuple[str, ...]] = set()
    sharing: list[VariantEntry] = []
    withheld = _withheld(cells, parent, variations)
    # An empty attribute stands for any value, and gives way to a variation that names one.
    for row, own in sorted(rows, key=lambda pair: not all(map(pair[1].get, names))):
        values = [
            [", ".join(own[n])[:255]] if own.get(n) else offered.get(n) or [""] for n in names
        ]
        if prod(map(len, values)) > MAX_COMBINATIONS:
            cells.refuse(row.number, "values1", f"It stands for over {MAX_COMBINATIONS} variants.")
            continue
        options = [(*each, "", "", "")[:3] for each in combinations(*values)]
        options = [each for each in options if len(options) == 1 or each not in taken]
        taken.update(options)
        fields, stock = _variant(cells, row, parent)
        if row.number in withheld:
            stock, fields["backorder"] = 0, False
        if is_unpriced := withheld.get(row.number) == UNPRICED:
            fields = {name: value for name, value in fields.items() if name not in PRICE_FIELDS}
        known = cells.has("attribute1")
        made = [
            VariantEntry(row.number, each if known else None, dict(fields), None, not is_unpriced)
            for each in options
        ]
        entry.variants += made
        if row is not parent and parent["stock"] and stock is None:
            sharing += made
        else:
            _share(cells, row, stock, made)
    if sharing:
        _share(cells, parent, cells.count(parent, "stock"), sharing)
    for row in (parent, *variations):
        urls = (cells.address(row, "images", url) for url in _listed(row["images"]))
        own_urls = list(filter(None, urls))
        entry.pictures |= dict.fromkeys(own_urls)
        for variant in entry.variants if own_urls and row is not parent else ():
            if variant.row == row.number:
                variant.pictures = own_urls


def _withheld(cells: Cells, parent: Row, variations: list[Row]) -> dict[int, str]:
    """Return why WooCommerce does not sell some of a product's variations, by their rows."""
    disabled = [row for row in variations if _is_published(cells, row) is False]
    # Every variation of a draft is exported as a draft, whatever its own state.
    if len(disabled) == len(variations) and _is_published(cells, parent) is False:
        disabled = []
    unpriced = [row for row in variations if not (row["regular_price"] or row["sale_price"])]
    if len(unpriced) == len(variations):  # the product as a whole is not ready
        unpriced = []
    reasons = {row.number: DISABLED for row in disabled}
    reasons |= {row.number: UNPRICED for row in unpriced}
    for number, reason in reasons.items():
        cells.adjusted(number, "published" if reason == DISABLED else "regular_price", reason)
    return reasons


def _share(cells: Cells, row: Row, stock: int | None, variants: list[VariantEntry]) -> None:
    """One count for several variants is divided, so that no more is sold than there is."""
    if stock is None:
        return
    if len(variants) > 1:
        cells.adjusted(row.number, "stock", f"{stock} is divided among {len(variants)} variants.")
    for variant, share in zip(variants, money.spread(stock, [1] * len(variants)), strict=True):
        variant.stock, variant.fields["tracked"] = share, True


def _variant(cells: Cells, row: Row, parent: Row) -> tuple[dict[str, Any], int | None]:
    said: dict[str, Any] = {field: cells.code(row, field) for field in ("sku", "barcode")}
    said["backorder"] = row["backorders"].lower() == "notify" or cells.flag(row, "backorders")
    stock = None if row["stock"].lower() == "parent" else cells.count(row, "stock")
    if row["in_stock"].lower() == "backorder":
        said["backorder"] = True
    elif stock is None and cells.flag(row, "in_stock") is False:
        stock = 0
    said["taxable"] = _is_taxable(cells, row, parent)
    if row is not parent and row["description"]:
        cells.adjusted_once(row.number, "description", "Variations' descriptions are left out.")
    if cells.has("stock"):
        said["tracked"] = stock is not None
    for unit, each in GRAMS_IN.items():
        if cells.has(field := f"weight_{unit}"):
            said["grams"] = cells.grams(row if row[field] else parent, field, each)
    fields = {field: value for field, value in said.items() if value is not None}
    if cells.has("cost"):
        fields["cost"] = cells.amount(row, "cost")
    return fields | _prices(cells, row), stock


def _is_zero_rated(cells: Cells, tax_class: str) -> bool:
    """Return whether this is WooCommerce's own class for no tax, and none of the shop's."""
    return normalize.name_key(tax_class) == "zerorate" and not cells.tax_class_id(tax_class)


def _is_taxable(cells: Cells, row: Row, parent: Row) -> bool | None:
    inherits = row is parent or row["tax_class"].casefold() == "parent"
    tax_class = (parent if inherits else row)["tax_class"]
    if _is_zero_rated(cells, tax_class):
        cells.adjusted_once(row.number, "tax_class", "The zero rate is taken as not taxable.")
        return False
    if tax_class != parent["tax_class"]:
        cells.adjusted(row.number, "tax_class", "A variant has its product's tax class.")
    # The status belongs to the parent, but a file made by hand may give a variation its own.
    statuses = {cells.flag(each, "tax_status", **TAX_STATUSES) for each in (row, parent)} - {None}
    return all(statuses) if statuses else None


def _prices(cells: Cells, row: Row) -> dict[str, int | None]:
    if not cells.has("regular_price"):
        return {}
    regular, sale = cells.amount(row, "regular_price"), cells.amount(row, "sale_price")
    if sale is not None and (row["sale_starts"] or row["sale_ends"]):
        today = timezone.localdate().isoformat()
        starts, ends = row["sale_starts"][:10] or today, row["sale_ends"][:10] or today
        for field, day in (("sale_starts", starts), ("sale_ends", ends)):
            if not re.fullmatch(r"\d{4}-\d\d-\d\d", day):
                cells.refuse(row.number, field, f"Write {quoted(day)} as year-month-day.")
        running = starts <= today <= ends
        outcome = "it holds until the price is changed" if running else "it is not on today"
        cells.adjusted(row.number, "sale_price", f"The sale's dates are left out: {outcome}.")
        sale = sale if running else None
    if sale is None:
        return {"price": regular or 0, "compare_at": None}
    return {"price": sale, "compare_at": regular}
