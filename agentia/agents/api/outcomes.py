"""How a call that waited for approval has ended, for a caller that asks by its `approvalId`."""

from uuid import UUID

from django.urls import resolve

from webmcp import handover
from webmcp.errors import Result, failure
from webmcp.models import Consent

UNANSWERED = "Nobody approved this in time, so nothing was done. Ask again, with a new key."
UNKNOWN = (
    "This token has no such approval, or it ended over a day ago. "
    "Check whether it was done before you ask again."
)


def outcome(*, grant: str, approval_id: str) -> Result:
    """Return the call's result, or that it still waits. If she was asked anew, follow that."""
    try:
        handed = Consent.objects.filter(grant=grant, pk=UUID(approval_id)).first()
    except ValueError:
        handed = None
    while handed and (again := (handed.reply or {}).get("again")):
        handed = handover.find(resolve(again).kwargs["key"])
    if handed is None:
        return failure("APPROVAL_NOT_FOUND", UNKNOWN)
    if handover.is_open(handed):
        return handover.waiting(handed)
    return handed.reply["result"] if handed.reply else failure("CONFIRMATION_STALE", UNANSWERED)
