"""The queue of messages: adding one, taking the next, and recording how a try went."""

import logging
import threading
from collections.abc import Callable, Collection, Iterator
from datetime import datetime, timedelta
from functools import partial
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import F, Min, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import task
from standardwebhooks import Webhook

from agentia.webhooks import endpoints
from agentia.webhooks.models import Delivery, Endpoint
from shop import mail, outbound

logger = logging.getLogger(__name__)

Status = Delivery.Status
#: Takes the address, the body, the message's id and the time, and gives the headers to send.
Signer = Callable[[str, bytes, str, datetime], dict[str, str]]
Outcome = outbound.Reply | outbound.OutboundError

# Seconds before each new try: about three days in all.
RETRY_WAITS = (5, 60, 300, 1800, *(hours * 3600 for hours in (2, 5, 10, 14, 20, 24)))
SECONDS = 10  # for an answer
LEASE = timedelta(seconds=60)  # after which a try whose worker died is made again
KEPT = timedelta(days=14)
MAX_LANES = 200  # looked at in one go
GONE = 410

#: Tells this process's sender, which rests while the shop sends no webhooks, to look again.
woken = threading.Event()


@task(priority=60)
def wake() -> None:
    """Wake a sender. As a task, this reaches the worker's process, and only after the commit."""
    woken.set()


def on_endpoint(**kwargs: object) -> None:
    wake.enqueue()


def is_in_use() -> bool:
    waiting = Delivery.objects.filter(status=Status.PENDING)
    return Endpoint.objects.filter(active=True).exists() or waiting.exists()


def enqueue(
    *,
    url: str,
    body: bytes,
    event_id: str,
    event: str,
    signer: Signer,
    subject: str = "",
    email: str = "",
) -> None:
    """Queue a message to an address that an agent gave, in the open transaction.

    `signer` is a function of a module, called at each try. `email` is that of the client whose
    details the body holds, so that erasing her account erases the message.
    """
    Delivery.objects.create(
        url=url,
        signer=f"{signer.__module__}.{signer.__name__}",
        lane=(urlsplit(url).hostname or "")[:255],
        event_id=event_id,
        event=event,
        subject=subject,
        body=body.decode(),
        mailbox=mail.mailbox_digest(email) if email else "",
    )
    wake.enqueue()


def due(*, busy: Collection[str] = ()) -> Iterator[Delivery]:
    """Yield the oldest due message of each lane that is not busy."""
    waiting = Delivery.objects.filter(status=Status.PENDING, due_at__lte=timezone.now())
    heads = waiting.exclude(lane__in=busy).values("signer", "lane").annotate(first=Min("pk"))
    # The owner's endpoints have no signer, so they come first.
    if ids := [head["first"] for head in heads.order_by("signer", "first")[:MAX_LANES]]:
        yield from waiting.filter(pk__in=ids).select_related("endpoint").order_by("pk")


def claim(delivery: Delivery) -> Callable[[], Outcome] | None:
    """Take a message for one try, and return that try, which needs no database.

    None means that another node has taken it, or that it can no longer be sent.
    """
    now = timezone.now()
    untaken = Delivery.objects.filter(pk=delivery.pk, status=Status.PENDING, due_at=delivery.due_at)
    if not untaken.update(due_at=now + LEASE, tried_at=now, attempts=F("attempts") + 1):
        return None
    delivery.attempts, delivery.tried_at = delivery.attempts + 1, now
    try:
        return _prepare(delivery, now)
    except outbound.OutboundError as error:
        record(delivery, error)
    except Exception:
        logger.exception("Could not sign the webhook %s", delivery.event_id)
        record(delivery, outbound.OutboundError("The shop could not sign the message."))
    return None


def _prepare(delivery: Delivery, now: datetime) -> Callable[[], Outcome]:
    body, endpoint = delivery.body.encode(), delivery.endpoint
    if delivery.signer:
        headers = import_string(delivery.signer)(delivery.url, body, delivery.event_id, now)
        return partial(_post, delivery.url, body, headers, outbound.allowed_for_agents())
    if endpoint is None or not endpoint.active:
        raise outbound.Forbidden("The endpoint is off.")
    headers = _standard_headers(endpoint, delivery, now)
    return partial(_post, endpoint.url, body, headers, settings.PRIVATE_HOSTS)


def _standard_headers(endpoint: Endpoint, delivery: Delivery, now: datetime) -> dict[str, str]:
    signatures = (
        Webhook(secret).sign(delivery.event_id, now, delivery.body) for secret in endpoint.secrets
    )
    return {
        "webhook-id": delivery.event_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }


def _post(url: str, body: bytes, headers: dict[str, str], allowed: Collection[str]) -> Outcome:
    if "content-type" not in map(str.lower, headers):
        headers = {"Content-Type": "application/json", **headers}
    try:
        return outbound.post(url, body, headers=headers, seconds=SECONDS, allowed=allowed)
    except outbound.OutboundError as error:
        return error


def record(delivery: Delivery, outcome: Outcome) -> None:
    """Close the message, or set the time of its next try."""
    code = outcome.status if isinstance(outcome, outbound.Reply) else 0
    arrived = 200 <= code < 300
    is_last = isinstance(outcome, outbound.Forbidden) or delivery.attempts > len(RETRY_WAITS)
    if arrived or is_last or code == GONE:
        status, due_at = Status.SENT if arrived else Status.FAILED, None
    else:
        status, due_at = Status.PENDING, timezone.now() + _wait(delivery, outcome)
    this_try = Delivery.objects.filter(pk=delivery.pk, tried_at=delivery.tried_at)
    this_try.update(status=status, due_at=due_at, answer=_describe(outcome))
    if delivery.endpoint and delivery.endpoint.active:
        endpoints.note_try(delivery.endpoint, arrived=arrived, gone=code == GONE)


def _wait(delivery: Delivery, outcome: Outcome) -> timedelta:
    asked = outcome.headers.get("Retry-After", "") if isinstance(outcome, outbound.Reply) else ""
    wished = min(int(asked), RETRY_WAITS[-1]) if asked.isdecimal() and len(asked) < 10 else 0
    return timedelta(seconds=max(RETRY_WAITS[delivery.attempts - 1], wished))


def _describe(outcome: Outcome) -> str:
    if isinstance(outcome, outbound.OutboundError):
        return str(outcome)[:300]
    said = " ".join(outcome.body.decode(errors="replace").replace("\0", "").split())
    return f"{outcome.status} {said}".strip()[:300]


def resend(deliveries: QuerySet[Delivery]) -> int:
    """Send these messages again now, under the same ids and with a full set of tries."""
    queued = deliveries.update(
        status=Status.PENDING, attempts=0, due_at=timezone.now(), tried_at=None
    )
    wake.enqueue()
    return queued


def prune() -> None:
    old = Delivery.objects.filter(created_at__lt=timezone.now() - KEPT)
    old.exclude(status=Status.PENDING).delete()
