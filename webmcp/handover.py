"""Consents that a remote agent asks for, and that the person answers on a page of the site.

The agent hands her a link. What she will be shown is stored with the call, so opening the link
changes nothing. `dispatch.answer_link` acts on her answer.
"""

import copy
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urljoin
from uuid import UUID

from django.core.signing import BadSignature, Signer
from django.db.models import Q, QuerySet
from django.dispatch import Signal
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone, translation

from webmcp import conf, consent, output, remote
from webmcp.consent import Summary
from webmcp.errors import Result, failure
from webmcp.models import Consent
from webmcp.redact import Public
from webmcp.registry import Tool
from webmcp.remote import Remote, remote_of
from webmcp.visitor import visitor_id

#: Sent with `consent` when a link is first made.
asked = Signal()

WAITING = (
    "Nothing is done yet. Give the person approvalUrl, where they confirm or decline. Do not "
    "open it yourself. Then repeat this call, with the same arguments, for the outcome."
)
#: The keys of a result that waits for the person, as a shape of `webmcp.output`.
OUTPUT = {"approvalUrl": output.URL, "approvalId": str, "expiresAt": str}
#: What an outcome gains for a caller with `replay_seconds`, who may have meant a new call.
REPEATED = {"confirmedAt": output.described(str, "It was done then, and not again by this call.")}
KEPT_AFTER_EXPIRY = timedelta(hours=1)


def _signer() -> Signer:
    return Signer(salt=__name__, sep=".")


def path_of(handed: Consent) -> str:
    """Return the page where a consent is answered. The database alone does not give it away."""
    return reverse(caller_of(handed).approval_route, args=[_signer().sign(handed.pk.hex)])


def find(key: str) -> Consent | None:
    """Return the consent that a link's key names, unless it is forged or has been pruned."""
    try:
        return Consent.objects.exclude(expires_at=None).get(pk=UUID(_signer().unsign(key)))
    except (BadSignature, Consent.DoesNotExist):
        return None


def caller_of(handed: Consent) -> Remote:
    stored = handed.handover["caller"]
    return Remote(**stored | {"scopes": frozenset(stored["scopes"])})


def summary_of(handed: Consent) -> Summary:
    return Summary(**handed.handover["summary"])


def is_in_language(handed: Consent) -> bool:
    """Tell whether the stored summary is in the language in use."""
    return handed.handover["language"] == translation.get_language()


def is_open(handed: Consent) -> bool:
    return handed.status == Consent.Status.PENDING and not consent.expired(handed)


def open_for(user: Any) -> QuerySet[Consent]:
    """Return the links that an account can still answer, the newest first."""
    waiting = Consent.objects.filter(status=Consent.Status.PENDING, expires_at__gt=timezone.now())
    return waiting.filter(account=str(user.pk)).order_by("-asked_at")


def may_answer(request: HttpRequest, handed: Consent) -> bool:
    """Tell whether this is a browser, and signed in to the account if the call is for one."""
    return remote_of(request) is None and handed.account in ("", str(request.user.pk))


def is_answerer(request: HttpRequest, handed: Consent) -> bool:
    """Tell whether this is the account's browser, or the one that answered for a guest."""
    return may_answer(request, handed) and (
        bool(handed.account) or handed.answered_by == visitor_id(request)
    )


def as_caller(request: HttpRequest, handed: Consent) -> HttpRequest:
    """Return the answering browser's request as the agent's own, for the call to run with.

    It keeps the browser's address, so limits count the person's network and not the platform's.
    """
    own = copy.copy(request)
    own.__dict__.pop("actor", None)  # what the site has worked out for the browser
    remote.bind(own, caller_of(handed), request.user if handed.account else None)
    own.session.update(handed.handover["session"])
    return own


def ask(
    request: HttpRequest, item: Tool, arguments: dict[str, Any], summary: Summary, *, again: bool
) -> tuple[Consent, bool]:
    """Store the call with what its page will show, unless it is open already, and tell if new."""
    caller, now = remote_of(request), timezone.now()
    assert caller is not None
    same = {
        "owner": consent.owner_of(request),
        "call": consent.digest(item.name, arguments),
        "shown": consent.shown(request, item, summary),
        "status": Consent.Status.PENDING,
    }
    Consent.objects.filter(**same, expires_at__lte=now).update(status=Consent.Status.WITHDRAWN)
    stored = {"handle": "", "is_new": False, "platform": "", "scopes": sorted(caller.scopes)}
    handed, created = Consent.objects.get_or_create(
        **same,
        defaults={
            "tool": item.name,
            "arguments": arguments,
            "caller": caller.channel,
            "account": str(request.user.pk or ""),
            "grant": caller.grant,
            "expires_at": now + timedelta(seconds=caller.approval_seconds),
            "handover": {
                "caller": asdict(caller) | stored,
                "session": dict(request.session),
                "summary": asdict(summary),
                "language": translation.get_language(),
                "again": again,
            },
        },
    )
    if created:
        asked.send(Consent, consent=handed)
    return handed, created


def waiting(handed: Consent) -> Result:
    """Return what the agent is told while a link waits for its answer."""
    return failure(
        "CONFIRMATION_REQUIRED",
        WAITING,
        approvalUrl=Public(urljoin(caller_of(handed).origin, path_of(handed))),
        approvalId=handed.pk.hex,
        expiresAt=handed.expires_at and handed.expires_at.isoformat(timespec="seconds"),
    )


def claim(request: HttpRequest, handed: Consent) -> bool:
    """Tell whether this is a link's first answer, and read it afresh. Call in a transaction.

    A second answer waits at the update until the first has committed its outcome.
    """
    pending = Consent.objects.filter(pk=handed.pk, status=Consent.Status.PENDING)
    first = pending.filter(expires_at__gt=timezone.now()).update(
        status=Consent.Status.ANSWERED, answered_at=timezone.now(), answered_by=visitor_id(request)
    )
    handed.refresh_from_db()
    return bool(first)


def replay(request: HttpRequest, item: Tool, arguments: dict[str, Any]) -> Result | None:
    """Return the outcome of this same call, if it was answered and nothing has changed since.

    A failure is reported once. After that the person may be asked again.
    """
    since = timezone.now() - timedelta(seconds=conf.option("OUTCOME_SECONDS"))
    same = Consent.objects.filter(
        owner=consent.owner_of(request), call=consent.digest(item.name, arguments)
    )
    last = same.filter(answered_at__gte=since).order_by("-answered_at").first()
    if last is None or last.reply is None or last.replay_state != consent.state_of(request, item):
        return None
    result = last.reply["result"]
    if not result["success"]:
        consent.settle(last, last.reply)
        return result
    if caller_of(last).replay_seconds:
        if _was_heard_long_ago(last):
            return None
        result = result | {"confirmedAt": _moment(last.answered_at)}
    return result | item.restate(request, result) if item.restate else result


def _was_heard_long_ago(answered: Consent) -> bool:
    """Note when the agent first hears an outcome. Well after that, the same call is a new wish."""
    assert answered.reply is not None
    now = timezone.now().timestamp()
    if "heard" not in answered.reply:
        consent.settle(
            answered, answered.reply | {"heard": now}, replay_state=answered.replay_state
        )
    return now - answered.reply.get("heard", now) > caller_of(answered).replay_seconds


def _moment(when: datetime | None) -> str:
    return timezone.localtime(when).isoformat(timespec="seconds")


def withdraw(**which: Any) -> None:
    """Close the open links that the filter names, such as `grant=` for a token that has ended."""
    waiting = Consent.objects.filter(status=Consent.Status.PENDING).exclude(expires_at=None)
    waiting.filter(**which).update(status=Consent.Status.WITHDRAWN)


def prune() -> int:
    """Delete the links whose time, or whose outcome's time, is over."""
    now = timezone.now()
    unanswered = Q(answered_at=None, expires_at__lt=now - KEPT_AFTER_EXPIRY)
    told = Q(answered_at__lt=now - timedelta(seconds=conf.option("OUTCOME_SECONDS")))
    return Consent.objects.exclude(expires_at=None).filter(unanswered | told).delete()[0]
