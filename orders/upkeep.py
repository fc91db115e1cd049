"""Each minute: expire unpaid orders, and catch up with Stripe and with unsent documents."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from orders.documents import issuing
from orders.models import Dispute, Document, Method, Order, Payment, Refund
from orders.payments import gateway
from orders.services import allowance, cancelling, holding, payouts
from orders.stripe import disputes, sessions

logger = logging.getLogger(__name__)

MAX_ROWS = 200  # of each kind, in a round
MAX_SECONDS = 10  # on each kind, so that an outage at Stripe holds up nothing else
FIRST_TRY = timedelta(minutes=2)  # left to a refund's or a document's own task
REFUND_CHECK = timedelta(hours=1)
DISPUTE_CHECK = timedelta(days=1)


def run() -> None:
    allowance.forget_settled()
    now = timezone.now()
    overdue = Order.objects.filter(status=Order.Status.PENDING, pay_by__lte=now)
    _each(overdue.filter(payment_session=""), lambda order: cancelling.expire(order, due=now))
    _each(overdue.exclude(payment_session=""), sessions.expire)
    by_card = Order.objects.filter(status=Order.Status.PENDING, payment_method=Method.STRIPE)
    _each(by_card.filter(reserved=False), _close_if_sold_out)
    refunds = Refund.objects.filter(payment__method=Method.STRIPE).select_related("payment__order")
    due = refunds.filter(status=Refund.Status.DUE, made_at__lte=now - FIRST_TRY)
    _each(due, lambda refund: payouts.send.call(refund.pk))
    unasked = Q(asked_at=None) | Q(asked_at__lte=now - REFUND_CHECK)
    _each(refunds.filter(unasked, status__in=[Refund.Status.PENDING, Refund.Status.HELD]), _check)
    quiet = Dispute.objects.exclude(status__in=Dispute.CLOSED).filter(
        stated_at__lte=now - DISPUTE_CHECK
    )
    _each(Payment.objects.filter(pk__in=quiet.values("payment")), disputes.ask)
    unsent = Document.objects.filter(sent=False, recorded_at__lte=now - FIRST_TRY)
    _each(unsent, lambda document: issuing.send_all.call(document.order_id))


def _close_if_sold_out(order: Order) -> None:
    """Close the payment page of an order that could only be refunded if it were paid."""
    if holding.shortage(order):
        sessions.take_back(order)


def _check(refund: Refund) -> None:
    Refund.objects.filter(pk=refund.pk).update(asked_at=timezone.now())
    if refund.status == Refund.Status.HELD:
        disputes.ask(refund.payment)
    else:
        payouts.ask(refund)


def _each(rows: QuerySet[Any], act: Callable[[Any], None]) -> None:
    """Act on rows in random order, so that one which always fails keeps no other waiting."""
    deadline = time.monotonic() + MAX_SECONDS
    for row in rows.order_by("?")[:MAX_ROWS]:
        try:
            act(row)
        except gateway.GatewayError:
            pass  # the gateway has logged it, and the row waits for the next round
        except Exception:
            logger.exception("The upkeep of %s %s failed", row._meta.verbose_name, row.pk)
        if time.monotonic() > deadline:
            break
