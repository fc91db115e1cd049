from datetime import timedelta

from django.utils import timezone

from agentia.agents.ucp.models import Session
from cart.models import Bag

BATCH = 500
#: For which an expired checkout still reads as cancelled.
GRACE = timedelta(days=1)


def run() -> None:
    _report_overdue()
    _prune()


def _report_overdue() -> None:
    """Report the changes whose process died between their commit and their report."""
    changed = Session.objects.filter(changed_at__isnull=False).values_list("order", flat=True)
    for order_id in list(changed[:BATCH]):
        from agentia.agents.ucp import webhooks  # pydantic, which most processes never need

        webhooks.report(order_id)


def _prune() -> None:
    """Delete what has expired. A checkout that has an order stays with it, less the buyer."""
    ended = Session.objects.filter(expires_at__lt=timezone.now() - GRACE)
    if visitors := list(ended.values_list("visitor", flat=True)[:BATCH]):
        ended.filter(visitor__in=visitors, order=None).delete()
        ended.filter(visitor__in=visitors).update(asked={}, notices=[], expires_at=None)
        in_use = Session.objects.filter(visitor__in=visitors, expires_at__isnull=False)
        unused = Bag.objects.filter(visitor__in=visitors)
        unused.exclude(visitor__in=in_use.values("visitor")).delete()
