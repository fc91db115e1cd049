"""Two people at one order, and a refund beside a checkout."""

import threading
import time

import pytest
from django.db import connection, transaction

from orders.giftcards import ledger
from orders.models import GiftCard
from orders.services import fulfilment, gestures, refunds
from tests.giftcards.maison import balances, holding
from tests.helpers import race
from webmcp.errors import Refusal

pytestmark = pytest.mark.django_db(transaction=True)


def succeeds(action, *arguments):
    def attempt():
        try:
            return bool(action(*arguments))
        except Refusal:
            return False

    return attempt


def test_a_unit_leaves_or_is_refunded_once_and_no_more_goes_back_than_was_paid(bench):
    order = bench.order(bench.blouse, bench.scarf)
    units = {bench.line(order, bench.scarf).pk: 1}
    assert sum(race(*[succeeds(fulfilment.ship, order, units)] * 3)) == 1
    assert sum(race(*[succeeds(gestures.refund, order, 30000)] * 3)) == 1


def wait_until_someone_waits():
    """SQLite has one writer at a time, so there the other waits for the whole transaction."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        for _ in range(2000):
            cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
            if cursor.fetchone():
                return
            time.sleep(0.01)


def test_a_refund_of_cards_bought_and_spent_takes_them_in_a_checkouts_order(bench):
    shopper = holding(bench.maison.issue(200))
    order = bench.order(bench.scarf, bench.maison.card_product(70), shopper=shopper)
    paying, bought = GiftCard.objects.order_by("pk").values_list("pk", flat=True)
    has_the_first = threading.Event()

    def spend_both():
        with transaction.atomic():
            ledger.move({paying: -100}, reason=ledger.Reason.ADJUSTED)
            has_the_first.set()
            wait_until_someone_waits()
            ledger.move({bought: 100}, reason=ledger.Reason.ADJUSTED)

    def refund_all():
        has_the_first.wait(20)
        refunds.whole(order, restock=True)

    race(spend_both, refund_all)
    assert balances() == [19900, 100]
