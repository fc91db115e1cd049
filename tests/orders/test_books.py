"""Whatever shoppers and staff do, in whatever order, the books balance."""

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from django.db.models import F, Sum
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from orders.models import Order, OrderLine, Payment, Refund, RefundLine, ReturnRequest
from orders.services import cancelling
from tests.helpers import BLOUSE, Agent
from tests.orders.counter import blouse, buy, details, left, refund, set_stock, state, work

SIZES, UNITS, PICK = st.sampled_from("SML"), st.integers(1, 3), st.integers(0, 5)
METHODS = st.sampled_from(["DEMO_CARD", "BANK_TRANSFER"])
STOCK = 8
LINES = OrderLine.objects.filter(order__is_sample=False)
RETURNS = ReturnRequest.objects.all()


def pick(rows, number):
    rows = list(rows.all())
    return rows[number % len(rows)]


def total(rows, field):
    return rows.aggregate(sum=Sum(field, default=0))["sum"]


class Boutique(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.shopper, self.staff = Agent(), Agent().sign_in("staff@example.com")

    def agree(self, tool, **arguments):
        reply = self.shopper.reply(tool, **arguments)
        result = (
            self.shopper.click(reply["confirm"]["url"]) if "confirm" in reply else reply["result"]
        )
        assert result.get("error") != "EXECUTION_ERROR"

    @initialize(method=METHODS, coupon=st.sampled_from(["WELCOME10", "FREESHIP"]))
    def first_order(self, method, coupon):
        buy(self.shopper, "MMMS", paymentMethod=method, couponCode=coupon)

    @rule(size=SIZES, units=UNITS, coupon=st.sampled_from(["WELCOME10", "SAVE20", "FREESHIP"]))
    def fill_bag(self, size, units, coupon):
        self.agree("add_to_cart", productId=BLOUSE, size=size, quantity=units)
        self.agree("apply_coupon", code=coupon)

    @rule(method=METHODS)
    def order(self, method):
        self.agree("create_order", **details(paymentMethod=method))

    @rule(n=PICK, step=st.sampled_from(["mark_paid", "ship", "deliver"]))
    def fulfil(self, n, step):
        work(self.staff, pick(LINES, n).order, step)

    @rule(n=PICK, by_shopper=st.booleans())
    def cancel(self, n, by_shopper):
        order = pick(LINES, n).order
        if by_shopper:
            self.agree("cancel_order", orderId=order.number)
        else:
            cancelling.expire(order)

    @rule(n=PICK, size=SIZES)
    def change(self, n, size):
        self.agree("change_order_item", lineId=str(pick(LINES, n).pk), size=size)

    @rule(n=PICK, units=UNITS, shipping=st.booleans())
    def refund_line(self, n, units, shipping):
        line = pick(LINES, n)
        refund(self.staff, line.order, restock="on", shipping=shipping, **{f"line{line.pk}": units})

    @rule(n=PICK, units=UNITS, size=SIZES)
    def send_back(self, n, units, size):
        line = pick(LINES, n)
        work(self.staff, line.order, "ship")
        self.agree(
            "request_return", lineId=str(line.pk), reason="Fit", quantity=units, exchangeSize=size
        )

    @precondition(lambda self: RETURNS.exists())
    @rule(n=PICK, step=st.sampled_from(["replace", "refund_return", "decline"]))
    def settle(self, n, step):
        asked = pick(RETURNS, n)
        work(self.staff, asked.line.order, "receive", row=asked.pk, restock="on")
        work(self.staff, asked.line.order, step, row=asked.pk)

    @invariant()
    def every_unit_is_on_the_shelf_or_in_an_order(self):
        for size in "SML":
            held = LINES.filter(size=size).exclude(order__status="CANCELLED")
            assert left(size) + total(held, F("quantity") - F("refunded")) == STOCK

    def teardown(self):
        try:
            call_command("reconcile")
            for asked in RETURNS.filter(status="REQUESTED"):
                work(self.staff, asked.line.order, "decline", row=asked.pk)
            for order in Order.objects.filter(is_sample=False):
                refund(self.staff, order, whole="on", restock="on")
                assert total(order.refunds, "amount") == total(order.payments, "amount"), state(
                    order
                )
            call_command("reconcile")
        finally:
            transaction.savepoint_rollback(self.savepoint)


def test_any_days_trade_ends_with_balanced_books(boutique):
    set_stock(S=STOCK, M=STOCK, L=STOCK)
    for variant in map(blouse, "SML"):
        variant.price = 3333  # so that shares have odd cents, and shipping is charged
        variant.save(update_fields=["price"])
    run_state_machine_as_test(Boutique, settings=settings(max_examples=12, stateful_step_count=20))


@pytest.mark.parametrize(
    "damage",
    [
        lambda: Refund.objects.update(amount=F("amount") + 1),
        lambda: Refund.objects.update(amount=F("amount") - 1),
        lambda: RefundLine.objects.update(quantity=2),
        lambda: OrderLine.objects.update(refunded_amount=1),
        lambda: Payment.objects.update(accepted=False),
        lambda: RETURNS.create(line=LINES.get(), quantity=1),
    ],
)
def test_reconcile_notices_damaged_refunds_and_returns(agent, damage):
    agent.confirm("cancel_order", orderId=buy(agent).number)
    call_command("reconcile")
    damage()
    with pytest.raises(CommandError):
        call_command("reconcile")
