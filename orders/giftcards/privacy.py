"""A person's gift cards and store credit. Balances stay on the books, without the person."""

from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from orders.giftcards import issuing, wallet
from orders.models import GiftCard
from shop import money


def _own(user: Any) -> QuerySet[GiftCard]:
    """Return her credit and the cards mailed to her. An unconfirmed address may not be hers."""
    mailed = Q(email=user.email) & (Q() if user.email_confirmed else Q(line__order__user=user))
    return GiftCard.objects.filter(Q(user=user) | mailed)


def export(user: Any) -> list[dict[str, Any]]:
    return [
        {
            "name": str(card),
            "balance": money.plain(card.balance, card.currency),
            "currency": card.currency,
            "expires_on": card.expires_on,
            "moves": [
                {"at": m.at, "reason": m.reason, "change": money.plain(m.change, card.currency)}
                for m in card.moves.all()
            ],
        }
        for card in _own(user).prefetch_related("moves")
    ]


def warnings(user: Any) -> list[str]:
    if wallet.credit_of(user):
        return [_("Your store credit becomes a gift card, which we send to you by e-mail.")]
    return []


def erase(user: Any) -> None:
    own, credit = list(_own(user).values_list("pk", flat=True)), wallet.credit_of(user)
    GiftCard.objects.filter(user=user).update(user=None)
    for card in credit:
        issuing.send_again(card, email=user.email)
    GiftCard.objects.filter(pk__in=own).update(email="")
