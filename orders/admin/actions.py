"""What staff can do to many orders at once, from their list."""

from collections import Counter
from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone

from catalog.models import Variant
from orders import export
from orders.admin import steps
from orders.models import Order, OrderLine
from orders.services import packing, paying, status, summaries
from shop.changelog import changing
from shop.current import get_shop
from webmcp.spreadsheets import csv_response, xlsx_response

MAX_ORDERS = 200
MAX_CANCELLED = 500
Status = Order.Status
Orders = QuerySet[Order]


def _batch(request: HttpRequest, orders: Orders, limit: int = MAX_ORDERS) -> list[Order]:
    """Return the orders by id, so that batches lock alike, or none if there are too many."""
    chosen = list(orders.order_by("pk").prefetch_related("lines")[: limit + 1])
    if len(chosen) <= limit:
        summaries.load(chosen)
        return chosen
    messages.error(request, f"Choose at most {limit} orders at a time.")
    return []


def _without(request: HttpRequest, chosen: list[Order], left: list[Order], why: str) -> list[Order]:
    """Return the chosen orders less those that are left out, and say which those are."""
    if left:
        messages.warning(request, f"Left out, {why}: {', '.join(map(str, left))}.")
    return [order for order in chosen if order not in left]


def _firsts(chosen: list[Order]) -> list[Order]:
    """Return the orders less the additions that go with another of them."""
    ids = {order.pk for order in chosen}
    return [order for order in chosen if order.adds_to_id not in ids]


def _run_step(
    modeladmin: admin.ModelAdmin,
    request: HttpRequest,
    chosen: list[Order],
    step: str,
    data: QueryDict | None = None,
) -> None:
    """Take one step on every order. One refusal undoes the whole batch."""
    outcomes: Counter[str] = Counter()
    for order in chosen:
        with steps.acting(request):
            done = steps.STEPS[step].run(order, data or QueryDict())
        modeladmin.log_change(request, order, done)
        outcomes[done] += 1
    for done, count in outcomes.items():
        messages.success(request, f"{count} of the orders: {done}")


def _ask(
    modeladmin: admin.ModelAdmin, request: HttpRequest, action: str, **context: Any
) -> HttpResponse:
    context |= modeladmin.admin_site.each_context(request)
    context |= {"opts": modeladmin.opts, "action": action}
    return render(request, f"admin/orders/order/{action}.html", context)


@admin.action(description="Export for Excel", permissions=["view"])
def export_xlsx(
    modeladmin: admin.ModelAdmin, request: HttpRequest, orders: Orders
) -> HttpResponseBase:
    rows = export.rows(orders, timezone.get_current_timezone())
    return xlsx_response(f"orders-{timezone.localdate()}.xlsx", rows)


@admin.action(description="Export as CSV", permissions=["view"])
def export_csv(
    modeladmin: admin.ModelAdmin, request: HttpRequest, orders: Orders
) -> HttpResponseBase:
    rows = export.rows(orders, timezone.get_current_timezone())
    return csv_response(f"orders-{timezone.localdate()}.csv", rows)


@admin.action(description="Print packing slips", permissions=["view"])
def packing_slips(
    modeladmin: admin.ModelAdmin, request: HttpRequest, orders: Orders
) -> HttpResponse:
    if not (chosen := _batch(request, orders)):
        return redirect(request.get_full_path())
    return slips(request, [slip for order in _firsts(chosen) for slip in packing.current(order)])


def slips(request: HttpRequest, packed: list[packing.Packing]) -> HttpResponse:
    return render(request, "admin/orders/order/slips.html", {"slips": packed, "shop": get_shop()})


@admin.action(description="Mark paid", permissions=["fulfil"])
def mark_paid(
    modeladmin: admin.ModelAdmin, request: HttpRequest, orders: Orders
) -> HttpResponse | None:
    """Ask first about cancelled orders, whose payment revives them or must be paid back."""
    chosen = _batch(request, orders)
    cancelled = [o for o in chosen if o.status == Status.CANCELLED and paying.may_mark_paid(o)]
    agreed = request.POST.getlist("despite_cancellation")
    unasked = [order for order in cancelled if str(order.pk) not in agreed]
    if unasked and "confirmed" not in request.POST:
        title = "Mark cancelled orders paid?"
        context = {"title": title, "orders": chosen, "cancelled": cancelled}
        return _ask(modeladmin, request, "mark_paid", **context)
    chosen = _without(request, chosen, unasked, "as cancelled")
    with changing():
        _run_step(modeladmin, request, chosen, "mark_paid")
    return None


@admin.action(description="Mark shipped, without tracking", permissions=["fulfil"])
def mark_shipped(modeladmin: admin.ModelAdmin, request: HttpRequest, orders: Orders) -> None:
    chosen = _batch(request, orders.exclude(status=Status.SHIPPED))
    chosen = _without(request, chosen, [o for o in chosen if o.collected], "to be collected")
    disputed = [order for order in chosen if summaries.open_disputes(order)]
    chosen = _without(request, chosen, disputed, "as disputed")
    _run_step(modeladmin, request, _firsts(chosen), "ship")


@admin.action(description="Mark delivered or collected", permissions=["fulfil"])
def mark_delivered(modeladmin: admin.ModelAdmin, request: HttpRequest, orders: Orders) -> None:
    _run_step(modeladmin, request, _firsts(_batch(request, orders)), "deliver")


@admin.action(description="Cancel", permissions=["fulfil"])
def cancel_orders(
    modeladmin: admin.ModelAdmin, request: HttpRequest, orders: Orders
) -> HttpResponse | None:
    """Ask first. An order that was paid after the question was drawn is not refunded unseen."""
    if "confirmed" not in request.POST:
        return _cancel(modeladmin, request, orders)
    with changing():
        locked = Order.objects.filter(pk__in=orders.values("pk")).select_for_update()
        return _cancel(modeladmin, request, locked)


def _cancel(
    modeladmin: admin.ModelAdmin, request: HttpRequest, orders: Orders
) -> HttpResponse | None:
    chosen = _batch(request, orders, MAX_CANCELLED)
    barred = [order for order in chosen if not _may_cancel(request, order)]
    paid = [order for order in chosen if order.status == Status.PROCESSING and order not in barred]
    if "confirmed" not in request.POST and len(barred) < len(chosen):
        count = len(chosen) - len(barred)
        title = f"Cancel {count} orders?" if count > 1 else "Cancel 1 order?"
        listed = sorted(chosen, key=barred.__contains__)  # first those that will be cancelled
        context = {"title": title, "orders": listed, "barred": barred, "paid": paid}
        return _ask(modeladmin, request, "cancel_orders", **context)
    chosen = _without(request, chosen, barred, "as you cannot cancel them")
    unasked = [order for order in paid if str(order.pk) not in request.POST.getlist("refund")]
    chosen = _without(request, chosen, unasked, "as paid")
    if chosen:
        _lock_stock(chosen)
        _run_step(modeladmin, request, _firsts(chosen), "cancel", request.POST)
    return None


def _may_cancel(request: HttpRequest, order: Order) -> bool:
    allowed = request.user.has_perm(steps.permission_for("cancel", order))
    whole = status.cancellable(order) and not order.partly_shipped
    return allowed and whole and not summaries.refunds_stopped(order)


def _lock_stock(orders: list[Order]) -> None:
    """Lock a batch's variants by id, as a checkout does, so that the two cannot deadlock."""
    held = OrderLine.objects.filter(Q(order__in=orders) | Q(order__adds_to__in=orders)).values(
        "variant"
    )
    list(Variant.objects.filter(pk__in=held).order_by("pk").select_for_update().values("pk"))
