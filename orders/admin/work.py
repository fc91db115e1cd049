"""The page on which an order is worked."""

from dataclasses import replace
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from orders.admin import steps
from orders.documents import customs, recording
from orders.forms.billing import BillingPageFields
from orders.giftcards import selling
from orders.models import Order
from orders.services import (
    billing,
    fulfilment,
    overview,
    paying,
    payouts,
    refunds,
    shipments,
    status,
    summaries,
    taxes,
    timeline,
    withdrawal_rights,
    withdrawals,
)
from shop.actors import actor_of
from webmcp.errors import Refusal

Status = Order.Status
STALE = "This order has changed since that page was opened. Look again."
#: The forms that are drawn again with what was typed, after a refusal.
TYPED_FORMS = {
    "readdress": steps.ReaddressForm,
    "ship": steps.ShipForm,
    "rebill": BillingPageFields,
}
TYPED_KEY = "order_form"


def take_step(modeladmin: admin.ModelAdmin, request: HttpRequest, order: Order) -> HttpResponse:
    """Run the posted step, unless the order has changed since its page was drawn."""
    name, shown = request.POST.get("step", ""), request.POST.get("revision")
    if name not in steps.STEPS:
        raise Http404
    try:
        by = replace(actor_of(request), channel="admin")
        with timeline.acting(by), status.locked(order) as order:
            if not request.user.has_perm(steps.permission_for(name, order)):
                raise PermissionDenied
            if shown and shown != overview.revision(order):
                raise Refusal("STALE_REVISION", STALE)
            done = steps.STEPS[name].run(order, request.POST)
            modeladmin.log_change(request, order, done)
    except ValidationError as refusal:
        messages.error(request, f"{refusal.messages[0]} Nothing was changed.")
        if name in TYPED_FORMS and getattr(refusal, "code", "") != "STALE_REVISION":
            typed = {f.name: (f.data or "")[:500] for f in TYPED_FORMS[name](request.POST)}
            request.session[TYPED_KEY] = {"order": order.pk, "step": name, "typed": typed}
    else:
        messages.success(request, done)
    return redirect(request.path)


def show(modeladmin: admin.ModelAdmin, request: HttpRequest, order: Order) -> HttpResponse:
    """Draw the order, or the question that comes before refunding all of it."""
    revision = overview.revision(order)  # first, so that it is never newer than what is shown
    rows = overview.rows(order)
    documents, billed = order.documents.all(), billing.of_order(order)
    fitting = _fitting_steps(order, rows) | {"rebill": billing.may_change(order, documents)}
    may = {
        name: fitting.get(name, True) and request.user.has_perm(steps.permission_for(name, order))
        for name in steps.STEPS
    }
    made = list(order.refunds.select_related("payment"))
    context = modeladmin.admin_site.each_context(request) | {
        "title": f"Order {order}",
        "opts": modeladmin.opts,
        "order": order,
        "revision": revision,
        "rows": rows,
        "parcels": shipments.of(order),
        "returns": [(asked, row) for row in rows for asked in row.line.returns.all()],
        "payments": order.payments.all(),
        "card_moves": order.card_moves.select_related("card"),
        "disputes": order.disputes.all(),
        "open_disputes": summaries.open_disputes(order),
        "refunds": [(each, payouts.by_hand(each), payouts.may_retry(each)) for each in made],
        "refundable": order.total - summaries.refunded(order) - selling.spent(order),
        "shipping_left": refunds.shipping_left(order),
        "taxes": taxes.by_rate(order),
        "documents": documents,
        "billing": billed,
        "passes_customs": (declared := customs.is_needed(order)),
        "customs_lacks": list(customs.missing(order)) if declared and not order.shipped_at else [],
        "may": may,
        **_forms(request, order, vars(order) | billing.as_typed(order, billed)),
        **_withdrawals(order),
    }
    context["may_refund_all"] = may["refund"] and all(row.free == row.line.left for row in rows)
    if context["may_refund_all"] and request.GET.get("ask") == "refund":
        context["title"] = f"Refund all of order {order}?"
        return render(request, "admin/orders/order/refund_all.html", context)
    return render(request, "admin/orders/order/work.html", context)


def _fitting_steps(order: Order, rows: list[overview.Row]) -> dict[str, bool]:
    """Tell which steps the order's state allows. One that is not named is always allowed."""
    may_send, may_refund = not summaries.open_disputes(order), not summaries.refunds_stopped(order)
    paid = order.status in summaries.PAID and not summaries.is_refunded(order)
    surcharge_kept = not any(row.line.left for row in rows)
    return {
        "mark_paid": paying.may_mark_paid(order),
        "issue_documents": recording.may_catch_up(order),
        "ship": may_send and status.may_become(order, Status.SHIPPED),
        "ready": may_send and fulfilment.may_become_ready(order),
        "deliver": status.may_become(order, Status.DELIVERED),
        "readdress": status.cancellable(order) and not (order.collected or order.digital),
        "cancel": may_refund and status.cancellable(order),
        "refund": may_refund and paid and (any(row.free for row in rows) or surcharge_kept),
        "open_return": order.status in Order.SENT,
        "replace": may_send,
        "refund_return": may_refund,
        "settle_withdrawal": may_refund,
    }


def _withdrawals(order: Order) -> dict[str, Any]:
    made = list(order.withdrawals.prefetch_related("lines", "returns"))
    unsettled = set(withdrawals.unsettled().filter(order=order)) if made else set()
    try:
        withdrawable = withdrawal_rights.draft(order, in_time=True).choices
    except Refusal:
        withdrawable = []
    return {
        "withdrawals": [(each, each in unsettled) for each in made],
        "withdrawable": withdrawable,
    }


def _forms(request: HttpRequest, order: Order, stored: dict[str, Any]) -> dict[str, Any]:
    kept = request.session.pop(TYPED_KEY, {})
    refused = kept["step"] if kept.get("order") == order.pk else ""
    return {"refused": refused} | {
        f"{name}_form": form(initial=kept["typed"] if name == refused else stored)
        for name, form in TYPED_FORMS.items()
    }
