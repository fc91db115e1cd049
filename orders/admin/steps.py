"""What staff can do on an order's page: each step reads a form and calls a service."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict
from django.shortcuts import get_object_or_404
from django.utils import timezone

from cart.views import cleaned
from orders.documents import recording
from orders.forms.aftercare import ReasonForm, ReturnPageForm, SwapForm
from orders.forms.billing import BillingPageFields
from orders.forms.checkout import AddressFields
from orders.forms.withdrawal import UnitsForm
from orders.models import Order, OrderLine, Refund, ReturnRequest
from orders.services import (
    billing,
    cancelling,
    confirming,
    exchanges,
    fulfilment,
    paying,
    payouts,
    refunds,
    returns,
    shipments,
    status,
    summaries,
    withdrawals,
)
from shop import money
from webmcp.errors import Refusal
from webmcp.forms import Form

FULFIL, REFUND = "orders.change_order", "orders.add_refund"
RETURN = "orders.change_returnrequest"


class ShipForm(Form):
    carrier = forms.CharField(required=False, max_length=60)
    tracking_number = forms.CharField(required=False, max_length=80)
    tracking_url = forms.URLField(
        required=False, max_length=500, label="Tracking link", assume_scheme="https"
    )


class ReaddressForm(AddressFields):
    country = state = None  # type: ignore[assignment]


class CancelForm(ReasonForm):
    quiet = forms.BooleanField(required=False)


class RefundForm(ReasonForm):
    seen = forms.IntegerField(help_text="How many refunds the page showed.")
    whole = forms.BooleanField(required=False)
    as_credit = forms.BooleanField(required=False)
    shipping = forms.BooleanField(required=False)
    restock = forms.BooleanField(required=False)


class SettleForm(ReasonForm):
    row = forms.IntegerField()
    as_credit = forms.BooleanField(required=False)
    restock = forms.BooleanField(required=False)
    size = forms.CharField(required=False, max_length=255)
    tracking_number = forms.CharField(required=False, max_length=80)


class Step(NamedTuple):
    permission: str
    #: Takes the locked order and the posted form, and says what it did.
    run: Callable[[Order, QueryDict], str]


STEPS: dict[str, Step] = {}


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
    fulfilment.readdress(order, **cleaned(ReaddressForm(data)))
    return "Corrected the address."


@step(FULFIL)
def rebill(order: Order, data: QueryDict) -> str:
    billing.change(order, cleaned(BillingPageFields(data)), by_staff=True)
    return "Saved the billing details."


@step(FULFIL)
def ship(order: Order, data: QueryDict) -> str:
    fulfilment.ship(order, **cleaned(ShipForm(data)))
    return "Marked shipped."


@step(FULFIL)
def track(order: Order, data: QueryDict) -> str:
    parcels = shipments.holding(status.with_additions(order))
    parcel = get_object_or_404(parcels, pk=cleaned(SettleForm(data))["row"])
    shipments.correct(parcel, **cleaned(ShipForm(data)))
    return "Corrected the tracking."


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
    return "Cancelled."


def permission_for(name: str, order: Order) -> str:
    """Return the permission that a step needs. Cancelling a paid order counts as refunding it."""
    return REFUND if name == "cancel" and order.status in summaries.PAID else STEPS[name].permission


def _line(order: Order, wanted: dict[str, Any]) -> OrderLine:
    line_id = forms.IntegerField().clean(wanted.pop("line_id"))
    return get_object_or_404(order.lines, pk=line_id)


@step(FULFIL)
def change(order: Order, data: QueryDict) -> str:
    wanted = cleaned(SwapForm(data))
    return f"Changed to {exchanges.change(_line(order, wanted), **wanted).staff_title}."


@step(REFUND)
def refund(order: Order, data: QueryDict) -> str:
    form, ids = RefundForm(data), list(order.lines.values_list("pk", flat=True))
    form.fields |= {f"line{pk}": forms.IntegerField(required=False, min_value=0) for pk in ids}
    asked = cleaned(form)
    if asked["seen"] != order.refunds.count():  # a double click, or a colleague
        raise Refusal("STALE_REVISION", "A refund was made since this page was opened. Look again.")
    cancels = asked["whole"] and order.status == Order.Status.PROCESSING  # nothing has left
    how = {"restock": asked["restock"] or cancels, "reason": asked["reason"]}
    how["as_credit"] = asked["as_credit"]
    if asked["whole"]:
        made = refunds.whole(order, **how)
    else:
        units = {pk: asked[f"line{pk}"] for pk in ids}
        made = refunds.by_line(order, units, shipping=asked["shipping"], **how)
    return f"Refunded {money.display(made.amount, order.currency)}."


def _refund(order: Order, data: QueryDict) -> Refund:
    return get_object_or_404(order.refunds, pk=cleaned(SettleForm(data))["row"])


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
    return get_object_or_404(ReturnRequest, line__order=order, pk=given["row"]), given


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
    returns.replace(asked, size=given["size"], tracking_number=given["tracking_number"])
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
    withdrawal = get_object_or_404(order.withdrawals, pk=given["row"])
    withdrawals.settle(withdrawal, restock=given["restock"])
    return "Refunded the withdrawal."
