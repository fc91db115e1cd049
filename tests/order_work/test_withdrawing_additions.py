"""To the shopper, what was added to her order is part of it."""

import re

from orders.models import Withdrawal
from tests.helpers import Agent
from tests.invoices.books import assert_says
from tests.order_work.bench import refunds, text_of
from tests.order_work.test_editing import add, pay_by_link
from tests.orders.counter import emails, state


def with_a_scarf_added(bench, *, paid=True):
    order = bench.order(bench.blouse)
    add(bench, order, bench.scarf)
    if paid:
        pay_by_link(bench, bench.addition(order))
    return order, bench.addition(order)


def test_the_page_offers_the_added_piece_and_one_confirmation_refunds_both(bench):
    order, added = with_a_scarf_added(bench)
    client, who = Agent().client, {"name": "Sample", "order": order.number, "email": order.email}
    page = client.post("/withdraw/", who)
    assert_says(text_of(page), bench.blouse, bench.scarf, "Added on", "Refund €562.00")
    sent = who | dict.fromkeys(re.findall(r'name="(line\d+)"', page.text), 1) | {"key": "k"}
    for _ in range(2):
        done = client.post("/withdraw/confirm/", sent, follow=True)
        assert_says(text_of(done), "€462.00", "€100.00")
    assert (refunds(order), refunds(added), bench.stock(bench.scarf)) == ([46200], [10000], 5)
    assert not any("stand" in sent.subject + sent.body for sent in emails(order.email)[-4:])


def test_an_unpaid_addition_is_cancelled_with_the_withdrawal(bench):
    order, added = with_a_scarf_added(bench, paid=False)
    reply = bench.shopper.reply("withdraw_from_order", orderId=order.number)
    assert_says(
        reply["confirm"]["html"], bench.scarf, "Not paid yet", f"added later, as order {added}"
    )
    made = bench.shopper.click(reply["confirm"]["url"])["withdrawal"]
    assert (made["units"], made["refund"], state(added)) == (2, "462.00", "CANCELLED")
    assert (refunds(added), bench.stock(bench.scarf)) == ([], 5)


def test_she_is_told_of_an_addition_that_she_keeps_and_can_withdraw_from_it_later(bench):
    order, added = with_a_scarf_added(bench)
    bench.ship(order)
    shopper, stands = bench.shopper, f"added to it stand, as order {added}"
    lines = [{"lineId": str(order.lines.get().pk)}]
    reply = shopper.reply("withdraw_from_order", orderId=order.number, lines=lines)
    shopper.click(reply["confirm"]["url"])
    assert stands in reply["confirm"]["html"] and stands in emails(order.email)[-1].body
    assert "Withdraw from contract here" in bench.her_page(order)
    assert shopper.call("get_order_details", orderId=added.number)["order"]["withdrawable"]
    assert Agent().call("get_order_details", orderId=added.number)["success"] is False
    made = shopper.confirm("withdraw_from_order", orderId=order.number)["withdrawal"]
    assert (made["units"], made["refund"]) == (1, "100.00")
    for each in Withdrawal.objects.all():
        assert "Refunded" in bench.step(order, "settle_withdrawal", row=each.pk, restock="on")
    assert (refunds(order), refunds(added), bench.stock(bench.scarf)) == ([46200], [10000], 5)
