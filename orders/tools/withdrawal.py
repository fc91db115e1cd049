"""The withdrawal function, as a tool of an order's own page."""

from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _

from orders import gates
from orders.forms.withdrawal import WithdrawForm
from orders.models import Order
from orders.services import access, statements, timeline, withdrawal_rights, withdrawals
from orders.tools import outputs
from orders.tools.describing import brief, withdrawal
from shop import money
from shop.actors import Actor, actor_of
from webmcp import page
from webmcp.consent import Summary
from webmcp.errors import Refusal, Result
from webmcp.registry import tool


def _units(order: Order, lines: list[dict[str, Any]]) -> dict[int, int] | None:
    """Return the units by line id. A line without a quantity stands for all that is left of it."""
    if not lines:
        return None
    left = {str(part.line.pk): part.open for part in statements.draft(order).choices}
    units: dict[int, int] = {}
    for wanted in lines:
        if (line_id := wanted["line_id"]) not in left:
            message = _("The order has no such line left to withdraw from.")
            advice = f"Its open lines are {', '.join(left)}."
            raise Refusal("INVALID_INPUT", message, field="lines", advice=advice)
        units[int(line_id)] = units.get(int(line_id), 0) + (wanted["quantity"] or left[line_id])
    return units


def _name(actor: Actor, order: Order) -> str:
    return getattr(actor.user, "name", "") or order.full_name


def _withdrawing(request: HttpRequest, *, order_id: str, lines: list[dict[str, Any]]) -> Summary:
    actor = actor_of(request)
    order = access.get_order(actor, order_id)
    planned = withdrawals.check(order, _units(order, lines))
    return Summary(
        _("Withdraw from order %(order)s?") % {"order": order},
        lines=[(p.title, money.display(p.amount, order.currency)) for p in planned.parts],
        totals=planned.totals,
        facts=[(_("Name"), _name(actor, order)), (_("E-mail"), order.email)],
        note=" ".join(planned.notes),
        button=_("Confirm withdrawal"),
    )


@tool(
    form=WithdrawForm,
    group="order",
    available=gates.has_orders,
    listed=lambda request: withdrawal_rights.is_offered(),
    consent=_withdrawing,
    scope="orders:manage",
    output=outputs.WITHDRAWN,
)
def withdraw_from_order(
    request: HttpRequest, *, order_id: str, lines: list[dict[str, Any]]
) -> Result:
    """EU/UK right to withdraw, no reason needed."""
    actor = actor_of(request)
    order = access.get_order(actor, order_id)
    with timeline.shopping(actor):
        made = withdrawals.withdraw(order, _units(order, lines), name=_name(actor, order))
    page.navigate(request, order.get_absolute_url())
    return {"order": brief(access.get_order(actor, order_id)), "withdrawal": withdrawal(made)}
