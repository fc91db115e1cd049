"""Proof that balances are their ledgers, and that the ledger agrees with orders and refunds."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, F, Q

from orders.models import GiftCard, GiftCardMove, Order, OrderLine, Refund
from orders.services.reconciliation import sum_of
from orders.services.summaries import PAID
from shop import money

Reason = GiftCardMove.Reason


def discrepancies() -> Iterator[str]:
    yield from _balances()
    yield from _orders()
    yield from _sales()


def _balances() -> Iterator[str]:
    cards = GiftCard.objects.annotate(total=sum_of(GiftCardMove.objects.all(), "card", "change"))
    for card in cards.exclude(balance=F("total")):
        held, total = (money.display(int(n), card.currency) for n in (card.balance, card.total))
        yield f"{card} (no. {card.pk}): it holds {held}, but its ledger adds up to {total}."
    foreign = GiftCardMove.objects.exclude(order=None).exclude(order__currency=F("card__currency"))
    for number in foreign.values_list("order__number", flat=True):
        yield f"Order {number}: a gift card of another currency has moved for it."


def _orders() -> Iterator[str]:
    def moved(*reasons: str) -> Any:
        return sum_of(GiftCardMove.objects.filter(reason__in=reasons), "order", "change")

    orders = Order.objects.annotate(
        taken=moved(Reason.SPENT, Reason.RELEASED),
        given_back=moved(Reason.REFUNDED),
        credited=moved(Reason.CREDITED),
        to_cards=sum_of(Refund.objects.all(), "order", "to_cards"),
        to_credit=sum_of(Refund.objects.all(), "order", "to_credit"),
    )
    paid = Order.objects.filter(payments__accepted=True).values("pk")
    dropped = Q(status=Order.Status.CANCELLED) & ~Q(pk__in=paid)
    right = (dropped & Q(taken=0)) | (~dropped & Q(taken=-F("prepaid")))
    right &= Q(given_back=F("to_cards"), credited=F("to_credit"), to_cards__lte=F("prepaid"))
    right &= Q(prepaid__lte=F("total") - F("gift_cards_sold"))
    for number in orders.exclude(right).values_list("number", flat=True):
        yield f"Order {number}: what gift cards paid or got back does not match their ledger."


def _sales() -> Iterator[str]:
    moves = GiftCardMove.objects
    lines = OrderLine.objects.filter(gift_card=True).annotate(
        cards=Count("cards_sold"),
        cards_refunded=Count("cards_sold", filter=Q(cards_sold__refunded=True)),
        value=sum_of(moves.filter(reason=Reason.SOLD), "card__line", "change"),
        voided=sum_of(moves.filter(reason=Reason.VOIDED), "card__line", "change"),
    )
    issued = Q(cards=F("quantity"), value=F("quantity") * F("unit_price"))
    issued &= Q(cards_refunded=F("refunded"), voided=-F("refunded_amount"))
    right = issued | (Q(cards=0, refunded=0) & ~Q(order__status__in=PAID))
    for number in lines.exclude(right).values_list("order__number", flat=True):
        yield f"Order {number}: the gift cards that it bought do not match its lines."
