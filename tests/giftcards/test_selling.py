"""Buying a card, and what becomes of it when its order is undone."""

from agentia.staff.dashboard import figures
from cart.models import Coupon
from orders.models import GiftCard, Order
from orders.services import paying
from tests.giftcards.maison import balances, codes_sent, holding
from tests.helpers import Agent
from tests.invoices.books import assert_says, exported
from tests.markets.milan import hidden
from tests.orders.counter import emails, refund, state, work


def test_a_bag_of_cards_needs_no_address_and_is_mailed_once_when_paid(maison):
    shopper = Agent()
    shopper.call("add_to_cart", productId=maison.card_product(100), size="M", quantity=2)
    page = shopper.client.get("/checkout/").text
    assert 'name="street"' not in page
    gift = {"giftEmail": "Friend@example.com", "giftMessage": "Tanti auguri & <baci>"}
    who = {"fullName": "Sample Shopper", "email": "buyer@example.com"}
    shopper.client.post("/checkout/", who | gift | hidden(page))
    order = Order.objects.get()
    assert (order.total, order.tax, order.shipping, balances()) == (20000, 0, 0, [])
    for _ in range(2):
        paying.record(order, amount=20000, reference="reported twice")
    assert (state(order), balances()) == ("DELIVERED", [10000, 10000])
    assert (len(set(codes_sent("friend@example.com"))), codes_sent(order.email)) == (2, [])
    sent = emails("friend@example.com")[0]
    assert_says(sent.subject + sent.body, "Sample Shopper has sent", gift["giftMessage"], "€100.00")
    assert "go by e-mail to friend@" in shopper.client.get(order.get_absolute_url()).text


def test_no_coupon_tax_or_other_card_touches_a_card_and_its_sale_counts_once(maison):
    Coupon.objects.create(code="TEN", percent=10)
    coat, card = maison.piece(120), maison.card_product(100)
    order = maison.order(coat, card, shopper=holding(maison.issue(500)), couponCode="TEN")
    assert (order.discount, order.tax, order.prepaid, order.due) == (1200, 2000, 12000, 10000)
    maison.order(coat, shopper=holding(*codes_sent(order.email)))
    assert exported("takings", columns="Total|Tax") == ["252.00|42.00"]
    assert exported(columns="Total|Gift cards sold|By gift card or credit") == [
        "120.00||120.00",
        "0.00|100.00|",
        "132.00||100.00",
    ]
    assert sum(map(float, exported("gift-cards", columns="Change"))) == 380
    assert figures.trade().today.total == 25200
    refund(maison.owner, order, **{f"line{order.lines.last().pk}": 1})
    assert state(order) == "PROCESSING"


def test_cancelling_voids_what_is_unspent_and_refunds_nothing_that_was_spent(maison):
    order = maison.order(maison.piece(120), maison.card_product(100))
    second = maison.order(maison.piece(48), shopper=holding(*codes_sent(order.email)), paid=False)
    work(maison.owner, order, "cancel")
    assert (order.refunds.get().cash, balances()) == (13200 + 4000, [0])
    work(maison.owner, second, "cancel")
    assert balances() == [6000]  # that was paid for and never refunded


def test_a_withdrawal_from_cards_is_refunded_at_once_for_what_is_unspent(maison):
    order = maison.order(maison.card_product(100))
    buyer = maison.shopper
    maison.order(maison.piece(18), shopper=holding(*codes_sent(order.email)), paid=False)
    buyer.client.get(order.get_absolute_url())
    assert buyer.confirm("withdraw_from_order", orderId=order.number)["success"]
    assert (order.withdrawals.get().amount, order.refunds.get().cash) == (7000, 7000)
    assert GiftCard.objects.get().balance == 0
    assert "send the pieces back" not in maison.said(order).lower()
