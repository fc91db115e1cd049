"""The catalogue as a Shopify product CSV with the older headers.

Rows are read as plain values, since making a model of each takes longer than all the rest.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import lru_cache, partial
from itertools import islice, zip_longest
from operator import itemgetter
from typing import Any

from django.conf import settings
from django.db.models import F, QuerySet

from catalog.models import Photo, Product, Variant
from catalog.services.spelling import OPTION_NAMES, OPTIONS
from catalog.shelf.pieces import DETAILS, picture_url
from catalog.transfer import market_columns
from catalog.transfer.shopify import COLUMNS, NO_OPTION
from shop import mail, markets, money
from shop.current import get_shop
from shop.models import Market
from webmcp.spreadsheets import Code

ONLY_READ = {*("barcodes", "target_gender", "taxonomy", "google_category")}
FIELDS = [field for field in COLUMNS if field not in ONLY_READ]
GENDERS = {"Women": "female", "Men": "male", "": "unisex"}
CODES, PRICES = ("sku", "barcode"), ("price", "compare_at", "cost")
BATCH = 500
Row = dict[str, Any]


def product_rows(products: QuerySet[Product]) -> Iterator[tuple[Any, ...]]:
    major = lru_cache(4096)(partial(money.to_major, currency=get_shop().currency))
    columns = {field: COLUMNS[field] for field in FIELDS} | market_columns.columns()
    blank, cells, defined = dict.fromkeys(columns, ""), itemgetter(*columns), markets.defined()
    yield tuple(headings[0] for headings in columns.values())
    found = products.order_by("pk").values(
        *(
            "pk",
            "slug",
            "description",
            "tags",
            "gender",
            "published",
            "featured",
            "gift_card",
            "hs_code",
            "made_in",
        ),
        *(*OPTION_NAMES, *DETAILS),
        title=F("name"),
        vendor=F("brand__name"),
        type=F("category__name"),
        tax_class_name=F("tax_class__name"),
    )
    remaining = found.iterator(BATCH)
    while batch := {product["pk"]: product for product in islice(remaining, BATCH)}:
        variants = _by_product(
            Variant.objects.filter(product__in=batch),
            *(*OPTIONS, *CODES, *PRICES, "grams", "stock", "tracked", "backorder", "taxable"),
            "market_prices",
        )
        photos = _by_product(
            Photo.objects.filter(product__in=batch), "file", "source_url", "alt", "color"
        )
        for pk, product in batch.items():
            empty = blank | {"handle": product["slug"]}
            pictures = [_photo(photo, n) for n, photo in enumerate(photos[pk], 1)]
            _add_variant_images(variants[pk], pictures)
            for own, variant, photo in zip_longest(
                [_product(product)],
                [_variant(variant, major, defined) for variant in variants[pk]],
                pictures,
                fillvalue=Row(),
            ):
                yield cells({**empty, **own, **variant, **photo})


def _by_product(rows: QuerySet[Any], *fields: str) -> dict[int, list[Row]]:
    grouped = defaultdict(list)
    for row in rows.values("product_id", *fields):
        grouped[row["product_id"]].append(row)
    return grouped


def _product(row: Row) -> Row:
    return row | {
        "hs_code": Code(row["hs_code"]),
        "vendor": row["vendor"] or "",
        "type": row["type"] or "",
        "tax_class": row["tax_class_name"] or "",
        "option1_name": row["option1_name"] or NO_OPTION[0],
        "gender": GENDERS[row["gender"]],
        "published": str(row["published"]).lower(),
        "status": "active" if row["published"] else "draft",
        "gift_card": str(row["gift_card"]).lower(),
        "featured": str(row["featured"]).lower(),
    }


def _variant(row: Row, major: Callable[[int], Decimal], defined: list[Market]) -> Row:
    for name in CODES:
        row[name] = Code(row[name])
    for name in PRICES:
        row[name] = "" if row[name] is None else major(row[name])
    row["option1"] = row["option1"] or NO_OPTION[1]
    row["tracker"] = "shopify" if row["tracked"] else ""
    row["taxable"] = str(row["taxable"]).lower()
    row["policy"] = "continue" if row["backorder"] else "deny"
    row.update(market_columns.cells_of(row["market_prices"], defined))
    return row


def _photo(row: Row, position: int) -> Row:
    """Return a photo's cells, with the shop's own copy if public, as the old shop may close."""
    own = row["file"] and (settings.SITE_URL or not row["source_url"])
    url = mail.absolute(picture_url(row["file"])) if own else row["source_url"]
    return {
        "image": url,
        "image_position": position,
        "alt": row["alt"],
        "image_color": row["color"],
    }


def _add_variant_images(variants: list[Row], pictures: list[Row]) -> None:
    """Give each variant the first picture of its colour."""
    first = {p["image_color"].casefold(): p["image"] for p in pictures[::-1] if p["image_color"]}
    for variant in variants if first else ():
        urls = (first.get(variant[option].casefold()) for option in OPTIONS)
        variant["variant_image"] = next(filter(None, urls), "")
