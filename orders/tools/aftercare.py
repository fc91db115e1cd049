"""The tools of an order's own page."""

from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from catalog.services.labels import label_of
from orders import gates
from orders.forms.aftercare import ChangeForm, ReturnForm
from orders.models import Order
from orders.services import access, exchanges, refunds, returns, timeline
from orders.tools import outputs
from orders.tools.describing import brief
from shop import languages, money
from shop.actors import actor_of
from webmcp import page
from webmcp.consent import Summary
from webmcp.errors import Result
from webmcp.registry import tool


def _changing(request: HttpRequest, *, line_id: str, **wanted: Any) -> Summary:
    line = access.get_line(actor_of(request), line_id)
    item = exchanges.check(line.order, line, **wanted)
    with languages.using(line.order.language):  # as the line's own label is
        label = item.label
    facts = [
        (_("Piece"), f"{line.left} × {line.name}"),
        (pgettext("the size before a change", "From"), line.label),
        (pgettext("the size after a change", "To"), label),
    ]
    title = _("Change order %(order)s?") % {"order": line.order}
    return Summary(title, facts=facts, note=_("The price stays the same."))


def _sizes_held(request: HttpRequest) -> str:
    """After a change on the page, a repeat of the last call is a new one."""
    unshipped = access.own_orders(actor_of(request)).exclude(status__in=Order.SENT)
    return str(list(unshipped.order_by("lines").values_list("lines__variant", flat=True)))


@tool(
    form=ChangeForm,
    group="order",
    available=gates.has_orders,
    consent=_changing,
    state=_sizes_held,
    scope="orders:manage",
    output=outputs.CHANGED,
    idempotent=True,
)
def change_order_item(request: HttpRequest, *, line_id: str, **wanted: Any) -> Result:
    """Swap size or color before shipping."""
    with timeline.shopping(actor := actor_of(request)):
        line = exchanges.change(access.get_line(actor, line_id), **wanted)
    page.navigate(request, line.order.get_absolute_url())
    changed = {"lineId": line_id, "size": line.size, "color": label_of("color", line.color)}
    return {"order": brief(line.order), "line": changed}


def _returning(request: HttpRequest, *, line_id: str, **wanted: Any) -> Summary:
    line = access.get_line(actor_of(request), line_id)
    order, asked = line.order, returns.draft(line.order, line, **wanted)
    worth = money.display(refunds.worth(order, line, asked.quantity), order.currency)
    outcome = (
        (_("Exchange for"), asked.exchange_size) if asked.exchange_size else (_("Refund"), worth)
    )
    facts = [(_("Piece"), str(asked)), (_("Reason"), asked.reason), outcome]
    return Summary(
        _("Ask for this return?"), facts=facts, note=_("We settle it once it is back with us.")
    )


@tool(
    form=ReturnForm,
    group="order",
    available=gates.has_orders,
    consent=_returning,
    scope="orders:manage",
    output=outputs.RETURN,
    destructive=False,
)
def request_return(request: HttpRequest, *, line_id: str, **wanted: Any) -> Result:
    """Return or exchange after shipping."""
    line = access.get_line(actor_of(request), line_id)
    with timeline.shopping(actor_of(request)):
        asked = returns.request(line, **wanted)
    page.navigate(request, line.order.get_absolute_url())
    outcome = {"exchangeSize": asked.exchange_size} if asked.exchange_size else {}
    return {
        "return": {"status": asked.status, "quantity": asked.quantity, **outcome},
        "message": "The shopper has been mailed where to send it.",
    }
