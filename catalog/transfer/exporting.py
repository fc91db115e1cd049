"""The catalogue as a Shopify product CSV with the older headers."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from django.conf import settings
from django.db.models import QuerySet

from catalog import mail, money, shelf
from catalog.models import Photo, Product, Variant
from catalog.services.spelling import OPTION_NAMES, OPTIONS
from catalog.shelf.pieces import DETAILS
from catalog.transfer.shopify import COLUMNS, NO_OPTION

ONLY_READ = {"target_gender", "taxonomy", "google_category", "variant_image", "gift_card"}
FIELDS = [field for field in COLUMNS if field not in ONLY_READ]
GENDERS = {"Women": "female", "Men": "male", "": "unisex"}
SPOILT_AS_A_NUMBER = re.compile(r"0\d+|\d{12,}")


def product_rows(products: QuerySet[Product]) -> Iterator[list[Any]]:
    currency = shelf.shop().currency
    yield [COLUMNS[field][0] for field in FIELDS]
    products = products.select_related("brand", "category").prefetch_related("variants", "photos")
    for product in products.order_by("pk").iterator(500):
        variants = [_variant(variant, currency) for variant in product.variants.all()]
        photos = [_photo(photo, n) for n, photo in enumerate(product.photos.all(), 1)]
        for own, variant, photo in zip_longest([_product(product)], variants, photos):
            row = {"handle": product.slug, **(own or {}), **(variant or {}), **(photo or {})}
            yield [row.get(field, "") for field in FIELDS]


def _product(product: Product) -> dict[str, Any]:
    names = ("description", "tags", *OPTION_NAMES, *DETAILS)
    row = {name: getattr(product, name) for name in names}
    return row | {
        "title": product.name,
        "vendor": str(product.brand or ""),
        "type": str(product.category or ""),
        "option1_name": product.option1_name or NO_OPTION[0],
        "gender": GENDERS[product.gender],
        "published": str(product.published).lower(),
        "status": "active" if product.published else "draft",
        "featured": str(product.featured).lower(),
    }


def _variant(variant: Variant, currency: str) -> dict[str, Any]:
    row = {name: getattr(variant, name) for name in (*OPTIONS, "grams", "stock")}
    for name in ("sku", "barcode"):
        code = getattr(variant, name)
        row[name] = f"'{code}" if SPOILT_AS_A_NUMBER.fullmatch(code) else code
    for name in ("price", "compare_at", "cost"):
        if (minor := getattr(variant, name)) is not None:
            row[name] = money.plain(minor, currency)
    return row | {
        "option1": variant.option1 or NO_OPTION[1],
        "tracker": "shopify" if variant.tracked else "",
        "policy": "continue" if variant.backorder else "deny",
    }


def _photo(photo: Photo, position: int) -> dict[str, Any]:
    """The shop's own copy where it has a public address, since the old shop's may close."""
    own = photo.file and (settings.SITE_URL or not photo.source_url)
    url = mail.absolute(photo.file.url) if own else photo.source_url
    return {"image": url, "image_position": position, "alt": photo.alt}
