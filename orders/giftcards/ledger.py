"""Every change of a balance: a conditional update and a ledger row, together.

Cards are locked by id, after an order's stock and coupon and before the change log.
"""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from orders.models import GiftCard, GiftCardMove, Order
from webmcp.errors import Refusal

Reason = GiftCardMove.Reason


def usable() -> QuerySet[GiftCard]:
    """Return the cards that may be spent today."""
    in_date = Q(expires_on=None) | Q(expires_on__gte=timezone.localdate())
    return GiftCard.objects.filter(in_date, disabled=False, frozen=False)


@transaction.atomic
def move(
    changes: Mapping[int, int],
    *,
    reason: str,
    order: Order | None = None,
    note: str = "",
    by: Any = None,
) -> None:
    """Change the balances of several cards, by id, or of none."""
    cards = usable() if reason == Reason.SPENT else GiftCard.objects.all()
    wanted = sorted((pk, change) for pk, change in changes.items() if change)
    for pk, change in wanted:
        if not cards.filter(pk=pk, balance__gte=-change).update(balance=F("balance") + change):
            message = _("A gift card’s balance has changed. Please look again.")
            raise Refusal("CONFIRMATION_STALE", message, advice="Repeat the call to ask again.")
    GiftCardMove.objects.bulk_create(
        GiftCardMove(card_id=pk, change=change, reason=reason, order=order, note=note, by=by)
        for pk, change in wanted
    )
