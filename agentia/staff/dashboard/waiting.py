"""All that waits for staff. Each kind's link opens exactly the rows that it counts."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from agentia.fittings.models import Fitting
from agentia.staff.toolkit import approvals
from agentia.webhooks.models import Delivery
from orders.documents.ledger import Period
from orders.models import Dispute, Order, Refund, ReturnRequest, Withdrawal
from orders.services import fulfilment, waiting, withdrawals
from shop import mail


class Queue(NamedTuple):
    key: str
    title: str
    #: Empty for all staff.
    permission: str
    #: Takes the member of staff who is looking.
    rows: Callable[[Any], QuerySet[Any]]
    page: str
    query: dict[str, Any]
    #: Whether it means that something has gone wrong.
    is_trouble: bool = False

    @property
    def url(self) -> str:
        return f"{reverse(self.page)}?{urlencode(self.query)}".rstrip("?")


class Count(NamedTuple):
    queue: Queue
    total: int


def _listed(
    key: str, title: str, model: Any, query: dict[str, Any], rows: Any = None, **more: bool
) -> Queue:
    """Describe rows of an admin list. Without a function of `rows`, the query is their lookups."""
    app, name = model._meta.app_label, model._meta.model_name

    def narrowed(user: Any) -> QuerySet[Any]:
        return rows(model.objects.all()) if rows else model.objects.filter(**query)

    page = f"admin:{app}_{name}_changelist"
    return Queue(key, title, f"{app}.view_{name}", narrowed, page, query, **more)


def _today(fittings: Any) -> QuerySet[Fitting]:
    today = Period(timezone.localdate(), timezone.localdate(), timezone.get_current_timezone())
    return fittings.standing().filter(today.covers("starts"))


_STAFF = {"waiting": "staff"}
_MAIL = {"task_path": mail.deliver.module_path}
_FAILED_MAIL = _MAIL | {"status__exact": TaskResultStatus.FAILED}
# Only a new try has a time to run at. The queue gives other tasks the year 9999.
_DELAYED_MAIL = _MAIL | {"status__exact": TaskResultStatus.READY, "run_after__year__lt": 9000}
_FAILED_WEBHOOKS = {"status__exact": Delivery.Status.FAILED}
_TODAY = {"day": "today", "cancelled_at__isnull": True}
_UNPAID = {"status__exact": Order.Status.PENDING}

QUEUES = [
    Queue("approvals", "Your agent’s requests", "", approvals.asked_of, "staff_agent", {}),
    _listed("toShip", "Orders to ship", Order, {"waiting": "shipping"}, fulfilment.to_ship),
    _listed("toCollect", "Orders to collect", Order, {"waiting": "collection"}, waiting.to_collect),
    _listed("unpaid", "Orders awaiting payment", Order, _UNPAID),
    _listed("fittings", "Fittings today", Fitting, _TODAY, _today),
    _listed("returns", "Returns to settle", ReturnRequest, _STAFF, waiting.to_settle),
    _listed(
        *("withdrawals", "Withdrawals to refund", Withdrawal, {"waiting": "refund"}),
        lambda rows: withdrawals.unsettled(),
    ),
    _listed("refunds", "Refunds to pay back", Refund, _STAFF, waiting.to_pay_back),
    _listed("disputes", "Open disputes", Dispute, _STAFF, waiting.undecided, is_trouble=True),
    _listed("failedMail", "Failed mail", DBTaskResult, _FAILED_MAIL, is_trouble=True),
    _listed("delayedMail", "Mail being retried", DBTaskResult, _DELAYED_MAIL, is_trouble=True),
    _listed("failedWebhooks", "Failed webhooks", Delivery, _FAILED_WEBHOOKS, is_trouble=True),
]


def counts(user: Any) -> list[Count]:
    """Return how many of each kind are waiting, of the kinds that she may see."""
    permitted = (q for q in QUEUES if not q.permission or user.has_perm(q.permission))
    return [Count(queue, queue.rows(user).count()) for queue in permitted]
