"""A shopper's orders."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from cart.views import cleaned
from orders import payments
from orders.forms.aftercare import ReasonForm, ReturnPageForm, SwapForm
from orders.models import Order
from orders.services import (
    abandoned,
    access,
    billing,
    cancelling,
    exchanges,
    guests,
    overview,
    payment_links,
    returns,
    shipments,
    statements,
    status,
    summaries,
    timeline,
    withdrawal_rights,
)
from shop.actors import actor_of, remember_guest_order
from webmcp import proof
from webmcp.errors import Refusal
from webmcp.registry import SITE, offers


def own_order(request: HttpRequest, number: str) -> Order:
    try:
        return access.get_order(actor_of(request), number)
    except Refusal:
        raise Http404 from None


def with_own_order(view: Callable[..., Any]) -> Callable[..., HttpResponse]:
    """Give a view the shopper's order. A guest who does not hold it is asked to sign in."""

    @wraps(view)
    def guarded(request: HttpRequest, number: str, **more: Any) -> HttpResponse:
        try:
            order = own_order(request, number)
        except Http404:
            if request.user.is_authenticated:
                raise
            messages.info(request, _("If you ordered as a guest, open the link in your e-mail."))
            return redirect_to_login(request.path)
        with timeline.shopping(actor_of(request)):
            return view(request, order, **more)

    return guarded


@require_safe
@login_required
def history(request: HttpRequest) -> HttpResponse:
    guests.claim_orders(request.user)
    orders = Order.objects.filter(user=request.user.pk).prefetch_related("lines")
    page = Paginator(orders, 20).get_page(request.GET.get("page"))
    summaries.load(page)
    return render(request, "orders/history.html", {"page": page})


@offers(SITE, "order")
@require_safe
def detail(request: HttpRequest, number: str) -> HttpResponse:
    if "key" in request.GET:  # the key leaves the address bar, so that it is not shared by accident
        if access.is_key(number, request.GET["key"]):
            remember_guest_order(request, number)
        return redirect("order", number)
    return _detail(request, number)


@with_own_order
def _detail(request: HttpRequest, order: Order) -> HttpResponse:
    if payment_links.is_open(order):
        return redirect(access.link(order))
    rows = overview.rows(order)
    in_hand = status.cancellable(order) and not summaries.is_refunded(order)
    additions = status.standing_additions(order)
    context = {
        "order": order,
        "rows": rows,
        "refunds": order.refunds.all(),
        "documents": (documents := order.documents.defer("content")),
        "may_rebill": billing.shopper_may_change(order, documents),
        "billing": billing.of_order(order),
        "instructions": payments.instructions(order),
        "parcels": (parcels := shipments.of(order)),
        "additions": [(added, access.link(added)) for added in additions],
        "cancels_additions": any(map(status.cancellable, additions)),
        "in_parts": len(parcels) > 1 or order.partly_shipped,
        "may_return": (may_return := any(r.returnable for r in rows) and returns.is_open(order)),
        "return_by": returns.deadline(order) if may_return else None,
        "withdrawals": statements.made_from(order),
        "may_withdraw": statements.may_withdraw(order),
        "withdraw_by": withdrawal_rights.last_day(order),
        "is_abandoned": abandoned.is_abandoned(order),
        "cancel_form": ReasonForm() if in_hand and not summaries.refunds_stopped(order) else None,
    }
    return render(request, "orders/order.html", context)


@contextmanager
def telling(request: HttpRequest, success: str) -> Iterator[None]:
    """Show the block's refusal as a message, or else this one."""
    try:
        yield
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
    else:
        messages.success(request, success)


@require_POST
@with_own_order
def cancel(request: HttpRequest, order: Order) -> HttpResponse:
    done = _("Order %(order)s is cancelled.")
    if order.partly_shipped:
        done = _("The rest of order %(order)s is cancelled.")
    with telling(request, done % {"order": order}):
        reason = cleaned(ReasonForm(request.POST))["reason"]
        if order.status == Order.Status.CANCELLED:  # the form was sent twice
            return redirect(order)
        proof.require_like(request, "cancel_order", order_id=order.number, reason=reason)
        with status.locked(order) as order:
            if order.status != Order.Status.CANCELLED:  # or twice at once
                cancelling.cancel(order, reason=reason)
    return redirect(order)


@require_POST
@with_own_order
def change(request: HttpRequest, order: Order) -> HttpResponse:
    with telling(request, _("Your order is changed.")):
        wanted = cleaned(SwapForm(request.POST))
        proof.require_like(request, "change_order_item", **wanted)
        exchanges.change(access.get_line(actor_of(request), wanted.pop("line_id")), **wanted)
    return redirect(order)


@require_POST
@with_own_order
def send_back(request: HttpRequest, order: Order) -> HttpResponse:
    done = _("We have your request, and have written to you with what to do next.")
    with telling(request, done):
        wanted = cleaned(ReturnPageForm(request.POST))
        seen = wanted.pop("seen")
        proof.require_like(request, "request_return", **wanted)
        line = access.get_line(actor_of(request), wanted.pop("line_id"))
        returns.request(line, seen=seen, **wanted)
    return redirect(order)
