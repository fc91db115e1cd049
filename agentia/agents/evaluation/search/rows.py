"""A catalogue as plain rows, one for each variant, that owe nothing to the search."""

import csv
import html
from pathlib import Path
from typing import Any

from django.utils.html import strip_tags

from catalog.models import Variant
from shop import money

Row = dict[str, Any]

DETAILS = ("fabric", "fit", "sleeve", "origin")
SHOPIFY_COLUMNS = {"Handle", "Title", "Variant Price"}


def _text(markup: str) -> str:
    return " ".join(html.unescape(strip_tags(markup.replace("<", " <"))).split())


def _shopify_row(product: Row, variant: Row) -> Row:
    options = {
        product.get(f"Option{n} Name", "").casefold(): variant.get(f"Option{n} Value", "")
        for n in (1, 2, 3)
    }
    price = float(variant["Variant Price"])
    return dict.fromkeys(DETAILS, "") | {
        "id": product["Handle"],
        "name": product["Title"],
        "type": product.get("Type", ""),
        "brand": product.get("Vendor", ""),
        "tags": product.get("Tags", ""),
        "description": _text(product.get("Body (HTML)", "")),
        "color": options.get("color") or options.get("colour", ""),
        "size": options.get("size", ""),
        "sku": variant.get("Variant SKU", "").lstrip("'"),
        "barcode": variant.get("Variant Barcode", "").lstrip("'"),
        "price": price,
        "saving": max(float(variant.get("Variant Compare At Price") or 0) - price, 0),
        "stock": int(variant.get("Variant Inventory Qty") or 0),
    }


def from_file(path: Path) -> list[Row]:
    """Read a Shopify CSV's own cells. A file of another format gives no rows."""
    products: dict[str, Row] = {}
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = csv.DictReader(file, restval="")
            if not SHOPIFY_COLUMNS.issubset(lines.fieldnames or ()):
                return []
            return [
                _shopify_row(products.setdefault(line["Handle"], line), line)
                for line in lines
                if line["Variant Price"]
            ]
    except (ValueError, csv.Error):  # another encoding, or prices written another way
        return []


def _stored_row(variant: Variant) -> Row:
    product = variant.product
    saving = max((variant.compare_at or 0) - variant.price, 0)
    return {name: getattr(product, name) for name in DETAILS} | {
        "id": product.slug,
        "name": product.name,
        "type": f"{product.gender} {product.category or ''}".strip(),
        "brand": str(product.brand or ""),
        "tags": product.tags,
        "description": _text(product.description),
        "color": variant.color,
        "size": variant.size,
        "sku": variant.sku,
        "barcode": variant.barcode,
        "price": float(money.plain(variant.price)),
        "saving": float(money.plain(saving)),
        "stock": variant.stock,
    }


def from_shop() -> list[Row]:
    variants = Variant.objects.filter(product__published=True)
    return list(map(_stored_row, variants.select_related("product__brand", "product__category")))
