"""Fills an empty database with the demo shop. Everything in it is sample data."""

import hashlib
from functools import cache
from typing import Any

from django.contrib.auth import get_user_model
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from agentia.demo import history, pages
from agentia.demo.flats import VIEWS, draw
from agentia.demo.sources import data
from agentia.fittings import sample as fittings
from cart.models import Coupon, Pickup, ShippingRate, ShippingZone, TaxRate
from catalog import changes
from catalog.handles import slugify
from catalog.models import (
    Brand,
    Campaign,
    Category,
    Collection,
    CollectionPick,
    CollectionRule,
    Photo,
    Policy,
    Product,
    SizeChart,
    SizeRow,
    StockMove,
    Variant,
)
from catalog.services import price_history
from catalog.shelf.pieces import DETAILS
from orders.models import Address
from shop.models import Market, Shop

PASSWORD = "password123"
VIEW_NAMES = {"front": "from the front", "back": "from the back", "detail": "in detail"}

Spec = dict[str, Any]


def load() -> None:
    with changes.changing():
        house, specs = data("house"), data("pieces")["piece"]
        Shop.objects.update(kind=Shop.Kind.DEMO, **house["shop"])
        Policy.objects.bulk_create(Policy(position=n, **p) for n, p in enumerate(house["policy"]))
        Coupon.objects.bulk_create(Coupon(public=True, **coupon) for coupon in house["coupon"])
        for market in house["market"]:
            Market.objects.create(**market)
        zone = ShippingZone.objects.create(name="Everywhere")
        ShippingRate.objects.create(zone=zone, price=1500, free_above=15000)
        ShippingRate.objects.create(zone=zone, name="Express", price=3000, min_days=1, max_days=2)
        Pickup.objects.create(instructions="Ask for your order at the counter, by its number.")
        TaxRate.objects.create(percent=history.TAX_PERCENT, shipping=TaxRate.Shipping.UNTAXED)
        Brand.objects.bulk_create(
            Brand(
                name=name, slug=slugify(name), description=house["designers"][name], **_maker(name)
            )
            for name in _distinct(specs, "label")
        )
        Category.objects.bulk_create(Category(name=name) for name in _distinct(specs, "category"))
        _add_charts(house["chart"])
        variants = add_pieces(specs)
        _add_collections(house["collection"])
        history.add_samples(specs, variants, data("reviews")["review"], _add_accounts())
        fittings.load()
        pages.load()
        changes.touch(settings=True)
    price_history.declare(Product.objects.all())


def _maker(label: str) -> dict[str, str]:
    return {"maker_name": f"{label} (sample)", **data("house")["maker"]}


def _distinct(specs: list[Spec], key: str) -> list[str]:
    return list(dict.fromkeys(spec[key] for spec in specs))


def _add_charts(charts: list[Spec]) -> None:
    categories = {category.name: category for category in Category.objects.all()}
    rows = []
    for spec in charts:
        about = {key: spec[key] for key in ("code", "name", "gender", "note")}
        chart = SizeChart.objects.create(category=categories[spec["category"]], **about)
        for position, values in enumerate(spec["rows"]):
            cells = dict(zip(spec["columns"], values, strict=True))
            rows.append(SizeRow(chart=chart, position=position, **cells))
    SizeRow.objects.bulk_create(rows)


def _add_collections(specs: list[Spec]) -> None:
    products = dict(Product.objects.values_list("slug", "pk"))
    rows = Collection.objects.bulk_create(
        Collection(**{key: spec[key] for key in ("slug", "name", "description")}) for spec in specs
    )
    pairs = list(zip(rows, specs, strict=True))
    CollectionPick.objects.bulk_create(
        CollectionPick(collection=row, product_id=products[slug], position=position)
        for row, spec in pairs
        for position, slug in enumerate(spec.get("picks", ()), 1)
    )
    CollectionRule.objects.bulk_create(
        CollectionRule(collection=row, subject=subject, value=value)
        for row, spec in pairs
        for subject, value in spec.get("rules", {}).items()
    )


def _add_accounts() -> Address:
    users = get_user_model().objects
    users.create_superuser("staff@example.com", PASSWORD, name="Sample Staff")
    shopper = users.create_user("demo@example.com", PASSWORD, name="Sample Shopper")
    return Address.objects.create(user=shopper, is_default=True, **data("house")["address"])


@cache
def _drawing(root: str, cut: str, color: str, view: str) -> str:
    svg = draw(cut, color, view).encode()
    name = f"flats/{cut}-{view}-{hashlib.sha256(svg).hexdigest()[:8]}.svg"
    if not default_storage.exists(name):
        default_storage.save(name, ContentFile(svg))
    return name


def _prices(spec: Spec) -> dict[str, int | None]:
    return {
        key: spec[key] * 100 if key in spec else None for key in ("price", "compare_at", "cost")
    }


def add_pieces(specs: list[Spec]) -> list[Variant]:
    brands = dict(Brand.objects.values_list("name", "pk"))
    categories = dict(Category.objects.values_list("name", "pk"))
    root = str(getattr(default_storage, "location", ""))
    products = Product.objects.bulk_create(
        Product(
            brand_id=brands[spec["label"]],
            category_id=categories[spec["category"]],
            featured=spec.get("featured", False),
            tags=", ".join(spec["tags"]),
            option2_name="Color",
            **{key: spec[key] for key in ("slug", "name", "gender", "description")},
            **{key: spec[key] for key in DETAILS if spec[key] != "None"},
        )
        for spec in specs
    )
    pairs = list(zip(products, specs, strict=True))
    Photo.objects.bulk_create(
        Photo(
            product=product,
            position=position,
            file=_drawing(root, spec["cut"], spec["hex"], view),
            alt=f"{product.name}, drawn {VIEW_NAMES[view]}",
        )
        for product, spec in pairs
        for position, view in enumerate(VIEWS)
    )
    variants = Variant.objects.bulk_create(
        Variant(
            product=product,
            position=position,
            sku=f"AG-{product.pk:04}-{size}",
            option1=size,
            size=size,
            **dict.fromkeys(("option2", "color", "color_family"), spec["color"]),
            grams=spec["grams"],
            stock=stock,
            **_prices(spec),
        )
        for product, spec in pairs
        for position, (size, stock) in enumerate(spec["stock"].items())
    )
    received = {"reason": StockMove.Reason.RECEIVED, "at": history.opening_day()}
    StockMove.objects.bulk_create(
        StockMove(variant=variant, change=variant.stock, **received)
        for variant in variants
        if variant.stock
    )
    changes.touch(product.pk for product in products)
    return variants


def restore_catalogue() -> None:
    """Put the demo's prices and placements back, and drop its campaigns."""
    with changes.changing():
        Campaign.objects.all().delete()
        specs = {spec["slug"]: spec for spec in data("pieces")["piece"]}
        for slug, pk in Product.objects.filter(slug__in=specs).values_list("slug", "pk"):
            Variant.objects.filter(product=pk).update(**_prices(specs[slug]))
            changes.touch([pk])
        changes.touch(Product.objects.filter(featured=True).values_list("pk", flat=True))
        Product.objects.filter(featured=True).update(featured=False)
        featured = [slug for slug, spec in specs.items() if spec.get("featured")]
        Product.objects.filter(slug__in=featured).update(featured=True)
