"""Stored consents: what the person was shown, and the one outcome of their answer."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from webmcp import conf
from webmcp.errors import failure
from webmcp.models import Consent
from webmcp.page import current_caller, page_of
from webmcp.registry import Tool
from webmcp.remote import remote_of
from webmcp.visitor import visitor_id

Row = tuple[str, str]

OPEN = "The person has not answered, so nothing is done yet. Repeat the call to wait for them."
UNANSWERED = "Nobody answered in time, so nothing was done. Repeat the call to ask again."


@dataclass(frozen=True)
class Summary:
    """All that the dialog shows. If any of it changes before the click, the call is refused."""

    title: str
    lines: Sequence[Row] = ()
    #: The last of these stays in sight beside the buttons.
    totals: Sequence[Row] = ()
    facts: Sequence[Row] = ()
    note: str = ""
    #: Not shown. The tool finds it in `current_call().confirmed`, to hold itself to these terms.
    terms: str = ""
    #: The name of the button that confirms, where "Confirm" would not say enough.
    button: str = ""
    #: Pages to read first, each a name and an address. They open beside the dialog.
    links: Sequence[Row] = ()


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def state_of(request: HttpRequest, item: Tool) -> str:
    # A link outlives much that its agent does meanwhile, so only its own tool's state counts.
    caller = remote_of(request)
    shared = caller.attempt if caller else conf.hook("STATE", request)
    return digest(shared, item.state and item.state(request))


def shown(request: HttpRequest, item: Tool, summary: Summary) -> str:
    return digest(asdict(summary), state_of(request, item))


def owner_of(request: HttpRequest) -> str:
    return f"{visitor_id(request)}:{request.user.pk or ''}"


def _own(request: HttpRequest) -> QuerySet[Consent]:
    return Consent.objects.filter(owner=owner_of(request))


def expired(consent: Consent) -> bool:
    if consent.expires_at:
        return timezone.now() >= consent.expires_at
    return timezone.now() - consent.asked_at > timedelta(seconds=conf.option("CONSENT_SECONDS"))


def ask(
    request: HttpRequest, item: Tool, arguments: dict[str, Any], summary: Summary, *, again: bool
) -> dict[str, str]:
    """Store the call, or find it stored, and give the shim its dialog."""
    consent, created = Consent.objects.get_or_create(
        owner=owner_of(request),
        call=digest(item.name, arguments),
        shown=shown(request, item, summary),
        status=Consent.Status.PENDING,
        defaults={
            "tool": item.name,
            "arguments": arguments,
            "caller": current_caller(),
            "page": page_of(request).path,
        },
    )
    if not created:  # the same summary is being shown afresh
        Consent.objects.filter(pk=consent.pk).update(asked_at=timezone.now())
    url = _confirm_url(consent)
    context = {"summary": summary, "again": again, "url": url, "user": request.user}
    return {
        "url": url,
        "decline": reverse("webmcp:decline", args=[consent.pk]),
        "withdraw": reverse("webmcp:withdraw", args=[consent.pk]),
        "html": render_to_string("webmcp/consent.html", context),
    }


def open_dialogs(request: HttpRequest) -> set[str]:
    """Return the `url` of each dialog that this visitor can still answer."""
    pending = _own(request).filter(status=Consent.Status.PENDING)
    return {_confirm_url(consent) for consent in pending if not expired(consent)}


def _confirm_url(consent: Consent) -> str:
    return reverse("webmcp:confirm", args=[consent.pk])


def to_prove(request: HttpRequest, consent_id: UUID) -> Summary | None:
    """Return what a proof must be bound to, while the visitor's consent is unanswered."""
    waiting = _own(request).filter(pk=consent_id, status=Consent.Status.PENDING).first()
    return Summary(waiting.tool, terms=waiting.shown) if waiting else None


def claim(request: HttpRequest, consent_id: UUID) -> tuple[Consent | None, bool]:
    """Return the visitor's consent, and whether this is its first answer. Call in a transaction.

    A second answer waits at the update until the first has committed its outcome.
    """
    own = _own(request).filter(pk=consent_id)
    pending = own.filter(status=Consent.Status.PENDING)
    first = pending.update(status=Consent.Status.ANSWERED, answered_at=timezone.now())
    return own.first(), bool(first)


def withdraw(request: HttpRequest, consent_id: UUID, reply: dict[str, Any]) -> None:
    """Close the visitor's consent with this reply, unless it has been answered."""
    pending = _own(request).filter(pk=consent_id, status=Consent.Status.PENDING)
    pending.update(status=Consent.Status.WITHDRAWN, reply=reply)


def settle(consent: Consent, reply: dict[str, Any], *, replay_state: str = "") -> None:
    Consent.objects.filter(pk=consent.pk).update(reply=reply, replay_state=replay_state)


def last_answered(request: HttpRequest, *, seconds: int) -> Consent | None:
    recent = _own(request).filter(answered_at__gte=timezone.now() - timedelta(seconds=seconds))
    return recent.order_by("-answered_at").first()


def replay(request: HttpRequest, item: Tool, arguments: dict[str, Any]) -> dict[str, Any] | None:
    """Return the stored reply, if this call repeats the one just answered and nothing changed."""
    last = last_answered(request, seconds=conf.option("REPLAY_SECONDS"))
    if last is None or last.call != digest(item.name, arguments) or last.reply is None:
        return None
    if last.replay_state != state_of(request, item):
        return None
    if last.reply["result"].get("error") == "CONFIRMATION_DECLINED":
        settle(last, last.reply)  # a no is reported once; after that the person may be asked again
    return last.reply


def late_outcome(request: HttpRequest) -> dict[str, Any] | None:
    """Return what came of the latest dialog, which may still be open, for an agent that asks."""
    since = timezone.now() - timedelta(seconds=conf.option("CONSENT_SECONDS") * 2)
    dialogs = _own(request).annotate(at=Coalesce("answered_at", "asked_at")).filter(at__gte=since)
    if (last := dialogs.order_by("-at").first()) is None:
        return None
    if last.reply:
        result = last.reply["result"]
    elif expired(last):
        result = failure("CONFIRMATION_STALE", UNANSWERED)
    else:
        result = failure("CONFIRMATION_REQUIRED", OPEN)
    return {"tool": last.tool, "result": result}


def prune() -> int:
    """Delete dialogs' consents soon after they stop being useful, since they hold addresses."""
    kept = conf.option("CONSENT_SECONDS") * 2 + conf.option("REPLAY_SECONDS")
    old = Consent.objects.filter(asked_at__lt=timezone.now() - timedelta(seconds=kept))
    return old.filter(expires_at=None).delete()[0]
