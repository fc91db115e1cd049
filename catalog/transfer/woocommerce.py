"""WooCommerce's product CSV: a row for each product, and one for each variation of a parent."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product as combinations
from math import prod
from typing import Any

from django.utils import timezone
from django.utils.text import slugify

from catalog import money, tidy
from catalog.models import Variant
from catalog.services.spelling import OPTION_NAMES, role
from catalog.shelf.pieces import DETAILS
from catalog.transfer.cells import Cells, quoted
from catalog.transfer.entries import (
    ProductEntry,
    VariantEntry,
    clean_description,
    clean_tags,
    slug_of,
)
from catalog.transfer.tables import Row

ATTRIBUTES = range(1, 21)
GRAMS_IN = {"kg": "1000", "g": "1", "lbs": "453.59237", "oz": "28.349523"}
DRAFT = re.compile(r"('?[-−]1|2)(\.0)?")
MOST_COMBINATIONS = 500
#: Those that Shopify's files lack. Both have SKU, Type, Description, Tags and a few more.
COLUMNS = {
    "id": ["ID"],
    "name": ["Name"],
    "slug": ["Slug"],
    "summary": ["Short description"],
    "visibility": ["Visibility in catalog"],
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


def read(cells: Cells) -> list[ProductEntry]:
    rows = list(cells)
    parents = [row for row in rows if "variation" not in row["type"].lower()]
    named = {
        key: row.number
        for row in parents
        for key in (f"id:{row['id'].removesuffix('.0')}", row["sku"])
        if key
    }
    children = defaultdict(list)
    for row in rows:
        if "variation" in row["type"].lower():
            if parent := named.get(row["parent"]) or named.get(f"id:{row['parent'] or '?'}"):
                children[parent].append(row)
            else:
                cells.refuse(row.number, "parent", f"No row is the parent {quoted(row['parent'])}.")
    # These files have no handle, so a renamed product is known by its SKUs.
    owners = dict(Variant.objects.exclude(sku="").values_list("sku", "product__slug"))
    entries: dict[str, ProductEntry] = {}
    for row in parents:
        if "grouped" in row["type"].lower():
            cells.adjusted(row.number, "type", "A group is left out; its products arrive singly.")
            continue
        variations = children[row.number]
        slugs = _slugs(cells, row, {owners.get(each["sku"], "") for each in variations or [row]})
        if not (slug := next((slug for slug in slugs if slug and slug not in entries), "")):
            cells.refuse(row.number, "name", "The product needs a name of its own.")
            continue
        entry = entries[slug] = _product(cells, row, slug)
        _add_variants(entry, cells, row, variations)
    return list(entries.values())


def _slugs(cells: Cells, row: Row, owners: set[str]) -> Iterator[str]:
    yield slug_of(cells.text(row, "slug"))
    if len(owners := owners - {""}) == 1:
        yield owners.pop()
    if name := slug_of(slugify(row["name"].replace("&amp;", ""), allow_unicode=True)[:200]):
        yield name
        yield f"{name}-{slugify(row['sku'] or row['id'])[:50] or row.number}"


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
        "name": cells.text(row, "name").replace("&amp;", "&") or None,
        "published": _is_published(cells, row),
        "featured": cells.flag(row, "featured"),
        "tags": clean_tags(row["tags"]) if cells.has("tags") else None,
    }
    if cells.has("description"):
        text = re.sub(r"(?<!\\)\\n", "\n", row["description"] or row["summary"])
        said["description"] = clean_description(text)
    for field, value in (("type", "external"), ("visibility", "hidden")):
        if value in row[field].lower():
            said["published"] = False
            cells.adjusted(row.number, field, f"It is {value}, so it is a draft.")
    facts = {name.lower(): ", ".join(values) for name, values in _attributes(cells, row).items()}
    facts.setdefault("fabric", facts.get("material", ""))
    said |= {name: facts[name][:120] for name in DETAILS if facts.get(name)}
    entry.fields = {field: value for field, value in said.items() if value is not None}
    if cells.has("brands") or "brand" in facts:
        entry.brand = [*_listed(row["brands"]), facts.get("brand", "")][0][:255]
    if cells.has("categories"):
        paths = [path for path in _listed(row["categories"]) if tidy.category_name(path)]
        best = max(paths, key=lambda path: (bool(tidy.garment(path)), path.count(">")), default="")
        entry.category = best[-255:]
        signs = (facts.get("gender", ""), row["categories"], row["tags"], row["name"])
        entry.gender = next((g for g in map(tidy.gender, signs) if g is not None), None)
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
    if cells.has("attribute1"):
        entry.fields |= dict(zip(OPTION_NAMES, [*names, "", "", ""], strict=False))
    rows = list(zip(variations or [parent], chosen or [offered], strict=True))
    taken: set[tuple[str, ...]] = set()
    sharing: list[VariantEntry] = []
    # An empty attribute stands for any value, and gives way to a variation that names one.
    for row, own in sorted(rows, key=lambda pair: not all(map(pair[1].get, names))):
        values = [
            [", ".join(own[n])[:255]] if own.get(n) else offered.get(n) or [""] for n in names
        ]
        if prod(map(len, values)) > MOST_COMBINATIONS:
            cells.refuse(row.number, "values1", f"It stands for over {MOST_COMBINATIONS} variants.")
            continue
        options = [(*each, "", "", "")[:3] for each in combinations(*values)]
        options = [each for each in options if len(options) == 1 or each not in taken]
        taken.update(options)
        fields, stock = _variant(cells, row, parent)
        known = cells.has("attribute1")
        made = [VariantEntry(row.number, each if known else None, dict(fields)) for each in options]
        entry.variants += made
        if row is not parent and parent["stock"] and stock is None:
            sharing += made
        else:
            _share(cells, row, stock, made)
    if sharing:
        _share(cells, parent, cells.count(parent, "stock"), sharing)
    for row in (parent, *variations):
        urls = (cells.address(row, "images", url) for url in _listed(row["images"]))
        entry.pictures |= dict.fromkeys(filter(None, urls))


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
    if row is not parent and _is_published(cells, row) is False:
        stock, said["backorder"] = 0, False
        cells.adjusted(row.number, "published", "The variation is disabled, so it is sold out.")
    if cells.has("stock"):
        said["tracked"] = stock is not None
    for unit, each in GRAMS_IN.items():
        if cells.has(field := f"weight_{unit}"):
            said["grams"] = cells.grams(row if row[field] else parent, field, each)
    fields = {field: value for field, value in said.items() if value is not None}
    if cells.has("cost"):
        fields["cost"] = cells.amount(row, "cost")
    return fields | _prices(cells, row), stock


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
