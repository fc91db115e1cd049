"""Finding products and variants as staff do: by a scanned code or a few words, drafts included."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.db import connection
from django.db.models import Prefetch, Q, QuerySet

from catalog.bulk import edits
from catalog.bulk.batches import batched
from catalog.models import Product, Variant
from catalog.search.finding import find
from catalog.search.query import Query
from shop.admin import search
from webmcp.errors import Refusal

GTIN_LENGTHS = (8, 12, 13, 14)
MAX_CODES_A_QUERY = 100
MAX_GUESSED = 12


def is_barcode(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) >= min(GTIN_LENGTHS)


def _spellings(code: str) -> set[str]:
    """Return how a code may be stored. Scanners and spreadsheets add or drop a barcode's zeros."""
    digits = code.replace(" ", "")
    if is_barcode(digits):
        bare = digits.lstrip("0")
        return {code, digits, *(bare.zfill(length) for length in (1, *GTIN_LENGTHS))}
    return {code, code.upper(), code.lower()}


def by_codes(codes: Iterable[str]) -> dict[str, list[Variant]]:
    """Return the variants that have each code as their barcode or SKU, with their products."""
    found: dict[str, list[Variant]] = {}
    for batch in batched(sorted(set(filter(None, codes))), MAX_CODES_A_QUERY):
        forms = {form for code in batch for form in _spellings(code)}
        having = defaultdict(set)
        rows = Variant.objects.filter(Q(sku__in=forms) | Q(barcode__in=forms))
        for variant in rows.select_related("product").defer("product__description"):
            having[variant.sku].add(variant)
            having[variant.barcode].add(variant)
        for code in batch:
            near = having[code] or {v for form in _spellings(code) for v in having[form]}
            found[code] = sorted(near, key=lambda v: (v.product_id, v.position, v.pk))
    return found


def by_code(code: str) -> list[Variant]:
    return by_codes([code]).get(code, [])


def named(lines: Sequence[Mapping[str, Any]]) -> list[Variant]:
    """Return the one variant that each line names by `variant_id`, `sku` or `barcode`."""
    ids = [line["variant_id"] for line in lines if _is_id(line.get("variant_id") or "")]
    by_id = Variant.objects.select_related("product").in_bulk(ids)
    codes = [line.get("barcode") or line.get("sku") or "" for line in lines]
    by_its_code, variants = by_codes(codes), []
    for number, (line, code) in enumerate(zip(lines, codes, strict=True), 1):
        if given := line.get("variant_id"):
            found = [by_id[int(given)]] if _is_id(given) and int(given) in by_id else []
        elif not (given := code):
            raise Refusal("INVALID_INPUT", f"Line {number} needs a SKU, a barcode or a variant.")
        else:
            found = by_its_code[code]
        if not found:
            message = f"Line {number}: the shop has no {given[:60]}."
            raise Refusal("PRODUCT_NOT_FOUND", message, advice="Call find_stock.")
        if len(found) > 1:
            message = f"Line {number}: {len(found)} variants have the code {given[:60]}."
            raise Refusal("VARIANT_REQUIRED", message, advice="Give a variantId from find_stock.")
        variants.append(found[0])
    return variants


def _is_id(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 19


def products(text: str) -> QuerySet[Product]:
    """Return the products that a code or some words find, the newest first.

    Words that no name, brand or SKU holds go to the shop's search, which mends and translates.
    """
    everything = Product.objects.order_by("-pk")
    if not text:
        return everything
    if (coded := by_code(text)) or is_barcode(text):
        return everything.filter(pk__in={variant.product_id for variant in coded})
    for condition in _conditions(text):
        if (found := everything.filter(condition)).exists():
            return found
    guessed = find(Query(text=text), limit=MAX_GUESSED)
    return everything.filter(pk__in=[] if guessed.relaxed else [p.id for p in guessed.pieces])


def _conditions(text: str) -> Iterator[Q]:
    """Yield the ways to read some words, the likeliest first. Only the last reads every SKU."""
    named = search.matching(Product, ["name", "brand__name"], text)
    started = _having(Q(*map(_starts_sku, sorted(_spellings(text))), _connector=Q.OR))
    looks_like_sku = " " not in text and not text.isdigit() and any(map(str.isdigit, text))
    yield from (started, named) if looks_like_sku else (named, started)
    yield Q(
        *(
            search.matching(Product, ["name", "slug"], word) | _having(Q(sku__icontains=word))
            for word in text.split()[: search.MAX_WORDS]
        )
    )


def _starts_sku(text: str) -> Q:
    """SQLite uses the index for a range but not for LIKE, and PostgreSQL the other way round."""
    if connection.vendor == "sqlite":
        return Q(sku__gte=text, sku__lt=text + chr(sys.maxunicode))
    return Q(sku__startswith=text)


def _having(sku: Q) -> Q:
    """Return the condition that a product has such a SKU. Finding those reads only their index."""
    ids = Variant._base_manager.filter(sku).values("pk")
    return Q(pk__in=Variant.objects.filter(pk__in=ids).values("product"))


def with_variants(found: Iterable[int]) -> list[Product]:
    """Return products by id, in that order, with their brands and their variants as of now."""
    ids = list(found)
    held = Variant.objects.filter(product__in=ids)
    edits.fold_early(Variant, list(held.values_list("pk", flat=True)))
    rows = Product.objects.select_related("brand").defer("description")
    by_id = rows.prefetch_related(Prefetch("variants", held)).in_bulk(ids)
    return [by_id[pk] for pk in ids if pk in by_id]
