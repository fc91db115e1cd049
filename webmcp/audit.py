"""The append-only log of every call."""

import json
import logging
import time
from datetime import timedelta
from typing import Any

from django.db import DatabaseError
from django.http import HttpRequest
from django.utils import timezone

from webmcp.conf import option
from webmcp.models import ToolCall
from webmcp.redact import redact
from webmcp.visitor import visitor_id

logger = logging.getLogger(__name__)
LONGEST_ARGUMENTS = 4_000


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
    """`started` is a `time.perf_counter()` reading."""
    text = json.dumps(redact(arguments))
    try:
        ToolCall.objects.create(
            tool=json.dumps(tool)[1:-1][:64],
            caller=caller,
            visitor=visitor_id(request),
            account=str(request.user.pk or ""),
            arguments=text if len(text) <= LONGEST_ARGUMENTS else '"(too long to keep)"',
            outcome=outcome,
            milliseconds=round((time.perf_counter() - started) * 1000, 2),
            flag=flag,
        )
    except DatabaseError:  # what the call did is done, so its caller must still hear of it
        logger.exception("Could not write the audit log")


def prune() -> int:
    cutoff = timezone.now() - timedelta(days=option("AUDIT_DAYS"))
    return ToolCall.objects.filter(at__lt=cutoff).expire()
