"""What staff can do on an order's page: each step reads a form and calls a service."""

import dataclasses
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict
from django.shortcuts import get_object_or_404
from django.utils import timezone

from cart.views import cleaned
from orders.documents import recording
from orders.forms import staff
from orders.forms.aftercare import ReasonForm, ReturnPageForm, SwapForm
from orders.forms.billing import BillingPageFields
from orders.forms.withdrawal import UnitsForm
from orders.models import Order, OrderLine, Refund, ReturnRequest, Shipment
from orders.services import (
    billing,
    cancelling,
    confirming,
    editing,
    exchanges,
    fulfilment,
    notes,
    paying,
    payouts,
    refunding,
    returns,
    shipments,
    statements,
    status,
    summaries,
    timeline,
    withdrawals,
)
from shop import money
from shop.actors import actor_of
from webmcp.errors import Refusal
from webmcp.forms import Form

FULFIL, REFUND = "orders.change_order", "orders.add_refund"
RETURN = "orders.change_returnrequest"
LINE_FIELD = re.compile(r"line([0-9]+)")


class CancelForm(ReasonForm):
    quiet = forms.BooleanField(required=False)


class SeenForm(Form):
    seen = forms.IntegerField(help_text="How many refunds the page showed.")


class ShownForm(Form):
    shown = forms.IntegerField(required=False, help_text="The difference that the page showed.")


class SettleForm(ReasonForm):
    row = forms.IntegerField()
    as_credit = forms.BooleanField(required=False)
    restock = forms.BooleanField(required=False)
    size = forms.CharField(required=False, max_length=255)


class Step(NamedTuple):
    permission: str
    #: Takes the locked order and the posted form, and says what it did.
    run: Callable[[Order, QueryDict], str]


STEPS: dict[str, Step] = {}


def acting(request: HttpRequest) -> AbstractContextManager[None]:
    """Have the timeline name her, and the admin, for the steps that the block takes."""
    return timeline.acting(dataclasses.replace(actor_of(request), channel="admin"))


def step(permission: str) -> Callable[[Any], Any]:
    return lambda run: STEPS.setdefault(run.__name__, Step(permission, run))


@step(FULFIL)
def mark_paid(order: Order, data: QueryDict) -> str:
    if paying.mark_paid(order).accepted:
        return "Marked paid."
    return "The payment is recorded, but the order cannot be restored. Pay the money back."


@step(FULFIL)
def issue_documents(order: Order, data: QueryDict) -> str:
    recording.catch_up(order)
    return "Issued its documents."


@step(FULFIL)
def reserve(order: Order, data: QueryDict) -> str:
    confirming.vouch_for(order)
    return "Reserved its pieces."


@step(FULFIL)
def readdress(order: Order, data: QueryDict) -> str:
    fulfilment.readdress(order, **cleaned(staff.ReaddressForm(data)))
    return "Corrected the address."


@step(FULFIL)
def rebill(order: Order, data: QueryDict) -> str:
    billing.change(order, cleaned(BillingPageFields(data)), by_staff=True)
    return "Saved the billing details."


def _with_lines(data: QueryDict) -> dict[str, Any]:
    """Return a page's fields, with its `line12=1` as the list of lines that a tool takes."""
    chosen = [
        {"lineId": found[1], "quantity": typed}
        for name, typed in data.items()
        if (found := LINE_FIELD.fullmatch(name)) and str(typed).strip().strip("0")
    ]
    return {**data.dict(), "lines": chosen}


@step(FULFIL)
def ship(order: Order, data: QueryDict) -> str:
    units, tracking = staff.parcel_of(order, cleaned(staff.ShipForm(_with_lines(data))))
    if units is None and any(map(LINE_FIELD.fullmatch, data)):  # she has unticked them all
        units = {}
    fulfilment.ship(order, units, **tracking)
    order.refresh_from_db()
    return "Shipped a part." if fulfilment.shippable(order) else "Marked shipped."


def _parcel(order: Order, data: QueryDict) -> Shipment:
    parcels = shipments.holding(status.with_additions(order))
    return get_object_or_404(parcels, pk=cleaned(SettleForm(data))["row"])


@step(FULFIL)
def track(order: Order, data: QueryDict) -> str:
    shipments.correct(_parcel(order, data), **cleaned(staff.TrackingForm(data)))
    return "Saved the tracking."


@step(FULFIL)
def arrive(order: Order, data: QueryDict) -> str:
    shipments.mark_arrived(_parcel(order, data))
    return "Marked the parcel delivered."


@step(FULFIL)
def note(order: Order, data: QueryDict) -> str:
    notes.add(order, cleaned(staff.NoteForm(data))["note"])
    return "Added the note."


@step(FULFIL)
def ready(order: Order, data: QueryDict) -> str:
    fulfilment.mark_ready(order)
    return "Told the shopper that it is ready to collect."


@step(FULFIL)
def deliver(order: Order, data: QueryDict) -> str:
    fulfilment.deliver(order)
    return "Marked collected." if order.collected else "Marked delivered."


@step(FULFIL)
def cancel(order: Order, data: QueryDict) -> str:
    asked = cleaned(CancelForm(data))
    cancelling.cancel(order, reason=asked["reason"], notify=not asked["quiet"])
    return "Cancelled what had not left." if order.partly_shipped else "Cancelled."


def permission_for(name: str, order: Order) -> str:
    """Return the permission that a step needs. Cancelling a paid order counts as refunding it."""
    return REFUND if name == "cancel" and order.status in summaries.PAID else STEPS[name].permission


def check_removal(user: Any, name: str, order: Order, data: QueryDict) -> None:
    """Removing a line that is paid for counts as refunding it."""
    if name == "remove_line":
        line = _line(order, cleaned(staff.UnitsForm(data)))
        if not user.has_perm(permission_to_remove(line)):
            raise PermissionDenied


def _line(order: Order, wanted: dict[str, Any]) -> OrderLine:
    line_id = forms.IntegerField().clean(wanted.pop("line_id"))
    lines = OrderLine.objects.filter(order__in=status.with_additions(order))
    return get_object_or_404(lines.select_related("order"), pk=line_id)


@step(FULFIL)
def change(order: Order, data: QueryDict) -> str:
    wanted = cleaned(SwapForm(data))
    return f"Changed to {exchanges.change(_line(order, wanted), **wanted).staff_title}."


@step(FULFIL)
def add_line(order: Order, data: QueryDict) -> str:
    piece, item, quantity = staff.piece_of(cleaned(staff.AddLineForm(data)))
    changed = editing.add(order, piece, item, quantity, shown=cleaned(ShownForm(data))["shown"])
    done = f"Added {quantity} × {piece.name}."
    if changed.status != Order.Status.PENDING:
        return done
    return f"{done} The shopper is asked for {money.display(changed.due, order.currency)}."


def permission_to_remove(line: OrderLine) -> str:
    return REFUND if line.order.status in summaries.PAID else FULFIL


@step(FULFIL)
def remove_line(order: Order, data: QueryDict) -> str:
    wanted = cleaned(staff.UnitsForm(data))
    line = _line(order, wanted)
    units = wanted["quantity"] or editing.removable(line)
    made = editing.remove(line, units)
    done = f"Removed {units} × {line.staff_title}."
    return f"{done} Refunded {money.display(made.amount, order.currency)}." if made else done


def _make_refund(order: Order, wanted: refunding.Wanted) -> str:
    amount = sum(made.amount for made in refunding.refund(order, wanted))
    return f"Refunded {money.display(amount, order.currency)}."


@step(REFUND)
def refund(order: Order, data: QueryDict) -> str:
    if (
        cleaned(SeenForm(data))["seen"] != refunds_of(order).count()
    ):  # a double click, or a colleague
        raise Refusal("STALE_REVISION", "A refund was made since this page was opened. Look again.")
    ticked = data.get("restock", "false")
    if data.get("whole") and ticked != "on":  # what has not left is cancelled
        ticked = "unsent"
    restock = None if ticked == "unsent" else ticked.lower() not in ("", "false")
    form = staff.RefundForm(_with_lines(data) | {"withShipping": data.get("shipping")})
    given = cleaned(form) | {"restock": restock}
    return _make_refund(order, staff.refund_of(order, given))


@step(REFUND)
def gesture(order: Order, data: QueryDict) -> str:
    given = cleaned(staff.RefundForm(data.dict() | {"lines": []}))
    return _make_refund(order, staff.refund_of(order, given))


def refunds_of(order: Order) -> QuerySet[Refund]:
    return Refund.objects.filter(order__in=status.with_additions(order))


def _refund(order: Order, data: QueryDict) -> Refund:
    return get_object_or_404(refunds_of(order), pk=cleaned(SettleForm(data))["row"])


@step(REFUND)
def paid_back(order: Order, data: QueryDict) -> str:
    payouts.mark_sent(_refund(order, data))
    return "Marked the refund paid back."


@step(REFUND)
def retry(order: Order, data: QueryDict) -> str:
    payouts.retry(_refund(order, data))
    return "Sent the refund to Stripe again."


@step(RETURN)
def open_return(order: Order, data: QueryDict) -> str:
    wanted = cleaned(ReturnPageForm(data))
    return f"Opened a return of {returns.request(_line(order, wanted), **wanted, by_staff=True)}."


def _return(order: Order, data: QueryDict) -> tuple[ReturnRequest, dict[str, Any]]:
    given = cleaned(SettleForm(data))
    family = status.with_additions(order)
    return get_object_or_404(ReturnRequest, line__order__in=family, pk=given["row"]), given


@step(RETURN)
def receive(order: Order, data: QueryDict) -> str:
    asked, given = _return(order, data)
    returns.receive(asked, restock=given["restock"])
    return f"Received {asked}."


@step(REFUND)
def refund_return(order: Order, data: QueryDict) -> str:
    asked, given = _return(order, data)
    returns.refund(asked, as_credit=given["as_credit"])
    return f"Refunded {asked}."


@step(RETURN)
def replace(order: Order, data: QueryDict) -> str:
    asked, given = _return(order, data)
    returns.replace(asked, size=given["size"], **cleaned(staff.TrackingForm(data)))
    return f"Replaced {asked}."


@step(RETURN)
def decline(order: Order, data: QueryDict) -> str:
    asked, given = _return(order, data)
    returns.decline(asked, reason=given["reason"])
    return f"Declined the return of {asked}."


@step(REFUND)
def record_withdrawal(order: Order, data: QueryDict) -> str:
    form, now = UnitsForm(data, order), timezone.now()
    form.fields["received"] = forms.DateTimeField(required=False)
    received = cleaned(form)["received"] or now
    if not order.placed_at.replace(second=0, microsecond=0) <= received <= now:
        raise Refusal("INVALID_INPUT", "Give a time between the order's and now.")
    withdrawals.withdraw(order, form.units(), name=order.full_name, received=received)
    return "Recorded the withdrawal, and acknowledged it to the shopper."


@step(REFUND)
def settle_withdrawal(order: Order, data: QueryDict) -> str:
    given = cleaned(SettleForm(data))
    withdrawal = get_object_or_404(statements.made_from(order), pk=given["row"])
    withdrawals.settle(withdrawal, restock=given["restock"])
    return "Refunded the withdrawal."
