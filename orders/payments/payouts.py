"""Moving a refund's money, and keeping its status true."""

from uuid import uuid4

from django.db import transaction
from django_tasks import task

from catalog import shelf
from orders.models import Method, Refund
from orders.payments import gateway
from orders.services import letters
from webmcp.errors import Refusal

Status = Refund.Status


def begin(refund: Refund) -> None:
    """In the refund's transaction, so it only queues the work."""
    if refund.payment.method == Method.DEMO_CARD or not refund.amount:
        Refund.objects.filter(pk=refund.pk).update(status=Status.SENT)
    elif refund.payment.method == Method.STRIPE:
        send.enqueue(refund.pk)
    else:
        letters.to_owner("refund_due", refund.order, refund=refund)


@task(priority=60)
def send(refund_id: int) -> bool:
    """Gives whether Stripe answered. If it did not, the upkeep tries again."""
    due = Refund.objects.filter(pk=refund_id, status=Status.DUE)
    if refund := due.select_related("order", "payment").first():
        with shelf.visit():
            try:
                follow(refund, gateway.send_refund(refund))
            except gateway.GatewayError as error:
                if error.final:
                    _fail(refund, str(error))
                return error.final
    return True


def follow(refund: Refund, told: gateway.Object) -> None:
    """A refund can fail after it has succeeded, but never the other way round."""
    if told["status"] in ("failed", "canceled"):
        _fail(refund, told.get("failure_reason") or told["status"])
    else:
        due = Refund.objects.filter(key=refund.key, status=Status.DUE)
        due.update(status=Status.SENT, reference=told["id"])


@transaction.atomic
def _fail(refund: Refund, problem: str) -> None:
    standing = Refund.objects.filter(key=refund.key, problem="")
    if standing.update(status=Status.FAILED, problem=problem[:200]):
        letters.to_owner("refund_due", refund.order, refund=refund, problem=problem)


@transaction.atomic
def retry(refund: Refund) -> None:
    failed = Refund.objects.filter(pk=refund.pk, status=Status.FAILED)
    if not failed.update(status=Status.DUE, key=uuid4(), problem="", reference=""):
        raise Refusal("INVALID_INPUT", "Only a failed refund can be tried again.")
    send.enqueue(refund.pk)


def by_hand(refund: Refund) -> bool:
    """Whether staff must pay it back themselves."""
    manual = refund.status == Status.DUE and refund.payment.method != Method.STRIPE
    return manual or refund.status == Status.FAILED


def mark_sent(refund: Refund) -> None:
    unchanged = Refund.objects.filter(key=refund.key, status=refund.status)
    if not (by_hand(refund) and unchanged.update(status=Status.SENT)):
        raise Refusal("INVALID_INPUT", "That refund is not waiting for you.")
