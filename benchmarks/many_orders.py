"""Copies the demo's sample orders up to a number: `python -m benchmarks.many_orders N`."""

import os
import sys
from copy import copy
from datetime import timedelta

import django

BATCH = 5_000


def main(count: int) -> None:
    from django.db import transaction

    from orders.models import Order, OrderLine, Payment, new_number

    models = [(order, list(order.lines.all())) for order in Order.objects.order_by("pk")[:2]]
    payments = {order.pk: order.payments.first() for order, _ in models}
    with transaction.atomic():
        for start in range(Order.objects.count(), count, BATCH):
            orders, lines, paid = [], [], []
            for n in range(start, min(start + BATCH, count)):
                model, own = models[n % len(models)]
                order, payment = copy(model), copy(payments[model.pk])
                order.pk, order.number = None, new_number()
                order.placed_at -= timedelta(minutes=5 * n)
                order.user_id = model.user_id if n % 200 == 0 else None
                for row in (payment, *(copies := list(map(copy, own)))):
                    row.pk, row.order = None, order
                payment.reference, payment.received_at = order.number, order.placed_at
                orders.append(order)
                paid.append(payment)
                lines += copies
            for kind, rows in ((Order, orders), (OrderLine, lines), (Payment, paid)):
                kind.objects.bulk_create(rows)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "agentia.settings")
    django.setup()
    main(int(sys.argv[1]))
