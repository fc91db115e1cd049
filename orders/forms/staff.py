"""The forms of the jobs on an order, which its page in the admin and the staff tools share."""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms

from catalog.services import choosing
from catalog.shelf import Item, Piece
from orders.forms.checkout import AddressFields
from orders.models import Order, OrderLine, Shipment
from orders.services import refunding, refunds
from shop import money
from webmcp.errors import Refusal
from webmcp.forms import Form, FormsetField

MAX_LINES = 200


class TrackingForm(Form):
    carrier = forms.CharField(required=False, max_length=60, help_text="Such as DHL")
    tracking_number = forms.CharField(required=False, max_length=80, label="Tracking number")
    tracking_url = forms.URLField(
        required=False,
        max_length=500,
        label="Tracking link",
        help_text="For a small carrier",
        assume_scheme="https",
    )


class IdField(forms.CharField):
    """A row's id. Results give it as text, so that is what comes back."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"max_length": 18, "help_text": "From get_order", **kwargs})

    def clean(self, value: Any) -> int | None:
        text = super().clean(value)
        if text and not (text.isascii() and text.isdigit()):
            raise forms.ValidationError("That is no id of this order.")
        return int(text) if text else None


class UnitsForm(Form):
    line_id = IdField()
    quantity = forms.IntegerField(required=False, min_value=1, help_text="Else all")


def lines_field(help_text: str) -> FormsetField:
    formset = forms.formset_factory(UnitsForm, max_num=MAX_LINES)
    return FormsetField(formset, required=False, label="Pieces", help_text=help_text)


def units_of(
    order: Order, rows: list[dict[str, Any]], all_of: Callable[[OrderLine], int]
) -> dict[int, int]:
    """Return a `lines_field`'s units by line id. A row without a quantity asks for `all_of` it."""
    lines = refunding.lines_of(order) if rows else {}
    units: dict[int, int] = {}
    for row in rows:
        line = refunding.line_of(lines, row["line_id"])
        # With none left, asking for one gets the refusal that says so.
        units[line.pk] = units.get(line.pk, 0) + (row["quantity"] or all_of(line) or 1)
    return units


class ShipForm(TrackingForm):
    lines = lines_field("Else all that waits")


def parcel_of(
    order: Order, given: Mapping[str, Any]
) -> tuple[dict[int, int] | None, dict[str, str]]:
    """Return the units and the tracking of a cleaned `ShipForm`."""
    units = units_of(order, given["lines"], lambda line: line.to_send)
    return units or None, {name: given[name] for name in TrackingForm.base_fields}


def corrected(
    parcel: Shipment, units: Mapping[int, int] | None, tracking: Mapping[str, str]
) -> dict[str, str]:
    """Return a parcel's tracking as a call corrects it. A typed link was the old number's."""
    if units or not any(tracking.values()):
        raise Refusal("INVALID_INPUT", "For a parcel that has left, give only its new tracking.")
    kept = {"carrier": parcel.carrier, "tracking_number": parcel.tracking_number}
    return {name: value or kept.get(name, "") for name, value in tracking.items()}


class SumField(money.AmountField):
    """An amount that stays as it was given, since only its order knows the currency."""

    def clean(self, value: Any) -> Any:
        return None if value in self.empty_values else value


class RefundForm(Form):
    lines = lines_field("Pieces to refund")
    with_shipping = forms.BooleanField(required=False, help_text="Refund shipping too")
    whole = forms.BooleanField(required=False, help_text="Refund everything")
    amount = SumField(required=False, label="Sum", help_text="A gesture, in the order's currency")
    restock = forms.NullBooleanField(required=False, help_text="Default: only unshipped pieces")
    as_credit = forms.BooleanField(required=False, help_text="Store credit, if she agreed")
    reason = forms.CharField(required=False, max_length=200, help_text="The shopper reads it")


def refund_of(order: Order, given: Mapping[str, Any]) -> refunding.Wanted:
    """Return what a cleaned `RefundForm` asks of an order."""
    try:
        amount = money.AmountField(required=False, currency=order.currency).clean(given["amount"])
    except forms.ValidationError as error:
        raise Refusal("INVALID_INPUT", error.messages[0], field="amount") from None
    return refunding.Wanted(
        units=units_of(order, given["lines"], refunds.free_units),
        amount=amount,
        shipping=given["with_shipping"],
        **{name: given[name] for name in ("whole", "restock", "as_credit", "reason")},
    )


class AddLineForm(Form):
    product_id = forms.CharField(max_length=255, help_text="Or its exact name")
    size = forms.CharField(required=False, max_length=255, label="Size")
    color = forms.CharField(required=False, max_length=255, label="Colour")
    variant_id = forms.CharField(required=False, max_length=18, help_text="In place of both")
    quantity = forms.IntegerField(required=False, min_value=1, max_value=99, help_text="Else 1")


def piece_of(given: Mapping[str, Any]) -> tuple[Piece, Item, int]:
    """Return the piece, the variant and the quantity of a cleaned `AddLineForm`."""
    piece = choosing.get_piece(given["product_id"])
    options = {name: given[name] for name in ("size", "color", "variant_id")}
    return piece, choosing.choose_item(piece, **options), given["quantity"] or 1


class ReaddressForm(AddressFields):
    country = state = None  # type: ignore[assignment]


def address_of(order: Order, given: Mapping[str, str]) -> dict[str, str]:
    """Return an order's address with the parts that a call gives. An agent may not see the rest."""
    if not any(given.values()):
        raise Refusal("INVALID_INPUT", "Give the parts of the address that change.")
    return {name: value or getattr(order, name) for name, value in given.items()}


class NoteForm(Form):
    note = forms.CharField(
        max_length=2000, help_text="Only staff see it", widget=forms.Textarea({"rows": 2})
    )
