"""Adding and removing pieces before shipping."""

import re

import pytest
from django.utils import timezone

from agentia.operations import queue
from cart.models import Coupon
from orders.services import cancelling, paying
from tests.giftcards.maison import balances, holding
from tests.helpers import Agent
from tests.invoices.books import ZURICH, assert_says, numbers
from tests.order_work.bench import refunds, text_of
from tests.orders import stripe_server
from tests.orders.counter import emails, refund, state
from tests.tax.house import by_rate


def add(bench, order, slug, **more):
    return bench.step(order, "add_line", productId=slug, size="M", **more)


def pay_by_link(bench, added):
    """Follow the mailed link as its reader would, and have the transfer arrive."""
    link = re.search(r"/account/orders/\S+/payment/\S+", emails(added.email)[-1].body)[0]
    client = Agent().client
    shown = re.search(r'name="shown" value="([^"]+)"', client.get(link).text)[1]
    client.post(link, {"shown": shown, "paymentMethod": "BANK_TRANSFER"})
    assert bench.step(added, "mark_paid") == "Marked paid."


def test_pieces_added_to_a_paid_order_are_paid_by_one_link_and_go_in_its_parcel(bench):
    order = bench.order(bench.blouse)
    asking = f"change/?ask=add&productId={bench.scarf}&size=M"
    assert bench.scarf in text_of(bench.page(order, f"change/?ask=add&q={bench.scarf}"))
    assert "Add it for €100.00" in text_of(bench.page(order, asking))
    assert "price has changed" in add(bench, order, bench.scarf, shown=9000)
    old = bench.revision(order)
    assert "asked for €100.00" in add(bench, order, bench.scarf, revision=old)
    assert "has changed since" in add(bench, order, bench.scarf, revision=old)
    assert "asked for €155.00" in add(bench, order, bench.book)
    added = order.additions.get()
    assert by_rate(added) == {20: ("83.33", "16.67"), 10: ("50.00", "5.00")}
    assert "Pay €155.00" in bench.her_page(order) and bench.stock(bench.scarf) == 4
    assert bench.scarf not in text_of(bench.page(order, "slip/"))

    pay_by_link(bench, added)
    assert (numbers(order), numbers(added)) == ([("INV-0001", 46200)], [("INV-0002", 15500)])
    [waiting] = bench.tool("list_orders", status="TO_SHIP")["orders"]
    assert (waiting["orderId"], len(waiting["toShip"])) == (order.number, 3)
    bench.ship(order, "A1")
    assert_says(emails(order.email)[-1].body, bench.blouse, bench.scarf, bench.book)
    bench.step(order, "deliver")
    assert state(added) == "DELIVERED"
    refund(bench.owner, order, whole="on", restock="on")
    assert (refunds(order), refunds(added), bench.stock(bench.scarf)) == ([46200], [15500], 5)


def test_an_addition_lapses_by_itself_and_is_cancelled_with_its_order(bench):
    order = bench.order(bench.blouse)
    add(bench, order, bench.scarf)
    order.additions.update(link_expires_at=timezone.now())
    cancelling.expire(bench.addition(order))
    assert (state(order), bench.stock(bench.scarf)) == ("PROCESSING", 5)
    add(bench, order, bench.scarf)
    pay_by_link(bench, added := bench.addition(order))
    reply = bench.shopper.reply("cancel_order", orderId=order.number)
    assert bench.scarf in reply["confirm"]["html"]
    bench.shopper.click(reply["confirm"]["url"])
    assert (added.number, state(added), refunds(added)) == (f"{order}-2", "CANCELLED", [10000])


@pytest.mark.parametrize(
    ("terms", "off"),
    [
        ({"kind": "PERCENT", "percent": 10}, 1000),
        ({"kind": "PERCENT", "percent": 10, "cap": 5000}, 500),
        ({"kind": "AMOUNT", "amount": 2000}, 0),
    ],
)
def test_an_added_piece_gets_what_is_left_of_the_orders_code(bench, terms, off):
    code = Coupon.objects.create(
        code="ONCE", max_uses=1, **terms | {"kind": Coupon.Kind[terms["kind"]]}
    )
    order = bench.order(bench.blouse, couponCode="ONCE")
    add(bench, order, bench.scarf)
    added = bench.addition(order)
    bench.step(added, "cancel")
    code.refresh_from_db()
    assert (added.discount, added.total, code.uses) == (off, 10000 - off, 1)


def test_an_added_piece_gets_a_running_discount_and_an_exports_price(bench):
    order = bench.order(bench.blouse, **ZURICH)
    sale = Coupon.objects.create(name="Winter", kind=Coupon.Kind.PERCENT, percent=50)
    add(bench, order, bench.blouse)
    added = bench.addition(order)
    sale.refresh_from_db()
    assert (added.total, added.tax, added.taxes.get().exported, sale.uses) == (18750, 0, True, 1)


def test_an_unpaid_order_gets_a_new_total_and_one_invoice(bench):
    order = bench.order(bench.blouse, bench.scarf, paid=False)
    add(bench, order, bench.scarf, quantity=2)
    bench.step(order, "remove_line", lineId=bench.line(order, bench.blouse).pk)
    assert "Please pay €312.00" in emails(order.email)[-1].body
    assert (order.lines.get().quantity, bench.stock(bench.blouse), bench.stock(bench.scarf)) == (
        3,
        5,
        2,
    )
    assert "Cancel it instead" in bench.step(order, "remove_line", lineId=order.lines.get().pk)
    assert "only 2 left" in add(bench, order, bench.scarf, quantity=3)
    assert "own" in add(bench, order, bench.maison.card_product(50))
    bench.step(order, "mark_paid")
    assert numbers(order) == [("INV-0001", 31200)]


def test_a_piece_removed_from_a_paid_order_is_refunded_to_the_card_first(bench):
    order = bench.order(bench.blouse, bench.scarf, shopper=holding(bench.maison.issue(60)))
    said = bench.step(order, "remove_line", lineId=bench.line(order, bench.scarf).pk)
    assert "Refunded €100.00" in said
    assert (order.refunds.get().cash, balances(), bench.stock(bench.scarf)) == (4000, [6000], 5)
    assert numbers(order) == [("INV-0001", 56200), ("CN-0001", 10000)]
    bench.ship(order)
    assert "nothing can be added" in add(bench, order, bench.scarf)
    assert "has 0 in the shop" in bench.step(order, "remove_line", lineId=order.lines.first().pk)


def withdraw(bench, order, slug):
    lines = [{"lineId": str(bench.line(order, slug).pk)}]
    made = bench.shopper.confirm("withdraw_from_order", orderId=order.number, lines=lines)
    order.refresh_from_db()
    return made


def test_a_withdrawal_from_an_unpaid_order_frees_gift_cards_and_may_leave_nothing_to_pay(bench):
    shopper = holding(bench.maison.issue(100), bench.maison.issue(200))
    order = bench.order(bench.blouse, bench.scarf, shopper=shopper, paid=False)
    withdraw(bench, order, bench.blouse)
    assert (order.status, order.total, order.due, balances()) == (
        "PROCESSING",
        11200,
        0,
        [0, 18800],
    )
    assert (refunds(order), numbers(order)) == ([], [("INV-0001", 11200)])


def test_a_reduced_order_that_expired_takes_only_its_new_share_of_a_card(bench):
    card = bench.maison.card_product(70)
    shopper = holding(bench.maison.issue(300))
    order = bench.order(bench.blouse, bench.scarf, card, shopper=shopper, paid=False)
    withdraw(bench, order, bench.blouse)
    assert (order.due, balances()) == (7000, [18800])
    cancelling.expire(order)
    assert paying.mark_paid(order).accepted and balances() == [18800, 7000]


def test_only_gift_cards_left_of_an_unpaid_order_cost_no_shipping(bench):
    order = bench.order(bench.scarf, bench.maison.card_product(70), paid=False)
    withdraw(bench, order, bench.scarf)
    assert (order.total, order.tax, order.digital) == (7000, 0, True)


@pytest.mark.django_db(transaction=True)
def test_a_withdrawal_closes_the_open_card_page_and_she_pays_only_the_rest(stripe, bench):
    order = bench.order(bench.blouse, bench.scarf, paid=False, paymentMethod="STRIPE")
    pay = f"{order.get_absolute_url()}pay/"
    bench.shopper.client.get(pay)
    withdraw(bench, order, bench.blouse)
    queue.drain()
    stripe_server.deliver("checkout.session.expired", stripe.sessions["cs_0"])
    assert bench.shopper.client.get(pay).url.endswith("cs_1")
    stripe_server.deliver(stripe_server.COMPLETED, stripe.pay("cs_1"))
    assert stripe.sessions["cs_0"]["status"] == "expired"
    assert (state(order), order.payments.get().amount, refunds(order)) == ("PROCESSING", 11200, [])
