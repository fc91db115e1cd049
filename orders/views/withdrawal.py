"""The withdrawal function. It needs no account: an order's number and e-mail address name it."""

from secrets import token_hex
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from cart.views import cleaned
from orders.forms.withdrawal import StatementForm, UnitsForm
from orders.models import Order, Withdrawal
from orders.services import (
    access,
    guests,
    statements,
    summaries,
    timeline,
    withdrawal_rights,
    withdrawals,
)
from shop.actors import Actor, actor_of
from webmcp import consent
from webmcp.errors import show_in

LAST_MADE = "withdrawals"  # a key of the browser's session
MAX_LISTED = 10


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest) -> HttpResponse:
    """Ask which order, and then which of its pieces."""
    return _page(request, _statement(request))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def confirm(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("withdraw")
    form = StatementForm(request.POST)
    if order := _order(request, form):
        try:
            units = _units(request, order)
            key = consent.digest(request.POST.get("key", ""), _chosen(request))
            with timeline.shopping(actor_of(request)):
                made = withdrawals.withdraw(order, units, name=form.cleaned_data["name"], key=key)
        except ValidationError as refusal:
            return _choose(request, form, order, problem=refusal.messages[0])
        request.session[LAST_MADE] = [each.pk for each in made]
        return redirect("withdrawn")
    return _identify(request, form)


@never_cache
@require_safe
def done(request: HttpRequest) -> HttpResponse:
    """Show what this browser has just sent."""
    mine = Withdrawal.objects.filter(pk__in=request.session.get(LAST_MADE, []))
    if made := list(mine.select_related("order").order_by("order")):
        context = {"withdrawals": made, "order": made[0].order}
        return render(request, "orders/withdrawal/done.html", context)
    return redirect("withdraw")


def _statement(request: HttpRequest) -> StatementForm:
    """Return the form as it was sent, or filled in with what the shop knows of this shopper."""
    if request.method == "POST":
        return StatementForm(request.POST)
    actor, number = actor_of(request), request.GET.get("order", "")[:40].replace("\0", "")
    if request.user.is_authenticated:
        guests.claim_orders(request.user)
    known = {"name": getattr(actor.user, "name", ""), "email": actor.email, "order": number}
    if number and (own := access.own_orders(actor).filter(number=number).first()):
        return StatementForm(known | {"name": known["name"] or own.full_name, "email": own.email})
    return StatementForm(initial=known)


def _order(request: HttpRequest, form: StatementForm) -> Order | None:
    if form.is_valid():
        given = form.cleaned_data
        try:
            return withdrawal_rights.find_order(
                actor_of(request), number=given["order"], email=given["email"]
            )
        except ValidationError as refusal:
            show_in(form, refusal)
    return None


def _chosen(request: HttpRequest) -> dict[str, Any]:
    """Return the quantities as they were sent, also of lines that have left the order since."""
    return {name: request.POST[name] for name in sorted(request.POST) if name.startswith("line")}


def _units(request: HttpRequest, order: Order) -> dict[int, int] | None:
    """Return the quantities that were chosen, or None if the form had none to choose."""
    if not _chosen(request):
        return None
    form = UnitsForm(request.POST, order)
    cleaned(form)
    return form.units()


def _page(request: HttpRequest, form: StatementForm) -> HttpResponse:
    order = _order(request, form)
    return _choose(request, form, order) if order else _identify(request, form)


def _open_orders(actor: Actor) -> list[Order]:
    own = list(access.own_orders(actor).exclude(status=Order.Status.CANCELLED)[:MAX_LISTED])
    summaries.load(own)
    still_open = {order.pk: order for order in own if withdrawal_rights.is_open(order)}
    return [order for order in still_open.values() if order.adds_to_id not in still_open]


def _identify(request: HttpRequest, form: StatementForm) -> HttpResponse:
    context = {"form": form, "orders": _open_orders(actor_of(request))}
    return render(request, "orders/withdrawal/identify.html", context)


def _choose(
    request: HttpRequest, form: StatementForm, order: Order, *, problem: str = ""
) -> HttpResponse:
    try:
        planned = statements.draft(order)
    except ValidationError as refusal:
        show_in(form, refusal)
        return _identify(request, form)
    try:
        planned = statements.draft(order, _units(request, order))
    except ValidationError as refusal:
        problem = refusal.messages[0]
    context: dict[str, Any] = {
        "form": form,
        "order": order,
        "draft": planned,
        "choices": [(part, range(part.open, -1, -1)) for part in planned.choices],
        "last_day": withdrawal_rights.last_day(order),
        "problem": problem,
        "key": token_hex(16),
    }
    part = "refund" if request.headers.get("HX-Target") == "refund" else "choose"
    return render(request, f"orders/withdrawal/{part}.html", context)
