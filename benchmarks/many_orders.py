"""Adds past orders to the demo, up to a number: `python -m benchmarks.many_orders N`.

One is placed every five minutes, for one to three variants from the whole catalogue. A few pieces
sell often and most sell seldom. They go to ten countries by five ways in, a third pay for delivery,
and one in eight has a piece refunded. Stock stays as it is.
"""

import os
import random
import sys
from datetime import datetime, timedelta
from itertools import count
from typing import Any
from uuid import uuid4

import django

BATCH = 5_000
COUNTRIES = "US US US CA GB FR DE IT ES JP AU NL".split()
WAYS = [("page", "")] * 6 + [("browser", ""), ("stylist", "")]
WAYS += [("mcp", "Sample assistant"), ("mcp", "Other assistant"), ("ucp", "Sample platform")]
PERCENT, SHIPPING = 8, 15_00


class Table:
    """Rows that differ from one model instance in a few columns. The ORM would take minutes."""

    def __init__(self, template: Any) -> None:
        from django.db import connection

        self.model, self.rows = type(template), []
        self.columns = {
            field.column: field.get_db_prep_save(getattr(template, field.attname), connection)
            for field in self.model._meta.concrete_fields
        }
        last = self.model.objects.order_by("-pk").values_list("pk", flat=True).first()
        self.ids = count((last or 0) + 1)

    def add(self, **columns: Any) -> int:
        pk = next(self.ids)
        self.rows.append(tuple((self.columns | columns | {"id": pk}).values()))
        return pk

    def write(self) -> None:
        from django.core.management.color import no_style
        from django.db import connection

        names = ", ".join(map(connection.ops.quote_name, self.columns))
        gaps = ", ".join(["%s"] * len(self.columns))
        with connection.cursor() as cursor:
            table = self.model._meta.db_table
            cursor.executemany(f"INSERT INTO {table} ({names}) VALUES ({gaps})", self.rows)
            for statement in connection.ops.sequence_reset_sql(no_style(), [self.model]):
                cursor.execute(statement)
        self.rows = []


class Books:
    def __init__(self, seed: int) -> None:
        from orders import models

        self.dice, self.sample = random.Random(seed), models.Order.objects.earliest("pk")
        self.tables = [
            Table(template)
            for template in (
                self.sample,
                models.OrderLine(tax_percent=PERCENT),
                models.OrderTax(percent=PERCENT),
                self.sample.payments.get(),
                models.Refund(status="SENT"),
                models.RefundLine(quantity=1, shipped=True),
                models.RefundTax(),
            )
        ]

    def add(self, number: int, placed_at: datetime, variants: list[Any]) -> None:
        from django.db import connection

        from orders.models import new_number

        orders, lines, taxes, payments, refunds, parts, refunded_taxes = self.tables
        dice, stored = self.dice, connection.ops.adapt_datetimefield_value
        units = [dice.choice((1, 1, 1, 2)) for _ in variants]
        dues = [variant.price * PERCENT // 100 for variant in variants]
        goods = sum(n * variant.price for n, variant in zip(units, variants, strict=True))
        tax = sum(n * due for n, due in zip(units, dues, strict=True))
        shipping, code, at = SHIPPING * (number % 3 == 0), new_number(), stored(placed_at)
        channel, agent = dice.choice(WAYS)
        client = dice.randrange(1 + number // 2)
        buyer = {"user_id": None, "email": f"sample{client}@example.com"} if number % 200 else {}
        order = orders.add(
            **{"number": code, "placed_at": at, "shipped_at": at, "delivered_at": at, **buyer},
            country=dice.choice(COUNTRIES),
            channel=channel,
            agent=agent,
            subtotal=goods,
            shipping=shipping,
            tax=tax,
            total=goods + shipping + tax,
        )
        rate = taxes.add(order_id=order, base=goods, tax=tax)
        if shipping:
            taxes.add(order_id=order, percent=0, on_shipping=True, base=shipping, tax=0)
        paid = {"amount": goods + shipping + tax, "reference": code, "received_at": at}
        payment = payments.add(order_id=order, **paid)
        returns = sum(units) > 1 and dice.random() < 1 / 6
        for variant, quantity, due in zip(variants, units, dues, strict=True):
            piece, worth = variant.product, variant.price + due
            back = {"refunded": 1, "refunded_amount": worth} if returns else {}
            line = lines.add(
                order_id=order,
                product_id=piece.pk,
                variant_id=variant.pk,
                slug=piece.slug,
                name=piece.name,
                label=str(variant),
                size=variant.size,
                sku=variant.sku,
                quantity=quantity,
                unit_price=variant.price,
                unit_cost=variant.cost,
                tax=quantity * due,
                **back,
            )
            if returns:
                made = {"made_at": stored(placed_at + timedelta(minutes=4)), "key": uuid4().hex}
                refund = refunds.add(order_id=order, payment_id=payment, amount=worth, **made)
                parts.add(refund_id=refund, line_id=line, amount=worth)
                refunded_taxes.add(refund_id=refund, order_tax_id=rate, base=variant.price, tax=due)
                returns = False


def main(total: int) -> None:
    from django.utils import timezone

    from catalog import changes
    from catalog.models import Variant
    from orders.models import Order

    books, now = Books(total), timezone.now()
    dice, ids = books.dice, list(Variant.objects.order_by("pk").values_list("pk", flat=True))
    fields = ("price", "cost", "size", "sku", "option1", "option2", "option3")
    on_sale = Variant.objects.select_related("product")
    on_sale = on_sale.only(*fields, "product__slug", "product__name")
    with changes.changing():
        for start in range(Order.objects.count(), total, BATCH):
            baskets = {
                n: {ids[int(len(ids) * dice.random() ** 3)] for _ in range(dice.randint(1, 3))}
                for n in range(start, min(start + BATCH, total))
            }
            variants = on_sale.in_bulk(set().union(*baskets.values()))
            for n, basket in baskets.items():
                placed_at = now - timedelta(minutes=5 * (total - n))
                books.add(n, placed_at, [variants[pk] for pk in sorted(basket)])
            for table in books.tables:
                table.write()
            changes.touch((variant.product_id for variant in variants.values()), prices=False)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "agentia.settings")
    django.setup()
    main(int(sys.argv[1]))
