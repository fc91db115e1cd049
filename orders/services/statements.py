"""A withdrawal as the shopper sees it: from her order, with all that was added to it.

An addition has a payment and an invoice of its own, so each gets its own `Draft`.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from orders.models import Order, OrderLine, Withdrawal
from orders.services import status, withdrawal_rights
from orders.services.withdrawal_rights import Draft, Part
from webmcp.errors import Refusal


@dataclass(frozen=True)
class Statement:
    order: Order
    #: Of the order and then of each addition, as far as they can still be withdrawn from.
    drafts: list[Draft]

    @property
    def choices(self) -> list[Part]:
        return [part for draft in self.drafts for part in draft.choices]

    @property
    def chosen(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.parts]

    @property
    def parts(self) -> list[Part]:
        return [part for draft in self.drafts for part in draft.parts]

    @property
    def kept_additions(self) -> list[Order]:
        """The additions of which she withdraws from nothing."""
        return [d.order for d in self.drafts if not d.parts and d.order != self.order]

    @property
    def totals(self) -> list[tuple[str, str]]:
        return withdrawal_rights.totals_of(self.chosen)

    @property
    def notes(self) -> list[str]:
        """What happens next. An addition's notes are given where they differ."""
        notes: list[str] = []
        for draft in self.chosen:
            own = [note for note in draft.notes if note not in notes]
            if own and draft.order != self.order:
                lead = _("For what was added later, as order %(order)s:") % {"order": draft.order}
                own.insert(0, lead)
            notes += own
        stands = _("The pieces that were added to it stand, as order %(added)s.")
        return notes + [stands % {"added": added} for added in self.kept_additions]


def draft(
    order: Order, units: Mapping[int, int] | None = None, *, in_time: bool = False
) -> Statement:
    """Work out a withdrawal from so many units by line id, or else from all that is left."""
    drafts, refusals = [], []
    for each in status.with_additions(order):
        try:
            drafts.append(withdrawal_rights.draft(each, units, in_time=in_time))
        except Refusal as refusal:
            named = [pk for pk, quantity in (units or {}).items() if quantity]
            if each.lines.filter(pk__in=named).exists():
                raise
            refusals.append(refusal)
    if not drafts:
        raise refusals[0]
    return Statement(order, drafts)


def may_withdraw(order: Order) -> bool:
    return any(map(withdrawal_rights.may_withdraw, status.with_additions(order)))


def lines_of(order: Order) -> QuerySet[OrderLine]:
    return OrderLine.objects.filter(order__in=status.with_additions(order))


def made_from(order: Order) -> QuerySet[Withdrawal]:
    """Return the withdrawals from an order and from its additions."""
    made = Withdrawal.objects.filter(order__in=status.with_additions(order))
    return made.select_related("order").prefetch_related("lines", "returns")
