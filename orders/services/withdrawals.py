"""Taking a withdrawal, and turning it into a cancellation, a refund or returns."""

from collections.abc import Mapping
from copy import copy
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from orders.models import Order, Refund, ReturnRequest, Withdrawal, WithdrawnLine
from orders.services import (
    cancelling,
    emails,
    entries,
    holding,
    reducing,
    refunds,
    returns,
    statements,
    status,
    summaries,
)
from orders.services.statements import Statement
from orders.services.withdrawal_rights import Draft, Part
from webmcp.errors import Refusal

CANCEL_REASON = "The shopper withdrew from the contract."


def check(order: Order, units: Mapping[int, int] | None, *, in_time: bool = False) -> Statement:
    """Return the withdrawal as it would be, or refuse one that names no piece."""
    planned = statements.draft(order, units, in_time=in_time)
    if not planned.parts:
        raise Refusal("INVALID_INPUT", _("Choose at least one piece."))
    return planned


def withdraw(
    order: Order,
    units: Mapping[int, int] | None,
    *,
    name: str,
    key: str = "",
    received: datetime | None = None,
) -> list[Withdrawal]:
    """Record a withdrawal, acknowledge it and set its refund going. The same `key` does so once.

    The order and each addition that it touches get one. `received` is for staff, who record one
    that came by mail.
    """
    with status.locked(order) as order:
        if key and (known := statements.made_from(order).filter(key=key).order_by("order")):
            return list(known)
        holding.lock(order)
        statement = check(order, units, in_time=bool(received))
        sent = {"key": key, "name": name, "made_at": received or timezone.now()}
        # Additions go first, or the order's cancellation would say that they stand.
        made = [_take(each, statement, sent) for each in reversed(statement.chosen)]
    return made[::-1]


def _take(planned: Draft, statement: Statement, sent: Mapping[str, Any]) -> Withdrawal:
    order = planned.order
    reduces = planned.left_to_pay is not None
    made = order.withdrawals.create(
        **sent,
        whole=planned.whole,
        amount=planned.amount,
        shipping=planned.shipping,
        deferred=planned.unsent and not reduces,
        late=planned.late,
    )
    WithdrawnLine.objects.bulk_create(
        WithdrawnLine(
            withdrawal=made,
            line=p.line,
            **p.line.titles,
            quantity=p.quantity,
            shipped=p.shipped,
        )
        for p in planned.parts
    )
    entries.withdrew(made).record(order)
    kept = [] if order.adds_to_id else statement.kept_additions
    emails.to_shopper("withdrawn", order, withdrawal=made, draft=planned, kept=kept)
    emails.to_owner("new_withdrawal", order, withdrawal=made, draft=planned)
    if planned.shipped:
        for part in planned.parts:
            _expect_back(made, part)
        if not summaries.refunds_stopped(order):
            _settle_gift_cards(made)
    if reduces:
        reducing.take_off(order, planned.units)
        reducing.pay_if_covered(order)
    elif planned.unpaid and planned.whole:
        cancelling.cancel(order, reason=CANCEL_REASON, notify=False)
    elif made.deferred and not (planned.unpaid or summaries.refunds_stopped(order)):
        refunds.settle_deferred(order)
    return made


def _settle_gift_cards(made: Withdrawal) -> None:
    """Refund a withdrawal's gift cards at once, since nothing comes back."""
    if cards := list(made.returns.filter(line__gift_card=True)):
        for asked in cards:
            returns.receive(asked, restock=False)
        returns.refund(*cards)


def _expect_back(made: Withdrawal, part: Part) -> None:
    """Open a return for the units. Those that are in an ordinary return already move over."""
    line = part.line
    fresh = min(part.shipped, refunds.free_units(line) - line.to_send)
    ordinary = [r for r in line.returns.all() if r.status in r.OPEN and not r.withdrawal_id]
    if fresh:
        made.returns.create(line=line, **line.titles, size=line.size, quantity=fresh)
    wanted = part.shipped - fresh
    for asked in ordinary:
        if not (moved := min(wanted, asked.quantity)):
            break
        if moved < asked.quantity:
            rest = copy(asked)
            rest.pk, rest.quantity = None, asked.quantity - moved
            rest.save()
        status.write(asked, withdrawal=made, quantity=moved, exchange_size="")
        wanted -= moved


def settle(withdrawal: Withdrawal, *, restock: bool) -> None:
    """Receive what is still expected of a withdrawal, and make one refund for all of it."""
    with status.locked(withdrawal.order) as order:
        if order.withdrawals.filter(pk=withdrawal.pk, deferred=True).exists():
            refunds.settle_deferred(order)
            return
        coming = list(withdrawal.returns.filter(status__in=ReturnRequest.OPEN))
        if not coming:
            raise Refusal("INVALID_INPUT", "That withdrawal has nothing left to refund.")
        for asked in coming:
            if asked.status == ReturnRequest.Status.REQUESTED:
                returns.receive(asked, restock=restock)
        returns.refund(*coming)


def unsettled() -> QuerySet[Withdrawal]:
    """Return the withdrawals for which the shopper does not have her money yet, oldest first."""
    coming = ReturnRequest.objects.filter(status__in=ReturnRequest.OPEN)
    owed = Refund.objects.exclude(status=Refund.Status.SENT)
    return Withdrawal.objects.filter(
        Q(deferred=True, order__status__in=summaries.PAID)
        | Q(pk__in=coming.exclude(withdrawal=None).values("withdrawal"))
        | Q(pk__in=owed.exclude(withdrawal=None).values("withdrawal"))
    ).order_by("made_at")
