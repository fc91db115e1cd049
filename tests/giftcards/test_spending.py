"""Paying with cards and credit, and getting the money back."""

from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from agentia.staff.dashboard import figures
from orders.giftcards import ledger
from orders.models import GiftCard, Order, ReturnRequest
from shop.models import Market
from tests.giftcards.maison import balances, codes_sent, enter, holding, member
from tests.helpers import race
from tests.invoices.books import PARIS, ZURICH, assert_says, exported
from tests.markets.milan import hidden, words
from tests.orders.counter import let_time_run_out, refund, state, work
from webmcp.errors import Refusal


def test_two_cards_pay_a_part_and_every_later_step_asks_for_the_rest(maison):
    shopper = holding(maison.issue(50), maison.issue(30).lower().replace("-", " "))
    shopper.call("add_to_cart", productId=maison.piece(120), size="M")
    page = shopper.client.get("/checkout/")
    assert "Total €132.00 Gift card or store credit −€80.00 To pay €52.00" in words(page)
    who = {"fullName": "Sample Shopper", "street": "1 Example Street", "email": "a@example.com"}
    shopper.client.post("/checkout/", who | PARIS | hidden(page.text))
    order = Order.objects.get()
    assert (order.total, order.tax, order.prepaid, balances()) == (13200, 2200, 8000, [0, 0])
    assert "€52.00 to pay" in words(shopper.client.get(order.get_absolute_url()))
    assert shopper.call("get_order_details", orderId=order.number)["order"]["remainder"] == "52.00"
    work(maison.owner, order, "mark_paid")
    assert order.payments.get().amount == 5200
    assert_says(maison.said(order), "Please pay €52.00", "your payment of €52.00")
    assert "€80.00 by gift card or store credit. Bank transfer: €52.00" in str(
        bytes(order.documents.get().file.pdf).decode()
    )
    assert exported(columns="Total|Tax|By gift card or credit") == ["132.00|22.00|80.00"]


def test_a_card_that_covers_the_order_pays_it_at_once_and_keeps_the_rest(maison):
    code = maison.issue(200)
    order = maison.order(maison.piece(120), shopper=holding(code), paid=False)
    assert (order.status, order.payment_method) == ("PROCESSING", "GIFT_CARD")
    assert "€68.00" in maison.shopper.client.post("/gift-cards/", {"giftCode": code}).text
    maison.shopper.confirm("cancel_order", orderId=order.number)
    assert (balances(), order.refunds.get().status) == ([20000], "SENT")


def test_an_agent_spends_a_members_credit_with_no_code_unless_told_to_keep_it(maison):
    client, coat = member(), maison.piece(120)
    maison.credit(40)
    assert client.call("get_account_info")["storeCredit"] == {"EUR": "40.00"}
    assert maison.order(coat, shopper=client, keepCredit=True).prepaid == 0
    assert maison.order(coat, shopper=client).prepaid == 4000
    assert_says(maison.dialog, "Store credit", "€92.00")


def test_a_balance_that_changes_before_the_click_orders_nothing(maison):
    code, coat = maison.issue(50), maison.piece(120)
    slow = holding(code)
    url = maison.ask(coat, shopper=slow)["confirm"]["url"]
    maison.order(coat, shopper=holding(code))
    assert (slow.click(url)["error"], Order.objects.count()) == ("CONFIRMATION_STALE", 1)


def test_a_card_pays_only_in_its_own_currency(maison):
    Market.objects.create(name="Switzerland", countries=["CH"], currency="CHF", rate="0.94")
    order = maison.order(maison.piece(120), shopper=holding(maison.issue(50)), **ZURICH)
    assert (order.currency, order.prepaid, balances()) == ("CHF", 0, [5000])
    assert "pays only for orders in EUR" in maison.dialog


@pytest.mark.parametrize("spent_meanwhile", [False, True])
def test_an_expired_order_gives_back_and_a_late_payment_takes_again(maison, spent_meanwhile):
    code, coat = maison.issue(50), maison.piece(120)
    order = maison.order(coat, shopper=holding(code), paid=False)
    let_time_run_out()
    assert (state(order), balances()) == ("CANCELLED", [5000])
    if spent_meanwhile:
        maison.order(coat, shopper=holding(code))
    work(maison.owner, order, "mark_paid")
    owed = [each.cash for each in order.refunds.all()]
    assert (state(order), owed) == (
        ("CANCELLED", [8200]) if spent_meanwhile else ("PROCESSING", [])
    )
    assert balances() == [0]


def test_a_refund_fills_the_cards_first_and_gives_an_expired_one_time(maison):
    order = maison.order(maison.piece(30), maison.piece(90), shopper=holding(maison.issue(50)))
    GiftCard.objects.update(expires_on=timezone.localdate() - timedelta(days=1))
    for line in order.lines.all():
        refund(maison.owner, order, **{f"line{line.pk}": 1})
    assert [(r.to_cards, r.cash) for r in order.refunds.order_by("pk")] == [(3000, 0), (2000, 8200)]
    assert ledger.usable().get().balance == 5000
    assert "We are refunding €82.00 the way you paid. €20.00 is back on" in maison.said(order)
    assert figures.trade().today.total == 0


def test_a_return_is_refunded_as_credit_if_the_shopper_agrees(maison):
    order = maison.order(maison.piece(120))
    work(maison.owner, order, "ship")
    work(maison.owner, order, "open_return", lineId=order.lines.get().pk, reason="Too long")
    row = ReturnRequest.objects.get().pk
    work(maison.owner, order, "receive", row=row)
    work(maison.owner, order, "refund_return", row=row, asCredit="on")
    made = order.refunds.get()
    assert (made.cash, made.status, balances()) == (0, "SENT", [13200])
    assert "€132.00" in enter(maison.shopper, codes_sent(order.email)[0])


@pytest.mark.django_db(transaction=True)
def test_orders_racing_for_one_balance_cannot_both_have_it(maison):
    code, coat = maison.issue(132), maison.piece(120)
    shoppers = [holding(code) for _ in range(4)]
    clicks = [partial(s.click, maison.ask(coat, shopper=s)["confirm"]["url"]) for s in shoppers]
    assert sorted(r.get("error", "") for r in race(*clicks)) == ["", *["CONFIRMATION_STALE"] * 3]
    assert (Order.objects.get().prepaid, balances()) == (13200, [0])

    # SQLite runs checkouts in turn, so only this reaches the condition on the update there.
    def spend():
        try:
            ledger.move({card.pk: -600}, reason=ledger.Reason.SPENT)
        except Refusal:
            return False
        return True

    maison.issue(10)
    card = GiftCard.objects.first()
    assert sorted(race(*[spend] * 4)) == [False, False, False, True]


def test_checkout_asks_for_a_card_only_once_there_is_one(maison):
    shopper = holding()
    shopper.call("add_to_cart", productId=maison.piece(120), size="M")
    assert "Use a gift card" not in shopper.client.get("/checkout/").text
    maison.issue(50)
    assert "Use a gift card" in shopper.client.get("/checkout/").text
