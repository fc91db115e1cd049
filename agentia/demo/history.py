"""Sample orders and reviews, from which ratings, popularity and seller bands are computed."""

import random
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from django.db.models import F
from django.utils import timezone

from catalog.models import Product, Review, StockMove, Variant
from orders.models import (
    ADDRESS_FIELDS,
    Address,
    Order,
    OrderLine,
    OrderTax,
    Payment,
    Shipment,
    ShipmentLine,
)
from orders.services import shipments
from shop import money

UNITS = {"slow": (0, 2), "steady": (6, 10), "strong": (22, 30)}  # sold in eight weeks
REVIEWS = {"slow": (0, 2), "steady": (1, 4), "strong": (3, 6)}
MEMBERS_ORDERS = 2
TAX_PERCENT = Decimal(8)


def opening_day() -> datetime:
    """Return when the stock came in, which is before the first sample order."""
    return timezone.now() - timedelta(weeks=8)


def add_samples(
    specs: list[dict[str, Any]], variants: list[Variant], pool: list[dict], home: Address
) -> None:
    dice = random.Random(62)
    by_product: dict[Product, list[Variant]] = defaultdict(list)
    for variant in variants:
        by_product[variant.product].append(variant)
    units, reviews = [], []
    for spec, (product, sizes) in zip(specs, by_product.items(), strict=True):
        units += dice.choices(sizes[1:4], k=dice.randint(*UNITS[spec["demand"]]))
        fitting = [review for review in pool if review["category"] == spec["category"]]
        written = dice.sample(fitting, dice.randint(*REVIEWS[spec["demand"]]))
        reviews += [_review(product, review, dice) for review in written]
        Product.objects.filter(pk=product.pk).update(
            review_count=len(written), review_stars=sum(review["rating"] for review in written)
        )
    Review.objects.bulk_create(reviews)
    dice.shuffle(units)
    baskets: list[Counter[Variant]] = []
    while units:
        size = dice.randint(1, 3) if len(baskets) < MEMBERS_ORDERS else dice.randint(3, 7)
        baskets.append(Counter(units[:size]))
        del units[:size]
    _add_orders(baskets, home, dice)


def _review(product: Product, text: dict, dice: random.Random) -> Review:
    return Review(
        product=product,
        is_sample=True,
        signature="Sample review",
        written_at=timezone.now() - timedelta(days=dice.randint(1, 50)),
        **{key: text[key] for key in ("rating", "title", "body")},
    )


def _add_orders(baskets: list[Counter[Variant]], home: Address, dice: random.Random) -> None:
    """Past orders, delivered free. Each unit was received and sold, so today's stock stands."""
    orders, lines = [], []
    for number, basket in enumerate(baskets):
        own = [_line(variant, quantity) for variant, quantity in basket.items()]
        subtotal, tax = sum(line.amount for line in own), sum(line.tax for line in own)
        is_members = number < MEMBERS_ORDERS
        order = Order(
            user=home.user if is_members else None,
            email=home.user.email if is_members else "sample@example.com",
            status=Order.Status.DELIVERED,
            is_sample=True,
            placed_at=timezone.now() - timedelta(days=dice.uniform(6, 20 if is_members else 54)),
            currency="USD",
            subtotal=subtotal,
            tax=tax,
            total=subtotal + tax,
            payment_method="DEMO_CARD",
            address_label=home.label,
            **{name: getattr(home, name) for name in ADDRESS_FIELDS},
        )
        order.shipped_at = order.placed_at + timedelta(days=1)
        order.delivered_at = order.placed_at + timedelta(days=4)
        for line in own:
            line.order = order
        orders.append(order)
        lines += own
    Order.objects.bulk_create(orders)
    OrderLine.objects.bulk_create(lines)
    _add_parcels(orders, lines)
    OrderTax.objects.bulk_create(
        OrderTax(order=order, percent=TAX_PERCENT, base=order.subtotal, tax=order.tax)
        for order in orders
    )
    Payment.objects.bulk_create(
        Payment(
            order=order,
            method=order.payment_method,
            amount=order.total,
            reference=f"sample-{order.number}",
            received_at=order.placed_at,
        )
        for order in orders
    )
    sold = sum(baskets, Counter())
    moves: list[tuple[Any, int, str, datetime]]
    moves = [(v, units, StockMove.Reason.RECEIVED, opening_day()) for v, units in sold.items()]
    moves += [(s.variant, -s.quantity, StockMove.Reason.SOLD, s.order.placed_at) for s in lines]
    StockMove.objects.bulk_create(
        StockMove(variant=variant, change=change, reason=reason, note="Sample orders", at=at)
        for variant, change, reason, at in moves
    )
    for units in set(sold.values()):
        ids = [variant.pk for variant in sold if sold[variant] == units]
        Variant.objects.filter(pk__in=ids).update(sold=F("sold") + units)


def _add_parcels(orders: list[Order], lines: list[OrderLine]) -> None:
    parcels = Shipment.objects.bulk_create(
        Shipment(
            order=order,
            shipped_at=order.shipped_at or order.placed_at,
            delivered_at=order.delivered_at,
        )
        for order in orders
    )
    by_order = {parcel.order_id: parcel for parcel in parcels}
    parts = shipments.lines_for((line, line.quantity) for line in lines)
    for part in parts:
        part.shipment = by_order[part.line.order_id]
    ShipmentLine.objects.bulk_create(parts)


def _line(variant: Variant, quantity: int) -> OrderLine:
    return OrderLine(
        product=variant.product,
        variant=variant,
        slug=variant.product.slug,
        name=variant.product.name,
        label=f"{variant.color} / {variant.size}",
        size=variant.size,
        color=variant.color,
        sku=variant.sku,
        quantity=quantity,
        shipped=quantity,
        unit_price=variant.price,
        unit_cost=variant.cost,
        tax=money.percent_of(variant.price * quantity, TAX_PERCENT),
        tax_percent=TAX_PERCENT,
    )
