"""Whatever shoppers and staff do, in whatever order, the books balance."""

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from django.db.models import F, Sum
from hypothesis import Phase, settings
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
from orders.services import cancelling, payment_links
from tests.counter.till import CLIENT
from tests.helpers import BLOUSE, Agent
from tests.inventory.stockroom import Screen
from tests.orders.counter import blouse, buy, details, left, refund, set_stock, work

SIZES, UNITS, PICK = st.sampled_from("SML"), st.integers(1, 3), st.integers(0, 5)
METHODS = st.sampled_from(["DEMO_CARD", "BANK_TRANSFER"])
STOCK = 8
LINES = OrderLine.objects.filter(order__is_sample=False)
LINKED = Order.objects.filter(status="PENDING", payment_method="LINK")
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
        self.owned, self.counting = dict.fromkeys("SML", STOCK), None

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

    @rule(n=PICK, units=UNITS)
    def ship_part(self, n, units):
        line = pick(LINES, n)
        work(self.staff, line.order.adds_to or line.order, "ship", **{f"line{line.pk}": units})

    @rule(n=PICK, size=SIZES, units=UNITS, paid=st.booleans())
    def add_line(self, n, size, units, paid):
        work(
            self.staff,
            pick(LINES, n).order,
            "add_line",
            productId=BLOUSE,
            size=size,
            quantity=units,
        )
        for added in Order.objects.filter(payment_method="LINK", status="PENDING") if paid else ():
            payment_links.pay_in_person(added, method="CASH")

    @rule(n=PICK, units=UNITS)
    def remove_line(self, n, units):
        line = pick(LINES, n)
        work(self.staff, line.order, "remove_line", lineId=line.pk, quantity=units)

    @rule(n=PICK, cents=st.integers(1, 9000))
    def gesture(self, n, cents):
        work(self.staff, pick(LINES, n).order, "gesture", amount=f"{cents / 100:.2f}")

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

    @rule(size=SIZES, units=UNITS, channel=st.sampled_from(["counter", "phone"]))
    def sell_to_client(self, size, units, channel):
        items = [{"variantId": str(blouse(size).pk), "quantity": units}]
        sale = {"items": items, "channel": channel, "paymentMethod": "CASH", **CLIENT}
        reply = self.staff.reply("sell_to_client", **sale, shippingMethod="COLLECTION")
        if "confirm" in reply:
            assert self.staff.click(reply["confirm"]["url"])["success"]

    @precondition(lambda self: LINKED.exists())
    @rule(n=PICK, method=st.sampled_from(["DEMO_CARD", "BANK_TRANSFER", "CASH"]))
    def answer_link(self, n, method):
        order = pick(LINKED, n)
        if method == "CASH":
            self.staff.client.post(f"/admin/counter/{order.pk}/", {"paymentMethod": method})
        else:
            answer = {"paymentMethod": method, "shown": payment_links.fingerprint(order)}
            self.shopper.client.post(payment_links.url(order), answer)
        assert Order.objects.get(pk=order.pk).payment_method == method

    @rule(size=SIZES, units=UNITS, how=st.sampled_from(["screen", "sheet"]))
    def receive(self, size, units, how):
        if how == "screen":
            Screen(self.staff.client, "received", blouse(size).sku).send(units)
        else:
            sheet = {"supplier": "Sample", "csv": f"SKU,Qty\n{blouse(size).sku},{units}"}
            reply = self.staff.reply("import_supplier_sheet", **sheet, apply=True, again=True)
            if "confirm" in reply:
                self.staff.click(reply["confirm"]["url"])
        self.owned[size] += units

    @rule(size=SIZES, found=UNITS)
    def count_stock(self, size, found):
        """Finish the count that is open, whatever has happened since, and begin another."""
        if self.counting:
            screen, counted, seen = self.counting
            if (page := screen.send(seen + found)).status_code == 200:  # it asks about what moved
                asked = page.context["questions"]  # she counted before any of it
                in_count = {field.name: "yes" if q.units < 0 else "no" for q, field in asked}
                assert screen.send(seen + found, **in_count).status_code == 302
            self.owned[counted] += found
        self.counting = Screen(self.staff.client, "counted", blouse(size).sku), size, left(size)

    @invariant()
    def every_unit_is_on_the_shelf_or_in_an_order(self):
        for size in "SML":
            held = LINES.filter(size=size).exclude(order__status="CANCELLED")
            assert left(size) + total(held, F("quantity") - F("refunded")) == self.owned[size]

    def teardown(self):
        try:
            call_command("reconcile")
            for asked in RETURNS.filter(status="REQUESTED"):
                work(self.staff, asked.line.order, "decline", row=asked.pk)
            for order in Order.objects.filter(is_sample=False):
                said = refund(self.staff, order, whole="on", restock="on")
                assert total(order.refunds, "amount") == total(order.payments, "amount"), said
            call_command("reconcile")
        finally:
            transaction.savepoint_rollback(self.savepoint)


def test_any_days_trade_ends_with_balanced_books(boutique):
    set_stock(S=STOCK, M=STOCK, L=STOCK)
    for variant in map(blouse, "SML"):
        variant.price = 3333  # so that shares have odd cents, and shipping is charged
        variant.save(update_fields=["price"])
    run_state_machine_as_test(
        Boutique,
        settings=settings(max_examples=12, stateful_step_count=20, phases=[Phase.generate]),
    )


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
