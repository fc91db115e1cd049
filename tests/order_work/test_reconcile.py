import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from django.db.models import F

from orders.models import Order, OrderLine, Refund, RefundLine, SecondPayout, ShipmentLine


def test_reconcile_notices_damage_to_parcels_additions_gestures_and_payouts(bench, capsys):
    order = bench.order(bench.scarf, bench.scarf)
    bench.ship(order, scarf=1)
    bench.step(order, "add_line", productId=bench.book, size="M")
    bench.step(order, "gesture", amount=10)
    own, payment = Order.objects.filter(pk=order.pk), order.payments.get()
    for found, damage in (
        ("parcels of", lambda: ShipmentLine.objects.update(quantity=2)),
        ("parcels of", lambda: OrderLine.objects.update(shipped=0)),
        ("is empty", lambda: ShipmentLine.objects.all().delete()),
        ("follow from its parcels", lambda: own.update(status="SHIPPED")),
        ("miscounted", lambda: own.update(additions_made=2)),
        ("that it adds to", lambda: order.additions.update(country="DE")),
        ("a gesture does not", lambda: Refund.objects.update(shipping=1)),
        ("a gesture does not", lambda: RefundLine.objects.update(quantity=1)),
        ("than was paid", lambda: order.lines.update(refunded_amount=F("unit_price") * 3)),
        (
            "taken back",
            lambda: SecondPayout.objects.create(
                order=order, payment=payment, amount=1, recovered=1
            ),
        ),
    ):
        with transaction.atomic():
            damage()
            with pytest.raises(CommandError):
                call_command("reconcile")
            assert found in capsys.readouterr().err
            transaction.set_rollback(True)
