"""The tools for orders that have been placed."""

from functools import partial

from django.db.models import Sum
from django.http import HttpRequest
from django.utils.translation import gettext as _

from cart.tools import summary_lines
from orders import gates
from orders.forms.aftercare import CancelForm, OrderIdForm
from orders.models import Order, OrderLine
from orders.services import access, cancelling, guests, refunds, status, summaries, timeline
from orders.tools import outputs
from orders.tools.describing import brief, in_full
from shop import money
from shop.actors import actor_of
from webmcp import page
from webmcp.budget import Paged
from webmcp.consent import Summary
from webmcp.errors import Result
from webmcp.forms import PagedForm
from webmcp.registry import signed_in, tool


class PagedOrderForm(PagedForm, OrderIdForm):
    pass


@tool(
    form=PagedForm, available=signed_in, read_only=True, scope="orders:read", output=outputs.HISTORY
)
def get_order_history(request: HttpRequest, *, offset: int, limit: int | None) -> Result:
    """Past orders, newest first."""
    guests.claim_orders(request.user)
    orders = Order.objects.filter(user=request.user.pk)
    shown, total = list(orders[offset : offset + (limit or 10)]), orders.count()
    summaries.load(shown)
    lines = OrderLine.objects.filter(order__in=shown).order_by()
    units = dict(lines.values_list("order").annotate(Sum("quantity")))
    entries = (brief(order) | {"items": units.get(order.pk, 0)} for order in shown)
    return {"orders": Paged(entries, offset=offset, total=total), "total": total}


@tool(
    form=PagedOrderForm,
    available=gates.has_orders,
    listed=gates.member_or_on_order_page,
    read_only=True,
    untrusted=True,
    optional=("giftMessage", "documents"),
    scope="orders:read",
    output=outputs.DETAILS,
)
def get_order_details(
    request: HttpRequest, *, order_id: str, offset: int, limit: int | None
) -> Result:
    """One order's status, lines and totals."""
    return {
        "order": in_full(access.get_order(actor_of(request), order_id), offset=offset, limit=limit)
    }


def _cancelling(request: HttpRequest, *, order_id: str, reason: str) -> Summary:
    order = access.get_order(actor_of(request), order_id)
    status.check_cancellable(order)
    lines = summary_lines(order.lines.all(), order.currency)
    facts = [(_("Reason"), reason)] if reason else []
    for added in filter(status.cancellable, status.with_additions(order)[1:]):
        pieces = "; ".join(f"{n.to_send} × {n.title}" for n in added.lines.all() if n.to_send)
        facts.append((_("Added later, and cancelled too"), pieces))
    if order.partly_shipped:
        return _cancelling_rest(order, facts)
    note = _("What was paid is refunded.") if order.status == Order.Status.PROCESSING else ""
    if note and order.gift_cards_sold:
        note += " " + _("Its gift cards are cancelled. What was spent of them is not refunded.")
    title = _("Cancel order %(order)s?") % {"order": order}
    return Summary(title, lines, order.totals[-3 if order.prepaid else -1 :], facts, note)


def _cancelling_rest(order: Order, facts: list[tuple[str, str]]) -> Summary:
    planned = refunds.plan(order, refunds.unsent_units(order), restock=True)
    show = partial(money.display, currency=order.currency)
    return Summary(
        _("Cancel the rest of order %(order)s?") % {"order": order},
        [(f"{part.quantity} × {part.line.title}", show(part.amount)) for part in planned.parts],
        [(_("Refund"), show(planned.refund.amount))],
        facts,
        _("What has been sent stays yours. You can return it from the order’s page."),
    )


@tool(
    form=CancelForm,
    available=gates.has_orders,
    listed=gates.member_or_on_order_page,
    consent=_cancelling,
    scope="orders:manage",
    output={"order": outputs.BRIEF},
    idempotent=True,
)
def cancel_order(request: HttpRequest, *, order_id: str, reason: str) -> Result:
    """Cancel what has not shipped, if confirmed."""
    with timeline.shopping(actor := actor_of(request)):
        order = cancelling.cancel(access.get_order(actor, order_id), reason=reason)
    page.navigate(request, order.get_absolute_url())
    return {"order": brief(order)}
