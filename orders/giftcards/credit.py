"""Credit that was given in place of money, when the money goes back too. Lock the order first."""

from collections.abc import Sequence

from django.db.models import QuerySet, Sum

from orders.giftcards import ledger
from orders.models import Dispute, GiftCard, Order, Payment
from orders.services import entries

Reason = ledger.Reason


def _given_for(order: Order) -> QuerySet[GiftCard]:
    moves = order.card_moves.filter(reason=Reason.CREDITED)
    return GiftCard.objects.filter(pk__in=moves.values("card")).order_by("pk")


def book_second_payout(order: Order, payment: Payment, amount: int, *, reference: str) -> None:
    """Book money that has gone back for the second time, and take it from the unspent credit.

    Safe to repeat. A smaller amount for the same `reference` gives the difference back.
    """
    amount = max(amount, 0)
    earlier = payment.second_payouts.filter(reference=reference)
    paid_out = amount - sum(each.amount for each in earlier)
    recovered = _take_back(order, amount, reference) if payment.accepted else 0
    if paid_out or recovered:
        made = payment.second_payouts.create(
            order=order, reference=reference, amount=paid_out, recovered=recovered
        )
        entries.paid_out_again(made).record(order)


def _take_back(order: Order, amount: int, reference: str) -> int:
    """Have a payout cost the credit that amount, and return how much more is taken than before."""
    changes = {}
    for card in _given_for(order).select_for_update():
        moves = card.moves.filter(reason=Reason.REVOKED, note=reference)
        taken = -int(moves.aggregate(sum=Sum("change", default=0))["sum"])
        due = min(amount, taken + card.balance)
        changes[card.pk], amount = taken - due, amount - due
    if changes:
        ledger.move(changes, reason=Reason.REVOKED, order=order, note=reference)
    return -sum(changes.values())


def follow_disputes(order: Order, disputes: Sequence[Dispute]) -> None:
    """Freeze it while one is open, and take from it what a loss returns for the second time."""
    for dispute in disputes:
        book_second_payout(order, dispute.payment, dispute.unbooked, reference=dispute.reference)
    _given_for(order).update(frozen=any(dispute.is_open for dispute in disputes))
