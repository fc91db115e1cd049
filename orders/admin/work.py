"""The page on which an order is worked."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from orders import carriers
from orders.admin import questions, steps
from orders.documents import customs, recording
from orders.forms import staff
from orders.forms.billing import BillingPageFields
from orders.models import Document, Order, OrderEvent, OrderLine
from orders.services import (
    billing,
    editing,
    fulfilment,
    gestures,
    history,
    overview,
    packing,
    paying,
    payouts,
    refunds,
    statements,
    status,
    summaries,
    taxes,
    withdrawals,
)
from shop import money
from webmcp.errors import Refusal

Status = Order.Status
STALE = "This order has changed since that page was opened. Look again."
#: The forms that are drawn again with what was typed, after a refusal.
TYPED_FORMS = {
    "readdress": staff.ReaddressForm,
    "rebill": BillingPageFields,
    "ship": staff.TrackingForm,
    "gesture": staff.RefundForm,
    "note": staff.NoteForm,
}
#: Those that show stored values, which an older page's must not replace.
STORED_FORMS = ("readdress", "rebill")
TYPED_KEY = "order_form"
MAX_TYPED = 4000


def take_step(modeladmin: admin.ModelAdmin, request: HttpRequest, order: Order) -> HttpResponse:
    """Run the posted step, unless the order has changed since its page was drawn."""
    name, shown = request.POST.get("step", ""), request.POST.get("revision")
    if name not in steps.STEPS:
        raise Http404
    try:
        with steps.acting(request), status.locked(order) as order:
            if not request.user.has_perm(steps.permission_for(name, order)):
                raise PermissionDenied
            if shown and shown != overview.revision(order):
                raise Refusal("STALE_REVISION", STALE)
            steps.check_removal(request.user, name, order, request.POST)
            done = steps.STEPS[name].run(order, request.POST)
            modeladmin.log_change(request, order, done)
    except ValidationError as refusal:
        messages.error(request, f"{refusal.messages[0]} Nothing was changed.")
        stale = getattr(refusal, "code", "") == "STALE_REVISION"
        if name in TYPED_FORMS and not (stale and name in STORED_FORMS):
            request.session[TYPED_KEY] = {"order": order.pk, "step": name, **_typed(request, name)}
    else:
        messages.success(request, done)
    return redirect(request.path)


def _typed(request: HttpRequest, name: str) -> dict[str, Any]:
    texts = {field.name: field.data for field in TYPED_FORMS[name](request.POST)}
    units = {
        key: typed[:9] for key, typed in request.POST.items() if steps.LINE_FIELD.fullmatch(key)
    }
    return {"typed": {k: v[:MAX_TYPED] for k, v in texts.items() if isinstance(v, str)} | units}


def show(modeladmin: admin.ModelAdmin, request: HttpRequest, order: Order) -> HttpResponse:
    """Draw the order, or a page that comes before one of its steps."""
    revision = overview.revision(order)  # first, so that it is never newer than what is shown
    family, standing = status.with_additions(order), [order, *status.standing_additions(order)]
    rows = [row for each in standing for row in overview.rows(each)]
    waiting, gesture_limit = fulfilment.shippable(order), gestures.most(order)
    fitting = _fitting_steps(order, rows, waiting, gesture_limit)
    may = {
        name: fitting.get(name, True) and request.user.has_perm(steps.permission_for(name, order))
        for name in steps.STEPS
    }
    made = list(steps.refunds_of(order).select_related("payment"))
    context = modeladmin.admin_site.each_context(request) | {
        "title": f"Order {order}",
        "opts": modeladmin.opts,
        "order": order,
        "revision": revision,
        "may": may,
        "may_refund_all": may["refund"] and all(row.free == row.line.left for row in rows),
        "refunds": [(each, payouts.by_hand(each), payouts.may_retry(each)) for each in made],
    }
    if asked := _question(request, order, context):
        return asked
    billed = billing.of_order(order)
    context |= _forms(request, order, vars(order) | billing.as_typed(order, billed), waiting)
    context |= _withdrawals(order) | _timeline(order)
    context |= {
        "rows": rows,
        "totals": _totals(order, standing[1:]),
        "additions": family[1:],
        "unpaid_additions": any(each.status == Status.PENDING for each in standing[1:]),
        "removable": _removable(request, may, rows),
        "parcels": packing.of_parcels(order),
        "carriers": carriers.NAMES,
        "returns": [(asked, row) for row in rows for asked in row.line.returns.all()],
        "payments": order.payments.all(),
        "card_moves": order.card_moves.select_related("card"),
        "disputes": order.disputes.all(),
        "open_disputes": summaries.open_disputes(order),
        "gesture_limit": gesture_limit,
        "shipping_left": refunds.shipping_left(order),
        "taxes": taxes.by_rate(order),
        "documents": Document.objects.filter(order__in=family).defer("content"),
        "billing": billed,
        "passes_customs": (declared := customs.is_needed(order)),
        "customs_lacks": list(customs.missing(order))
        if declared and order.status not in Order.SENT
        else [],
    }
    return render(request, "admin/orders/order/work.html", context)


def _question(request: HttpRequest, order: Order, context: dict[str, Any]) -> HttpResponse | None:
    ask = request.GET.get("ask")
    if ask == "add" and context["may"]["add_line"]:
        context = context | questions.add_piece(request, order)
        return render(request, "admin/orders/order/add_piece.html", context)
    if ask == "refund" and context["may_refund_all"]:
        try:
            context = context | questions.refund_all(order)
        except Refusal as refusal:
            messages.error(request, refusal.messages[0])
        else:
            return render(request, "admin/orders/order/refund_all.html", context)
    return None


def _fitting_steps(
    order: Order, rows: list[overview.Row], waiting: list[OrderLine], gesture_limit: int
) -> dict[str, bool]:
    """Tell which steps the order's state allows. One that is not named is always allowed."""
    may_send, may_refund = not summaries.open_disputes(order), not summaries.refunds_stopped(order)
    paid = order.status in summaries.PAID and not summaries.is_refunded(order)
    surcharge_kept = not any(row.line.left for row in rows)
    return {
        "mark_paid": paying.may_mark_paid(order),
        "issue_documents": recording.may_catch_up(order),
        "rebill": billing.may_change(order, order.documents.all()),
        "ship": may_send and bool(waiting) and not order.collected,
        "ready": may_send and fulfilment.may_become_ready(order),
        "deliver": fulfilment.may_deliver(order),
        "readdress": status.cancellable(order) and not (order.collected or order.digital),
        "add_line": not editing.why_not_addable(order.adds_to or order),
        "cancel": may_refund and status.cancellable(order),
        "refund": may_refund and paid and (any(row.refundable for row in rows) or surcharge_kept),
        "gesture": may_refund and paid and gesture_limit > 0,
        "replace": may_send,
        "refund_return": may_refund,
        "settle_withdrawal": may_refund,
    }


def _removable(
    request: HttpRequest, may: dict[str, bool], rows: list[overview.Row]
) -> list[OrderLine]:
    """Return the lines that she may take off. An order's only unit goes by cancelling."""
    lines = [row.line for row in rows if row.line.to_send]
    if not may["remove_line"] or sum(row.line.left for row in rows) < 2:
        return []
    possible = {order: editing.may_remove_from(order) for order in {line.order for line in lines}}
    allowed = (line for line in lines if request.user.has_perm(steps.permission_to_remove(line)))
    return [line for line in allowed if possible[line.order]]


def _totals(order: Order, additions: list[Order]) -> list[tuple[str, str]]:
    if not additions:
        return order.totals
    rows = [(f"Addition {each}", each.total) for each in additions]
    rows.append(("In all", order.total + sum(each.total for each in additions)))
    return order.totals + [(name, money.display(amount, order.currency)) for name, amount in rows]


def _timeline(order: Order) -> dict[str, Any]:
    events = history.of(order)
    return {
        "events": events,
        "is_older": not events[-1].pk and not order.is_sample,
        "last_note": next((each for each in events if each.kind == each.Kind.NOTE), None),
        "way_in": OrderEvent(channel=order.channel, agent=order.agent).way_in,
    }


def _withdrawals(order: Order) -> dict[str, Any]:
    made = list(statements.made_from(order))
    unsettled = set(withdrawals.unsettled().filter(pk__in=[w.pk for w in made])) if made else set()
    try:
        withdrawable = statements.draft(order, in_time=True).choices
    except Refusal:
        withdrawable = []
    return {
        "withdrawals": [(each, each in unsettled) for each in made],
        "withdrawable": withdrawable,
    }


def _forms(
    request: HttpRequest, order: Order, stored: dict[str, Any], waiting: list[OrderLine]
) -> dict[str, Any]:
    kept = request.session.pop(TYPED_KEY, {})
    refused = kept["step"] if kept.get("order") == order.pk else ""
    forms = {
        f"{name}_form": form(initial=kept["typed"] if name == refused else stored)
        for name, form in TYPED_FORMS.items()
    }
    typed = forms["ship_form"].initial
    units = (typed.get(f"line{line.pk}", line.to_send) for line in waiting)
    to_ship = [(line, 0 if n == "0" else n) for line, n in zip(waiting, units, strict=True)]
    return forms | {"refused": refused, "to_ship": to_ship}
