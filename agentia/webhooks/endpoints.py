"""The owner's endpoints: writing an event to those that want it, and watching their health."""

import json
import secrets
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import F
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from agentia.webhooks.models import Delivery, Endpoint, new_seed
from shop import changelog, mail
from shop.current import get_shop, snapshot

#: Takes whether the endpoint may have clients' details, and gives an event's `data`.
Describe = Callable[[bool], dict[str, Any]]

REPORT_AFTER = timedelta(hours=1)


def is_wanted(topic: str) -> bool:
    """Tell whether any endpoint listens to the topic, by no query once a process knows.

    `shop.current.setting` would never keep this, as it is only asked in the middle of a change.
    """
    kept = snapshot().settings
    if is_wanted not in kept:
        lists = Endpoint.objects.filter(active=True).values_list("topics", flat=True)
        kept[is_wanted] = {name for topics in lists for name in topics}
    return topic in kept[is_wanted]


def publish(event: str, describe: Describe, *, subject: str = "", email: str = "") -> None:
    """Queue an event such as "order.paid" in the open transaction, for all who listen to it."""
    topic = event.partition(".")[0]
    if is_wanted(topic):
        listening = [each for each in Endpoint.objects.filter(active=True) if topic in each.topics]
        _write(listening, event, describe, subject, email)


def send_test(endpoint: Endpoint) -> None:
    _write([endpoint], "test", lambda details: {"shop": get_shop().name}, "", "")


def _write(
    listening: Iterable[Endpoint], event: str, describe: Describe, subject: str, email: str
) -> None:
    event_id, now = f"msg_{secrets.token_hex(16)}", timezone.now()
    bodies = {
        details: json.dumps(
            {"type": event, "timestamp": now.isoformat(), "data": describe(details)},
            cls=DjangoJSONEncoder,
            separators=(",", ":"),
        )
        for details in {endpoint.client_details for endpoint in listening}
    }
    Delivery.objects.bulk_create(
        Delivery(
            endpoint=endpoint,
            lane=f"endpoint {endpoint.pk}",
            event_id=event_id,
            event=event,
            subject=subject[:80],
            body=bodies[endpoint.client_details],
            mailbox=mail.mailbox_digest(email) if email and endpoint.client_details else "",
        )
        for endpoint in listening
    )


def rotate_secret(endpoint: Endpoint) -> None:
    Endpoint.objects.filter(pk=endpoint.pk).update(
        former_seed=F("seed"), seed=new_seed(), rotated_at=timezone.now()
    )


def note_try(endpoint: Endpoint, *, arrived: bool, gone: bool) -> None:
    """Keep track of an outage. The owner hears of it once, when it has lasted."""
    row, now = Endpoint.objects.filter(pk=endpoint.pk), timezone.now()
    if arrived:
        if endpoint.failing_since:
            row.update(failing_since=None, reported=False)
        return
    with transaction.atomic():
        row.filter(failing_since=None).update(failing_since=now)
        if gone and row.filter(active=True).update(active=False):
            changelog.log_settings()
            _report(endpoint, gone=True)
        elif row.filter(reported=False, failing_since__lt=now - REPORT_AFTER).update(reported=True):
            _report(endpoint, gone=False)


def _report(endpoint: Endpoint, *, gone: bool) -> None:
    link = mail.absolute(reverse("admin:webhooks_endpoint_change", args=[endpoint.pk]))
    context = {"endpoint": endpoint, "gone": gone, "link": link}
    body = render_to_string("webhooks/failing.txt", context)
    mail.send(to=get_shop().email, subject=f"Webhooks to {endpoint} are failing", body=body)
