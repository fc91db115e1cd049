"""Cards beside Stripe, and cards that were paid for through it."""

import pytest

from agentia.operations import queue
from orders.giftcards import ledger
from orders.services import refunds
from orders.stripe import disputes
from tests.giftcards.maison import balances, codes_sent, holding
from tests.orders import stripe_server
from tests.orders.counter import refund, state, work

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def stripe(maison, settings):
    server = stripe_server.Stripe()
    settings.STRIPE_API_BASE, settings.STRIPE_SECRET_KEY = server.url, stripe_server.KEY
    settings.STRIPE_WEBHOOK_SECRET = stripe_server.SECRET
    yield server
    server.shutdown()
    server.server_close()


def buy(maison, stripe, *slugs, **more):
    order = maison.order(*slugs, paid=False, paymentMethod="STRIPE", **more)
    maison.shopper.client.get(f"{order.get_absolute_url()}pay/")
    session = stripe.pay()
    for _ in range(2):
        assert stripe_server.deliver(stripe_server.COMPLETED, session) == 200
    return order, order.payments.get()


def test_stripe_is_asked_for_the_rest_never_below_its_least_and_refunds_only_that(maison, stripe):
    order, payment = buy(maison, stripe, maison.piece(120), shopper=holding(maison.issue("131,80")))
    assert (state(order), payment.amount, balances()) == ("PROCESSING", 50, [30])
    refund(maison.owner, order, whole="on")
    queue.drain()
    assert ([made["amount"] for made in stripe.refunds], balances()) == ([50], [13180])


def test_cards_follow_a_dispute_and_a_refund_made_at_stripe(maison, stripe):
    order, payment = buy(maison, stripe, maison.card_product(100))
    maison.order(maison.piece(18), shopper=holding(*codes_sent(order.email)), paid=False)

    def hear(status):
        disputes.follow(payment, {"id": "dp_1", "status": status, "amount": 10000})
        return balances(), ledger.usable().exists()

    assert hear("needs_response") == ([7000], False)
    assert hear("lost") == ([0], False)
    assert hear("won") == ([7000], True)
    refunds.note_outside(payment, amount=2000, reference="re_outside")
    assert balances() == [5000]


def test_a_refund_as_credit_is_not_kept_beside_the_money(maison, stripe):
    order, payment = buy(maison, stripe, maison.piece(120), maison.piece(30))
    line = order.lines.get(unit_price=12000)
    refund(maison.owner, order, **{f"line{line.pk}": 1}, asCredit="on")
    work(maison.owner, order, "ship")

    def hear(status):
        disputes.follow(payment, {"id": "dp_1", "status": status, "amount": 10000})
        return balances(), ledger.usable().exists()

    assert hear("needs_response") == ([12000], False)
    assert hear("lost") == hear("lost") == ([6200], True)  # the shop still had €42 of the €100
    assert hear("won") == ([12000], True)
    for _ in range(2):
        refunds.note_outside(payment, amount=5000, reference="re_outside")
    assert balances() == [11200]
    refunds.note_outside(payment, amount=5000, reference="re_outside", failed=True)
    assert balances() == [12000]
