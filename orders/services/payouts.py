"""Moving a refund's money, and keeping its status true."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from django_tasks import task

from orders.models import Method, Refund
from orders.payments import gateway
from orders.services import emails, status, timeline
from shop.current import visit
from webmcp.errors import Refusal

Status = Refund.Status

#: Stripe's error codes and failure reasons that mean a dispute.
DISPUTED = {"charge_disputed", "refund_disputed_payment", "charge_for_pending_refund_disputed"}
#: Those after which the shopper may have her money all the same.
PAID_ALREADY = {"charge_already_refunded", "amount_too_large", *DISPUTED}
#: Why a refund is under way, where it will not go on until someone acts.
WAITING_FOR = {
    "requires_action": "Stripe has asked the shopper by e-mail for her bank details.",
    "insufficient_funds": "Your Stripe balance is too low, and must be topped up.",
}


def check_undisputed(refund: Refund) -> None:
    claims_payment = refund.amount > refund.to_cards
    if claims_payment and any(dispute.stops_refunds for dispute in refund.payment.disputes.all()):
        message = "The payment is disputed at the bank, so it cannot be refunded for now."
        raise Refusal("INVALID_INPUT", message)


def begin(refund: Refund) -> None:
    """Start paying a refund out. This runs in its transaction, so it only queues the work."""
    check_undisputed(refund)
    if refund.payment.method == Method.DEMO_CARD or not refund.cash:
        Refund.objects.filter(pk=refund.pk).update(status=Status.SENT)
    elif refund.payment.method != Method.STRIPE:
        emails.to_owner("refund_due", refund.order, refund=refund)
    else:
        send.enqueue(refund.pk)


@task(priority=60)
def send(refund_id: int) -> None:
    """Ask Stripe to make a refund. If it gives no answer, the upkeep tries again."""
    due = Refund.objects.filter(pk=refund_id, status=Status.DUE)
    if refund := due.select_related("order", "payment").first():
        with visit():
            try:
                follow(refund, gateway.send_refund(refund))
            except gateway.GatewayError as error:
                if error.final:
                    _fail(refund, str(error), code=error.code, unverified=error.denied)


def ask(refund: Refund) -> None:
    """Learn how a refund stands at Stripe now."""
    if data := gateway.find_refund(refund):
        follow(refund, data, current=True)


@contextmanager
def _locked(refund: Refund) -> Iterator[Refund | None]:
    """Yield the refund as it now stands, unless another attempt has replaced this one."""
    with status.locked(refund.order):
        yield Refund.objects.filter(key=refund.key).select_related("order", "payment").first()


def follow(refund: Refund, data: gateway.Object, *, current: bool = False) -> None:
    """Act on a refund's state, which may be an old one unless `current` is set.

    A refund can fail after it has succeeded, but never the other way round.
    """
    if data["status"] in ("failed", "canceled"):
        reason = data.get("failure_reason") or data["status"]
        _fail(refund, reason.replace("_", " "), code=reason, reference=data["id"])
        return
    with _locked(refund) as now:
        if now is None or _has_failed(now):
            return
        heard = {"reference": data["id"], "unverified": False}
        if data["status"] == "succeeded":
            news = now.status != Status.SENT
            status.write(now, status=Status.SENT, problem="", **heard)
            if news:
                _record(now)
        elif current or now.status != Status.SENT:
            before = now.problem
            waiting = WAITING_FOR.get(data.get("pending_reason") or data["status"], "")
            status.write(now, status=Status.PENDING, problem=waiting, **heard)
            if waiting not in ("", before):
                emails.to_owner("refund_waiting", now.order, refund=now)


def _has_failed(refund: Refund) -> bool:
    """Tell whether Stripe has ended this attempt, even if the money has since gone otherwise."""
    return bool(refund.problem) and refund.status != Status.PENDING and not refund.unverified


def _fail(
    refund: Refund, problem: str, *, code: str, unverified: bool = False, reference: str = ""
) -> None:
    with _locked(refund) as now:
        if now is None or _has_failed(now):
            return
        if not reference and now.status not in (Status.DUE, Status.HELD):  # paid while we asked
            return
        status.write(
            now,
            status=Status.HELD if _awaits_dispute(now, code) else Status.FAILED,
            problem=problem[:200],
            unverified=unverified,
            reference=reference or now.reference,
            asked_at=None,
        )
        _record(now)
        emails.to_owner("refund_failed", now.order, refund=now, paid_already=code in PAID_ALREADY)


def _awaits_dispute(refund: Refund, code: str) -> bool:
    """Tell whether a dispute holds a refused refund. The refusal may be the first news of it."""
    known = list(refund.payment.disputes.all())
    return any(d.stops_refunds or d.unbooked for d in known) if known else code in DISPUTED


def may_retry(refund: Refund) -> bool:
    """Tell whether staff may send a refund again. One held by a known dispute resumes by itself."""
    if refund.status == Status.HELD:
        return not refund.payment.disputes.exists()
    return refund.status == Status.FAILED


def retry(refund: Refund) -> None:
    with _locked(refund) as now:
        if now is None or not may_retry(now):
            raise Refusal("INVALID_INPUT", "Only a failed refund can be tried again.")
        send_again(now)
        _record(now)


def send_again(refund: Refund) -> None:
    """Queue a refund that failed or was held. Call with its order locked.

    An attempt whose end is unknown keeps its key, so that it is found and not made twice.
    """
    if _has_failed(refund):
        status.write(refund, key=uuid4())
    status.write(refund, status=Status.DUE, problem="", reference="", unverified=False)
    send.enqueue(refund.pk)


def by_hand(refund: Refund) -> bool:
    """Tell whether staff must pay it back themselves."""
    manual = refund.status == Status.DUE and refund.payment.method != Method.STRIPE
    return manual or refund.status == Status.FAILED


def mark_sent(refund: Refund) -> None:
    with _locked(refund) as now:
        if not (now and now.status == refund.status and by_hand(now)):
            raise Refusal("INVALID_INPUT", "That refund is not waiting for you.")
        status.write(now, status=Status.SENT)
        _record(now)


def _record(refund: Refund) -> None:
    text = f"Refund of {timeline.amount(refund.cash, refund.order)}: "
    text += refund.get_status_display().lower()
    note = "" if refund.status == Status.SENT else refund.problem
    timeline.record(refund.order, timeline.Kind.PAYOUT, text, subject=refund, note=note)
