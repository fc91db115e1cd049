"""What the admin's home shows to a member of staff, by her permissions."""

from typing import Any

from django.conf import settings

from agentia.staff.dashboard import checklist, figures, waiting


def context_for(user: Any) -> dict[str, Any]:
    counts = waiting.counts(user)
    pending = [count for count in counts if count.total]
    keys = {count.queue.key for count in pending}
    context: dict[str, Any] = {"has_queues": bool(counts), "waiting": pending}
    if user.has_perm("orders.view_order"):
        context |= {"trade": figures.trade(), "days": figures.DAYS, "has_samples": settings.DEMO}
    if "toShip" in keys:
        context["to_ship"] = figures.next_to_ship()
    if "withdrawals" in keys:
        context["to_refund"] = figures.next_to_refund()
    if user.has_perm("catalog.view_product"):
        context["low_stock"] = figures.low_stock()
    if user.has_perm("shop.change_shop"):
        steps = checklist.steps()
        done = sum(step.done for step in steps)
        launching = done < len(steps) and not settings.DEMO
        context |= {"steps": steps, "steps_done": done, "launching": launching}
    return context
