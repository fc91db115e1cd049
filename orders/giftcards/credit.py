"""Credit that was given in place of money, when the money goes back too. Lock the order first."""

from collections.abc import Sequence

from django.db.models import QuerySet, Sum

from orders.giftcards import ledger
from orders.models import Dispute, GiftCard, Order

Reason = ledger.Reason


def _given_for(order: Order) -> QuerySet[GiftCard]:
    moves = order.card_moves.filter(reason=Reason.CREDITED)
    return GiftCard.objects.filter(pk__in=moves.values("card")).order_by("pk")


def take_back(order: Order, amount: int, *, reference: str) -> None:
    """Have a payout at Stripe cost the credit that amount, as far as it is unspent.

    Safe to repeat. A smaller amount for the same `reference` gives the difference back.
    """
    changes = {}
    for card in _given_for(order).select_for_update():
        moves = card.moves.filter(reason=Reason.REVOKED, note=reference)
        taken = -int(moves.aggregate(sum=Sum("change", default=0))["sum"])
        due = min(max(amount, 0), taken + card.balance)
        changes[card.pk], amount = taken - due, amount - due
    if changes:
        ledger.move(changes, reason=Reason.REVOKED, order=order, note=reference)


def follow_disputes(order: Order, disputes: Sequence[Dispute]) -> None:
    """Freeze it while one is open, and take from it what a loss returns for the second time."""
    for dispute in disputes:
        take_back(order, dispute.unbooked, reference=dispute.reference)
    _given_for(order).update(frozen=any(dispute.is_open for dispute in disputes))
