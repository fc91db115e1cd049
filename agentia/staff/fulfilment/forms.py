from typing import Any

from django import forms

from orders.forms import staff
from orders.models import Order
from webmcp.forms import Form, PagedForm

QUEUES = ("TO_SHIP", "TO_COLLECT", "DISPUTED")


def choice(*values: str, **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(value, value) for value in values], **options)


class ListForm(PagedForm):
    status = choice(
        *QUEUES, *Order.Status.values, "REFUNDED", required=False, help_text="PENDING is unpaid"
    )
    to = forms.DateField(required=False, help_text="Last day placed")
    query = forms.CharField(
        required=False, max_length=120, help_text="Number, name, e-mail, tracking or SKU"
    )
    field_order = ["status", "from", "to", "query"]

    def clean(self) -> dict[str, Any]:
        first, last = (self.cleaned_data.get(name) for name in ("from", "to"))
        if first and last and first > last:
            self.add_error("to", "That is before from.")
        return self.cleaned_data


ListForm.base_fields["from"] = forms.DateField(required=False, help_text="First day placed")


class OrderForm(Form):
    order_id = forms.CharField(max_length=40, help_text="Its number")
    field_order = ["order_id"]


class ReadForm(OrderForm, PagedForm):
    limit = None  # type: ignore[assignment]
    part = choice("lines", "parcels", "timeline", required=False, help_text="Else lines")


class ShipForm(OrderForm, staff.ShipForm):
    parcel_id = staff.IdField(required=False, help_text="To correct its tracking")


class MarkForm(OrderForm):
    status = choice(
        *("PAID", "CANCELLED", "READY", "DELIVERED"),
        help_text="PAID once its money has arrived; READY to collect; DELIVERED or collected",
    )
    parcel_id = staff.IdField(required=False, help_text="If DELIVERED; else all")
    reason = forms.CharField(required=False, max_length=200, help_text="If CANCELLED")

    def clean(self) -> dict[str, Any]:
        for name, status in (("parcel_id", "DELIVERED"), ("reason", "CANCELLED")):
            if self.cleaned_data.get(name) and self.cleaned_data.get("status", status) != status:
                self.add_error(name, f"That is only for {status}.")
        return self.cleaned_data


class AddressForm(OrderForm, staff.ReaddressForm):
    pass


class RefundForm(OrderForm, staff.RefundForm):
    pass


class AddForm(OrderForm, staff.AddLineForm):
    pass


class RemoveForm(OrderForm, staff.UnitsForm):
    pass


class NoteForm(OrderForm, staff.NoteForm):
    pass


class ReturnForm(OrderForm):
    return_id = staff.IdField()
    action = choice(
        "receive", "refund", "replace", "decline", help_text="Each receives it first, but decline"
    )
    restock = forms.NullBooleanField(required=False, help_text="Default: true")
    reason = forms.CharField(required=False, max_length=200, help_text="To decline")
    carrier = staff.TrackingForm.base_fields["carrier"]
    tracking_number = staff.TrackingForm.base_fields["tracking_number"]
