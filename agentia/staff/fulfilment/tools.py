from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.http import HttpRequest

from agentia.accounts.staff_scopes import SHIP
from agentia.staff.fulfilment import describing, finding, forms, summaries
from agentia.staff.toolkit.declaring import reading_tool, writing_tool
from orders.admin.steps import FULFIL, REFUND, RETURN
from orders.forms import staff
from orders.models import Order
from orders.services import (
    cancelling,
    editing,
    fulfilment,
    notes,
    overview,
    paying,
    refunding,
    returns,
    shipments,
    timeline,
)
from orders.services.status import locked
from shop import money
from shop.actors import actor_of
from webmcp import page
from webmcp.budget import Paged
from webmcp.errors import Refusal, Result
from webmcp.output import MONEY

VIEW = "orders.view_order"
PER_PAGE = 25
ORDER = {"order": describing.BRIEF}


@contextmanager
def _working_on(request: HttpRequest, order_id: str) -> Iterator[Order]:
    """Lock an order in the caller's name, and refuse if it has changed since she approved."""
    with timeline.acting(actor_of(request)), locked(finding.get_order(order_id)) as order:
        approved = page.current_call().confirmed
        if approved and approved.terms not in ("", overview.revision(order)):
            message = "The order has changed, so nothing was done."
            raise Refusal("CONFIRMATION_STALE", message, advice="Repeat the call to ask again.")
        yield order


@reading_tool(VIEW, form=forms.ListForm, output={"orders": [describing.LISTED], "total": int})
def list_orders(
    request: HttpRequest, *, status: str, query: str, offset: int, limit: int | None, **days: Any
) -> Result:
    """List orders, newest first. TO_SHIP is what to ship today, oldest first, with its pieces."""
    found = finding.matching(
        request, state=status, first=days["from"], last=days["to"], query=query
    )
    shown = list(found.select_related("adds_to")[offset : offset + (limit or PER_PAGE)])
    total = found.count()
    return {"orders": Paged(describing.listed(shown), offset=offset, total=total), "total": total}


@reading_tool(
    VIEW, form=forms.ReadForm, output={"order": describing.DETAILS}, optional=("url", "lastNote")
)
def get_order(request: HttpRequest, *, order_id: str, part: str, offset: int) -> Result:
    """Get an order with its lineIds and open returns, or its parcels or timeline."""
    return {"order": describing.in_full(finding.get_order(order_id), part=part, offset=offset)}


@writing_tool(
    FULFIL,
    scope=SHIP,
    consent=summaries.shipping,
    form=forms.ShipForm,
    output={**ORDER, "parcel": describing.PARCEL},
)
def ship_order(
    request: HttpRequest, *, order_id: str, parcel_id: int | None, **given: Any
) -> Result:
    """Ship all or some of a paid order in one parcel, and mail the shopper."""
    with _working_on(request, order_id) as order:
        units, tracking = staff.parcel_of(order, given)
        if parcel_id:
            parcel = finding.get_parcel(order, parcel_id)
            parcel = shipments.correct(parcel, **staff.corrected(parcel, units, tracking))
        else:
            known = fulfilment.repeated_parcel(order, units, **tracking)
            parcel = known or fulfilment.ship(order, units, **tracking)
    return {"order": describing.now(order), "parcel": describing.parcel(parcel)}


@writing_tool(
    FULFIL,
    scope=SHIP,
    always_asks=summaries.moves_money,
    consent=summaries.marking,
    form=forms.MarkForm,
    output=ORDER,
)
def mark_order(
    request: HttpRequest, *, order_id: str, status: str, parcel_id: int | None, reason: str
) -> Result:
    """Mark an order paid, cancelled if it is unpaid, ready to collect, or delivered."""
    with _working_on(request, order_id) as order:
        if status == "PAID":
            paying.mark_paid(order)
        elif status == "CANCELLED":
            summaries.check_unpaid(order)
            cancelling.cancel(order, reason=reason)
        elif status == "READY":
            if not order.ready_at:
                fulfilment.mark_ready(order)
        elif parcel_id:
            shipments.mark_arrived(finding.get_parcel(order, parcel_id))
        elif not fulfilment.has_arrived(order):
            fulfilment.deliver(order)
    return {"order": describing.now(order)}


@writing_tool(FULFIL, consent=summaries.readdressing, form=forms.AddressForm, output=ORDER)
def correct_order_address(request: HttpRequest, *, order_id: str, **given: str) -> Result:
    """Correct where an order ships to, within its country. Give only what changes."""
    with _working_on(request, order_id) as order:
        fulfilment.readdress(order, **staff.address_of(order, given))
    return {"order": describing.now(order)}


@writing_tool(
    REFUND,
    consent=summaries.refunding_order,
    form=forms.RefundForm,
    output={**ORDER, "refunds": [describing.REFUND]},
)
def refund_order(request: HttpRequest, *, order_id: str, **given: Any) -> Result:
    """Refund lines, the whole order, or a sum as a gesture, once she approves."""
    with _working_on(request, order_id) as order:
        made = refunding.refund(order, staff.refund_of(order, given))
    return {"order": describing.now(order), "refunds": list(map(describing.refund, made))}


@writing_tool(
    FULFIL,
    consent=summaries.adding,
    form=forms.AddForm,
    output={**ORDER, "addedAs": str, "toPay": MONEY},
)
def add_order_line(request: HttpRequest, *, order_id: str, **given: Any) -> Result:
    """Add a piece before shipping, and mail the shopper a link to pay the difference."""
    with _working_on(request, order_id) as order:
        changed = editing.add(order, *staff.piece_of(given))
    owed = changed.due if changed.status == Order.Status.PENDING else 0
    told = {"order": describing.now(order), "toPay": money.plain(owed, order.currency)}
    return told | ({"addedAs": changed.number} if changed != order else {})


@writing_tool(
    FULFIL,
    consent=summaries.removing,
    form=forms.RemoveForm,
    output={**ORDER, "refunds": [describing.REFUND]},
)
def remove_order_line(
    request: HttpRequest, *, order_id: str, line_id: int, quantity: int | None
) -> Result:
    """Take a piece off before shipping. If it was paid for, it is refunded."""
    with _working_on(request, order_id) as order:
        made = editing.remove(*summaries.line_to_remove(request, order, line_id, quantity))
    return {"order": describing.now(order), "refunds": [describing.refund(made)] if made else []}


@writing_tool(
    RETURN,
    consent=summaries.settling,
    form=forms.ReturnForm,
    output={**ORDER, "returnStatus": str},
)
def settle_return(
    request: HttpRequest,
    *,
    order_id: str,
    return_id: int,
    action: str,
    restock: bool | None,
    reason: str,
    **tracking: str,
) -> Result:
    """Receive, refund, replace or decline an open return."""
    with _working_on(request, order_id) as order:
        asked = summaries.return_to_settle(request, order, return_id, action, reason)
        if action == "decline":
            returns.decline(asked, reason=reason)
        elif asked.status == asked.Status.REQUESTED:
            returns.receive(asked, restock=restock is not False)
        if action == "refund":
            returns.refund(asked)
        elif action == "replace":
            returns.replace(asked, **tracking)
    asked.refresh_from_db()
    return {"order": describing.now(order), "returnStatus": asked.status}


@writing_tool(
    FULFIL, consent=summaries.noting, form=forms.NoteForm, output=ORDER, destructive=False
)
def add_order_note(request: HttpRequest, *, order_id: str, note: str) -> Result:
    """Add a staff note to an order."""
    with _working_on(request, order_id) as order:
        notes.add(order, note)
    return {"order": describing.now(order)}
