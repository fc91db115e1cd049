"""The cards that an order buys. Call what writes with the order locked."""

from typing import Any

from django.db.models import Q, QuerySet, Sum

from orders.giftcards import issuing, ledger
from orders.models import GiftCard, GiftCardMove, Order, OrderLine, Payment
from orders.services import entries, status

Reason = ledger.Reason


def issue(order: Order) -> None:
    """Issue and mail a card for each unit, when the order takes its one payment."""
    if not order.gift_cards_sold:
        return
    for line in order.lines.filter(gift_card=True):
        for _ in range(line.quantity):
            card = GiftCard(line=line, currency=order.currency, language=order.language)
            card.email = order.gift_email or order.email
            issuing.issue(
                card, line.unit_price, message=order.gift_message, reason=Reason.SOLD, order=order
            )


def sold_by(order: Order) -> QuerySet[Any]:
    """Return an order's cards, each with what is `spent`, `voided` and `revoked` of it."""
    return (
        GiftCard.objects.filter(line__order=order)
        .select_related("line")
        .annotate(
            spent=-Sum("moves__change", filter=Q(moves__reason__in=GiftCardMove.PAYING), default=0),
            voided=-Sum("moves__change", filter=Q(moves__reason=Reason.VOIDED), default=0),
            revoked=-Sum("moves__change", filter=Q(moves__reason=Reason.REVOKED), default=0),
        )
        .order_by("pk")
    )


def _unspent(card: Any) -> int:
    """Return what is left of the value that was paid for. What staff added is not."""
    return max(
        min(card.balance, int(card.line.unit_price - card.spent - card.voided - card.revoked)), 0
    )


def refundable(line: OrderLine, units: int, *, skip: int = 0) -> dict[int, int]:
    """Return what is unspent on the fullest of a line's cards, by id, for so many of them."""
    cards = sold_by(line.order).filter(line=line, refunded=False)
    fullest = sorted(cards, key=_unspent, reverse=True)[skip : skip + units]
    return {card.pk: _unspent(card) for card in fullest}


def spent(order: Order) -> int:
    """Return how much has been spent of the cards that an order bought."""
    cards = sold_by(order) if order.gift_cards_sold else []
    return int(sum(min(c.spent, c.line.unit_price - c.voided - c.revoked) for c in cards))


def void(order: Order, amounts: dict[int, int]) -> None:
    """Take off the cards what `refundable` found. If one was spent meanwhile, this refuses."""
    if amounts:
        changes = {pk: -amount for pk, amount in amounts.items()}
        ledger.move(changes, reason=Reason.VOIDED, order=order)
        GiftCard.objects.filter(pk__in=amounts).update(refunded=True)


def follow_payment(order: Order, payment: Payment) -> None:
    """Keep an order's cards worth no more than the shop still has of its money. Safe to repeat.

    They are frozen during a dispute, and while more was spent of them than was kept.
    """
    if not (order.gift_cards_sold and payment.accepted):
        return
    own = GiftCard.objects.filter(line__in=order.lines.all()).order_by("pk")
    list(own.select_for_update().values("pk"))
    cards = list(sold_by(order))
    given = order.card_moves.filter(
        reason__in=[Reason.SOLD, Reason.VOIDED, Reason.REVOKED], card__line__isnull=False
    )
    excess = int(given.aggregate(sum=Sum("change", default=0))["sum"]) - payment.unrefunded()
    changes = {}
    for card in cards:
        taken = min(excess, _unspent(card)) if excess > 0 else max(excess, -int(card.revoked))
        changes[card.pk], excess = -taken, excess - taken
    ledger.move(changes, reason=Reason.REVOKED, order=order)
    own.update(frozen=excess > 0 or any(dispute.is_open for dispute in payment.disputes.all()))


def deliver_if_only_cards(order: Order) -> None:
    """Close a paid order that has nothing left to hand over but cards, which went by e-mail."""
    if order.gift_cards_sold and order.status == Order.Status.PROCESSING and not order.shipped_at:
        lines = list(order.lines.all())
        if not any(line.left for line in lines if not line.gift_card):
            paid_at = order.payments.get(accepted=True).received_at
            status.write(order, status=Order.Status.DELIVERED, delivered_at=paid_at)
            entries.delivered(order).record(order)
