"""How an import's report puts what it would change."""

from collections import Counter
from typing import Any

from django.template.defaultfilters import pluralize

from catalog.models import Product, Variant
from catalog.services import fixed_prices
from catalog.services.tax_classes import tax_classes
from catalog.transfer.remarks import quoted
from shop import money

MAX_VARIANTS_NAMED = 12
COMPARE_AT = (
    "Compare-at prices are kept, but EU law measures a reduction from the lowest price of the 30 "
    "days before it, which a file cannot prove. Where that law applies, a piece shows as reduced "
    "only once its price has been cut here, or you choose “Vouch for compare-at prices” in the "
    "list of products."
)
NO_COUNTS = "This file has no stock counts, so the shop's are kept and new variants start at 0."
WHERE_COUNTS_ARE = (
    " With several locations, Shopify keeps the counts in its inventory CSV (Products → Inventory"
    " → Export). Import that file next, with “Update stock” (--update-stock)."
)
COUNTS_NOT_TAKEN = (
    "For stock, this inventory file changes nothing without “Update stock” (--update-stock)."
)


def new_product(product: Product, variants: list[Variant]) -> str:
    """Return a new product's name, state, prices and stock."""
    name = f"{product}" if product.published else f"{product} (draft)"
    prices = sorted({variant.price or 0 for variant in variants}) or [0]
    span = " to ".join(map(money.display, sorted({prices[0], prices[-1]})))
    said = (
        f"new: {name}, {len(variants)} variant{pluralize(variants)} at {span}, {_stock(variants)}"
    )
    if not 1 < len(variants) <= MAX_VARIANTS_NAMED:
        return said
    each = (
        f"{variant}: {variant.stock if variant.tracked else 'not tracked'}"
        + (f" at {money.display(variant.price or 0)}" if len(prices) > 1 else "")
        for variant in variants
    )
    return f"{said} ({', '.join(each)})"


def new_variant(variant: Variant) -> str:
    return f"new variant {variant} at {money.display(variant.price or 0)}, {_stock([variant])}"


def _stock(variants: list[Variant]) -> str:
    counts = [variant.stock for variant in variants if variant.tracked]
    return f"{sum(counts):,} in stock" if counts else "stock not tracked"


def edit(row: Any, values: dict[str, tuple[Any, Any]]) -> str:
    """Return the old and new values of a product's, a variant's or a photo's changed fields."""
    said = "; ".join(
        f"{row._meta.get_field(name).verbose_name} {_shown(name, old)} → {_shown(name, new)}"
        for name, (old, new) in values.items()
    )
    return f"{row}: {said}" if isinstance(row, Variant) else said


def _shown(name: str, value: Any) -> str:
    if value is None or value == "":
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if name in ("price", "compare_at", "cost"):
        return money.display(value)
    if name == "market_prices":
        return fixed_prices.describe(value)
    if name == "tax_class_id":
        value = tax_classes().get(value)
    return str(value) if isinstance(value, int) else quoted(str(value))


def summary(counts: Counter[str], *, fetch_pictures: bool) -> list[str]:
    lines = [
        f"Products: {counts['products_new']:,} new, {counts['products_changed']:,} changed, "
        f"{counts['products_same']:,} unchanged.",
        f"Variants: {counts['variants_new']:,} new, {counts['variants_changed']:,} changed.",
    ]
    if pictures := counts["pictures_new"]:
        how = "fetched in the background" if fetch_pictures else "noted but not fetched"
        lines.append(f"Pictures: {pictures:,} new, {how}.")
    if kept := counts["stock_kept"]:
        lines.append(f"Stock: {kept:,} in the file differ from the shop's counts, which are kept.")
    if untaxed := counts["untaxed"]:
        lines.append(
            f"Tax: the file marks {untaxed:,} variant{pluralize(untaxed)} as not taxable, so none "
            "is charged. The product list's action “Charge tax” changes that."
        )
    return lines
