"""A sum given back, and the refunds that follow it."""

import pytest

from orders.giftcards import ledger
from orders.models import ReturnRequest
from orders.services import refunds as refund_service
from orders.stripe import disputes
from tests.giftcards.maison import balances, holding
from tests.giftcards.test_by_stripe import buy
from tests.invoices.books import exported, numbers
from tests.order_work.bench import refunds
from tests.orders.counter import emails, refund
from tests.tax.house import by_rate, refunded_by_rate


def test_a_gesture_is_shared_by_rate_and_later_refunds_give_back_just_the_rest(bench):
    order = bench.order(bench.blouse, bench.book)
    bench.ship(order)
    assert (
        bench.step(order, "gesture", amount="50,50 €", reason="For the wait") == "Refunded €50.50."
    )
    assert refunded_by_rate(order) == {20: ("37.50", "7.50"), 10: ("5.00", "0.50")}
    assert (
        numbers(order)[1:] == [("CN-0001", 5050)] and "For the wait" in emails(order.email)[-1].body
    )
    refund(bench.owner, order, **{f"line{bench.line(order, bench.book).pk}": 1})
    assert refunded_by_rate(order) == {20: ("37.50", "7.50"), 10: ("50.00", "5.00")}
    assert "At most €417.00" in bench.step(order, "gesture", amount="417.01")
    assert 'value="417.01"' in bench.page(order).text
    refund(bench.owner, order, whole="on")
    assert refunds(order) == [5050, 4950, 41700] and refunded_by_rate(order) == by_rate(order)


def test_a_sum_that_is_no_sum_or_comes_twice_gives_nothing_more(bench):
    order = bench.order(bench.scarf)
    for typed in ("", "0", "-5", "ten", "1.005", "$5", "1e400"):
        assert "Nothing was changed" in bench.step(order, "gesture", amount=typed), typed
    old = bench.revision(order)
    for _ in range(2):
        bench.step(order, "gesture", amount="10", revision=old)
    assert refunds(order) == [1000]
    assert "nothing to refund" in bench.step(
        bench.order(bench.scarf, paid=False), "gesture", amount=1
    )


def test_a_gesture_of_everything_cancels_what_has_not_left(bench):
    order = bench.order(bench.scarf, shopper=holding(bench.maison.issue(200)), paid=False)
    bench.step(order, "gesture", amount="112")
    assert (order.status, balances(), bench.stock(bench.scarf)) == ("CANCELLED", [20000], 5)


def test_a_gesture_leaves_the_cards_that_the_order_bought(bench):
    order = bench.order(bench.scarf, bench.maison.card_product(70))
    assert "At most €112.00" in bench.step(order, "gesture", amount="113")
    bench.step(order, "gesture", amount="112")
    assert (refunds(order), balances()) == ([11200], [7000])


def test_units_that_an_exchange_splits_off_keep_their_share_of_a_gesture(bench):
    order = bench.order(bench.scarf, bench.scarf)
    bench.ship(order)
    bench.step(order, "gesture", amount="150")
    line = order.lines.get().pk
    bench.step(order, "open_return", lineId=line, reason="Fit", quantity=1, exchangeSize="S")
    for step in ("receive", "replace"):
        bench.step(order, step, row=ReturnRequest.objects.get().pk)
    refund(bench.owner, order, **{f"line{line}": 1})
    refund(bench.owner, order, whole="on")
    assert refunds(order) == [15000, 2500, 3700]


@pytest.mark.django_db(transaction=True)
def test_money_that_goes_back_after_store_credit_is_in_the_payments_export(stripe, bench):
    order, payment = buy(bench.maison, stripe, bench.scarf)
    refund(bench.owner, order, whole="on", asCredit="on")

    def second_payouts():
        rows = exported("payments", columns="Type|Total|By gift card or credit|Reference")
        return [row.partition("|")[2] for row in rows if row.startswith("Second payout")]

    for failed in (False, False, True, False):  # the last one is heard late
        refund_service.note_outside(payment, amount=2000, reference="re_1", failed=failed)
    assert second_payouts() == ["0.00|20.00|re_1", "0.00|-20.00|re_1"]

    card = order.card_moves.first().card_id
    ledger.move({card: -10000}, reason=ledger.Reason.ADJUSTED)
    for _ in range(2):
        disputes.follow(payment, {"id": "dp_1", "status": "lost", "amount": 11200})
    assert second_payouts()[2:] == ["-100.00|12.00|dp_1"]
