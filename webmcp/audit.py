"""The append-only log of calls."""

import json
import logging
import time
from datetime import timedelta
from typing import Any

from django.db import DatabaseError
from django.http import HttpRequest
from django.utils import timezone

from webmcp.conf import option
from webmcp.limits import Limit, client_of
from webmcp.models import ToolCall
from webmcp.redact import redact
from webmcp.remote import remote_of
from webmcp.visitor import visitor_id

logger = logging.getLogger(__name__)
MAX_ARGUMENTS_LENGTH = 4_000
#: Calls that did nothing are logged only up to these limits, so that they cannot fill the log.
REFUSALS = Limit("logged-refusals", each=200, crowd=10, seconds=3600)
FLOODS = Limit("logged-floods", each=1, crowd=5, seconds=60)


def record(
    request: HttpRequest,
    *,
    tool: str,
    caller: str,
    arguments: Any,
    outcome: str,
    started: float,
    flag: str = "",
) -> None:
    """Log a call. `started` is a `time.perf_counter()` reading."""
    if _one_too_many(request, outcome):
        return
    text, remote = json.dumps(redact(arguments)), remote_of(request)
    try:
        ToolCall.objects.create(
            tool=json.dumps(tool)[1:-1][:64],
            caller=caller,
            visitor=visitor_id(request),
            account=str(request.user.pk or ""),
            agent=remote.agent if remote else "",
            grant=remote.grant if remote else "",
            arguments=text if len(text) <= MAX_ARGUMENTS_LENGTH else '"(too long to keep)"',
            outcome=outcome,
            milliseconds=round((time.perf_counter() - started) * 1000, 2),
            flag=flag,
        )
    except DatabaseError:  # what the call did is done, so its caller must still hear of it
        logger.exception("Could not write the audit log")


def _one_too_many(request: HttpRequest, outcome: str) -> bool:
    if outcome == "RATE_LIMITED":
        return FLOODS.exceeded(client_of(request))
    return (
        outcome != "OK"
        and not outcome.startswith("CONFIRMATION_")
        and REFUSALS.exceeded(client_of(request))
    )


def prune() -> int:
    cutoff = timezone.now() - timedelta(days=option("AUDIT_DAYS"))
    return ToolCall.objects.filter(at__lt=cutoff).expire()
