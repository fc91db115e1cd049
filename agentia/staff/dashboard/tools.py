from django.http import HttpRequest

from agentia.accounts.staff_scopes import READ
from agentia.staff.dashboard import waiting
from agentia.staff.toolkit.declaring import GROUP, gate
from webmcp.errors import Refusal, Result
from webmcp.output import one_of
from webmcp.page import address
from webmcp.registry import tool

GATES = [
    gate(permission, READ) for permission in dict.fromkeys(q.permission for q in waiting.QUEUES)
]
KIND = one_of(*(queue.key for queue in waiting.QUEUES))


def sees_any_queue(request: HttpRequest) -> Refusal | None:
    return GATES[0](request) if all(check(request) for check in GATES) else None


@tool(
    group=GROUP,
    private=True,
    available=sees_any_queue,
    scope=READ,
    read_only=True,
    output={"waiting": [{"kind": KIND, "count": int, "url": str}], "clear": [KIND]},
)
def get_waiting_work(request: HttpRequest) -> Result:
    """Count what waits for this person: orders to ship or collect, returns, refunds to pay back,
    disputes, failed mail and more. `clear` names the kinds with none."""
    counts = waiting.counts(request.user)
    return {
        "waiting": [
            {"kind": queue.key, "count": total, "url": address(queue.url)}
            for queue, total in counts
            if total
        ],
        "clear": [queue.key for queue, total in counts if not total],
    }
