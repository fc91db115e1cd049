"""Whatever happens in whatever order, no value is made or lost."""

import random
from contextlib import suppress

import pytest
from django.core.management import call_command

from orders.giftcards import issuing
from orders.models import GiftCard, Order, Payment, Refund
from orders.services import cancelling, paying, refunds, taxes
from tests.giftcards.maison import balances, enter, member
from webmcp.errors import Refusal


def kept_goods(order):
    lines = order.lines.filter(gift_card=False)
    goods = sum(taxes.paid_for_line(order, line) - line.refunded_amount for line in lines)
    return goods + refunds.shipping_left(order)


@pytest.mark.parametrize("seed", range(2))
def test_money_in_is_goods_kept_plus_balances(maison, monkeypatch, seed):
    chance, codes, client = random.Random(seed), [], member()
    monkeypatch.setattr(issuing, "announce", lambda card, code, **more: codes.append(code))
    slugs = [maison.piece(33.33), maison.piece(80), maison.card_product(70)]
    maison.credit(25)

    def buy():
        for code in chance.sample(codes, min(len(codes), 2)):
            enter(client, code)
        bag = chance.choices(slugs, k=chance.randint(1, 3))
        maison.order(*bag, shopper=client, paid=False, issued=False)

    def give_back(order):
        units = {line.pk: chance.randint(0, line.left) for line in order.lines.all()}
        refunds.by_line(order, units, restock=True, as_credit=chance.random() < 0.3)

    steps = [paying.mark_paid] * 3 + [give_back] * 3 + [cancelling.cancel, cancelling.expire]
    for _ in range(8):
        buy()
        for _ in range(5):
            with suppress(Refusal):
                chance.choice(steps)(chance.choice(Order.objects.all()[:3]))
        money = sum(p.amount for p in Payment.objects.all())
        money -= sum(refund.cash for refund in Refund.objects.all())
        goods = sum(map(kept_goods, Order.objects.filter(payments__accepted=True)))
        held = sum(order.prepaid for order in Order.objects.filter(status="PENDING"))
        assert money + 2500 == goods + held + sum(balances())
        for order in Order.objects.filter(status="PENDING")[1:]:  # within the limit on unpaid ones
            cancelling.expire(order)
    call_command("reconcile")
    assert GiftCard.objects.exclude(line=None).exists()
    assert Refund.objects.filter(to_cards__gt=0).exists()
