"""A shop from before tax was kept by rate opens whole."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from cart.models import ShippingRate
from catalog import changes
from catalog.models import TaxClass
from orders.models import Order
from shop.models import Shop
from tests.orders.counter import refund
from tests.tax.house import NEW_YORK, PARIS, House, by_rate, refunded_by_rate

RELEASED = [
    ("orders", "0002_sales_of_a_product"),
    ("cart", "0001_initial"),
    ("catalog", "0002_scarcest_first"),
]


@pytest.fixture
def released(transactional_db):
    """The models as they were released. The test migrates forward again, and so does its end."""
    TaxClass.objects.all().delete()
    MigrationExecutor(connection).migrate(RELEASED)
    loader = MigrationExecutor(connection).loader
    yield loader.project_state(list(loader.applied_migrations)).apps.get_model
    call_command("migrate", verbosity=0)


def past_order(model, number, tax):
    """Two coats at €120 with €12 of untaxed shipping, of which one coat has been refunded."""
    amounts = {"subtotal": 24000, "shipping": 1200, "tax": tax, "total": 25200}
    parcel = {
        "carrier": "DHL",
        "tracking_number": "A1",
        "shipped_at": timezone.now() - timedelta(days=1),
    }
    order = model("orders.Order").objects.create(
        number=number,
        country="FR",
        currency="EUR",
        status="SHIPPED",
        tax_included=True,
        **amounts,
        **parcel,
    )
    line = order.lines.create(
        name="Coat", quantity=2, unit_price=12000, tax=tax, refunded=1, refunded_amount=12000
    )
    payment = order.payments.create(method="BANK_TRANSFER", amount=25200, reference=number)
    made = order.refunds.create(payment=payment, amount=12000, status="SENT")
    made.lines.create(line=line, quantity=1, amount=12000)


def test_an_existing_shop_taxes_shipping_and_keeps_its_orders_and_export_prices(released, settings):
    settings.DEMO = False
    released("catalog.Shop").objects.update(kind="real", country="FR", prices_include_tax=True)
    released("cart.TaxRate").objects.create(country="FR", percent=20)
    zone = released("cart.ShippingZone").objects.create(name="Italy", countries=["IT"])
    zone.rates.create(price=900, min_days=9, max_days=2)
    past_order(released, "PRESENT-RATE", 4000)
    past_order(released, "FORMER-RATE", 3933)
    manager = Group.objects.get(name="Manager")
    manager.permissions.remove(*manager.permissions.filter(codename__regex="taxclass|add_coupon$"))

    call_command("migrate", verbosity=0)

    changes.touch(settings=True)
    call_command("reconcile")
    granted = set(manager.permissions.values_list("codename", flat=True))
    assert ("add_taxclass" in granted, "add_coupon" in granted) == (True, False)
    assert (Shop.objects.get().export_prices, TaxClass.objects.count()) == ("unconfirmed", 2)
    assert ShippingRate.objects.values_list("min_days", "max_days").get() == (2, 9)
    shop = House("FR", "EUR", included=True, shipping=12)
    coat = shop.piece(120)
    assert shop.estimate(PARIS, coat) == ("22.00", "132.00")
    assert shop.estimate(NEW_YORK, coat) == ("0.00", "132.00")
    former, present = Order.objects.order_by("number")
    parcel = present.shipments.get()
    assert (parcel.tracking, str(parcel.lines.get())) == ("DHL A1", "2 × Coat")
    assert (present.tax, present.total) == (4000, 25200)
    assert by_rate(present) == {20: ("200.00", "40.00"), 0: ("12.00", "0.00")}
    assert refunded_by_rate(present) == {20: ("100.00", "20.00")}
    assert by_rate(former) == {None: ("200.67", "39.33"), 0: ("12.00", "0.00")}
    for order in (former, present):
        assert (
            refund(shop.owner, order, **{f"line{order.lines.get().pk}": 1}) == "Refunded €132.00."
        )
        assert refunded_by_rate(order) == by_rate(order)
    call_command("reconcile")
