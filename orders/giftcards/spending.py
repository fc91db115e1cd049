"""What an order takes from cards, and gives back. Call these with the order locked."""

from collections.abc import Iterable, Mapping
from datetime import timedelta

from django.db.models import Sum
from django.utils import timezone

from orders.giftcards import issuing, ledger
from orders.models import GiftCard, GiftCardMove, Order, Refund

Reason = ledger.Reason
#: Money that comes back to a card can be spent for at least this long.
GRACE = timedelta(days=30)


def take(order: Order, shares: Mapping[GiftCard, int]) -> None:
    if shares:
        taken = {card.pk: -share for card, share in shares.items()}
        ledger.move(taken, reason=Reason.SPENT, order=order)


def _sums(order: Order, *reasons: str) -> dict[int, int]:
    if not order.prepaid:
        return {}
    moves = order.card_moves.filter(reason__in=reasons).order_by("card")
    return {pk: int(total) for pk, total in moves.values_list("card").annotate(Sum("change"))}


def held(order: Order) -> dict[int, int]:
    """Return what each card has paid towards an order and not got back, by its id."""
    return {pk: -total for pk, total in _sums(order, *GiftCardMove.PAYING).items() if total}


def cards_of(order: Order) -> list[GiftCard]:
    if not order.prepaid:
        return []
    moves = order.card_moves.filter(reason=Reason.SPENT)
    return list(GiftCard.objects.filter(pk__in=moves.values("card")).order_by("pk"))


def _fill(amount: int, limits: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Share an amount among cards by id, each up to its limit before the next gets any."""
    shares = {}
    for pk, limit in limits:
        shares[pk] = min(amount, limit)
        amount -= shares[pk]
    return shares


def last_shares(order: Order, amount: int) -> dict[int, int]:
    """Return what each card gets back if an unpaid order needs so much less of them."""
    return _fill(amount, reversed(held(order).items())) if amount else {}


def release(order: Order, shares: Mapping[int, int] | None = None) -> None:
    """Give back some of what an unpaid order holds, or else all, which is safe to repeat."""
    _give_back(order, held(order) if shares is None else shares, Reason.RELEASED)


def retake(order: Order) -> None:
    """Take again what an expired order gave back, or refuse if a card no longer has it."""
    if order.prepaid and not held(order):
        spent = order.card_moves.filter(reason=Reason.SPENT).order_by("-pk")
        at_first = {pk: -change for pk, change in spent.values_list("card", "change")}
        shares = _fill(order.prepaid, sorted(at_first.items()))
        ledger.move({pk: -n for pk, n in shares.items()}, reason=Reason.SPENT, order=order)


def refund(made: Refund) -> None:
    """Pay the parts of a refund that are not money: to the cards, oldest first, and as credit."""
    order = made.order
    _give_back(order, _fill(made.to_cards, held(order).items()), Reason.REFUNDED)
    if made.to_credit:
        card = GiftCard(currency=order.currency, language=order.language, user=order.user)
        card.email = "" if order.user else order.email
        issuing.issue(card, made.to_credit, reason=Reason.CREDITED, order=order)


def _give_back(order: Order, shares: Mapping[int, int], reason: str) -> None:
    if not (ids := [pk for pk, share in shares.items() if share]):
        return
    ledger.move(shares, reason=reason, order=order)
    cards = GiftCard.objects.filter(pk__in=ids)
    if reason == Reason.REFUNDED:  # an unpaid order costs nothing, so it buys no time
        soon = timezone.localdate() + GRACE
        cards.filter(expires_on__lt=soon).update(expires_on=soon)
    for orphan in cards.filter(user=None, digest=None):  # its account has been deleted since
        if order.email and ledger.usable().filter(pk=orphan.pk).exists():
            issuing.send_again(orphan, email=order.email)
