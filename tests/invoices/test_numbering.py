"""Numbers have no gaps and no repeats, whatever races or dies."""

import time
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from agentia.operations import queue, scheduler
from orders.documents import issuing
from orders.models import Document, DocumentSeries
from tests.helpers import race
from tests.invoices.books import numbers
from tests.orders.counter import emails

SERIES = "/admin/orders/documentseries/"


def test_workers_that_race_give_each_order_one_number_and_one_mail(
    transactional_db, paris, monkeypatch
):
    piece = paris.piece(100)
    orders = [paris.order(piece, issued=False) for _ in range(3)]
    read = DocumentSeries.next_sequence.fget

    def slowly(series):
        time.sleep(0.03)  # without the locks, every worker now reads the same count
        return read(series)

    monkeypatch.setattr(DocumentSeries, "next_sequence", property(slowly))
    race(*(partial(issuing.send_all.call, order.pk) for order in orders * 2))
    queue.drain()
    issued = Document.objects.order_by("issued_at").values_list("number", flat=True)
    assert list(issued) == ["INV-0001", "INV-0002", "INV-0003"]
    assert [len(emails(order.email, documents=True)) for order in orders] == [1, 1, 1]


@pytest.mark.parametrize(
    "step", ["orders.models.DocumentSeries.number", "orders.documents.pdf.draw"]
)
def test_a_crash_leaves_no_gap_and_the_upkeep_finishes_the_work(paris, monkeypatch, step):
    piece = paris.piece(100)
    with monkeypatch.context() as patch:
        patch.setattr(step, lambda *args: 1 / 0)
        paris.order(piece)
    paris.order(piece)
    Document.objects.update(recorded_at=timezone.now() - timedelta(minutes=3))
    scheduler.run()
    assert sorted(Document.objects.values_list("sequence", "sent")) == [(1, True), (2, True)]


def test_a_series_continues_another_systems_and_is_fixed_once_used(paris):
    post, piece = paris.owner.client.post, paris.piece(100)
    series = {"kind": "invoice", "prefix": "#", "first_number": 1043}
    for wrong in ("A1", "CN-"):
        assert post(f"{SERIES}add/", series | {"prefix": wrong}).status_code == 200
    post(f"{SERIES}add/", series)
    assert numbers(paris.order(piece)) == [("#1043", 11200)]
    used = f"{SERIES}{DocumentSeries.objects.get().pk}"
    assert post(f"{used}/change/", series | {"first_number": 5}).status_code == 403
    assert post(f"{used}/delete/", {"post": "yes"}).status_code == 403
    post(f"{SERIES}add/", series | {"prefix": "2028/", "first_number": 1})
    assert numbers(paris.order(piece)) == [("2028/0001", 11200)]
