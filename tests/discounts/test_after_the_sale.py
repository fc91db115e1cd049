"""A limited discount stays with its own pieces, whatever becomes of the order."""

import pytest
from django.utils import timezone

from agentia.operations import queue
from catalog.models import Product, Variant
from orders import export
from orders.documents.wording import sheet_of
from orders.models import Order
from orders.services import exchanges
from tests.discounts.store import ORDER, bag, uses
from tests.law.test_withdrawal import withdraw
from tests.orders.counter import refund, work


@pytest.fixture
def order(store, monkeypatch):
    """An unpaid €500 coat with €50 off by a code, and a €200 cardigan with €60 off by itself."""
    monkeypatch.setattr("orders.documents.pdf.draw", lambda sheet: repr(sheet).encode())
    store.discount(name="Knit week", percent=30, brands=["Bruma"])
    store.discount(name="Free delivery", kind="shipping")
    store.discount(code="TEN", percent=10)
    assert bag("coat", "cardigan").confirm("create_order", **ORDER, couponCode="TEN")["success"]
    return Order.objects.get()


@pytest.mark.parametrize(
    ("withdrawn", "kept", "row", "total"),
    [
        ((0, 1), "TEN", ("Discount, TEN", "−€50.00"), 45000),
        ((1, 0), "Knit week", ("Discount, Knit week", "−€60.00"), 14000),
    ],
)
def test_a_discount_leaves_an_unpaid_order_with_its_pieces(order, withdrawn, kept, row, total):
    withdraw(order, *withdrawn)
    order.refresh_from_db()
    assert order.totals[1:3] == [row, ("Shipping, Free delivery", "Free")]
    assert order.total == total
    assert uses() == {"Knit week": 0, "TEN": 0, "Free delivery": 1, kept: 1}


def test_an_exchange_keeps_it_and_each_piece_is_credited_at_what_it_cost(store, order):
    coat, cardigan = order.lines.all()
    product = Product.objects.get(slug="cardigan")
    large = Variant.objects.create(
        product=product, option1="L", size="L", price=20000, tracked=False
    )
    work(store.owner, order, "mark_paid")
    exchanges.change(cardigan, variant_id=large.pk)
    work(store.owner, order, "ship")
    assert "Refund €140.00" in withdraw(order, 0, 1)
    work(store.owner, order, "settle_withdrawal", row=order.withdrawals.get().pk, restock="on")
    refund(store.owner, order, **{f"line{coat.pk}": 1})
    queue.drain()
    documents = list(order.documents.order_by("pk"))
    assert [(each.total, each.tax) for each in documents] == [
        (59000, 10639),
        (14000, 2525),
        (45000, 8114),
    ]
    assert "Standard shipping was free with Free delivery." in sheet_of(documents[0]).notes


def test_the_order_export_names_automatic_discounts(order):
    headings, *lines = export.rows(Order.objects.all(), timezone.get_current_timezone())
    first, second = (dict(zip(headings, line, strict=True)) for line in lines)
    assert first["Automatic discounts"] == "Knit week; Free delivery"
    assert (first["Discount"], first["Automatic discount amount"]) == (110, 60)
    assert second["Automatic discount amount"] == ""
