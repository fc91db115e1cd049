from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from orders.forms.aftercare import OrderIdForm
from orders.models import Order
from orders.services import statements
from webmcp.forms import Form, FormsetField

MAX_LINES = 50


class StatementForm(Form):
    """Who withdraws from which order. The law lets the shop ask no more."""

    name = forms.CharField(
        label=_("Name"), max_length=120, widget=forms.TextInput({"autocomplete": "name"})
    )
    order = forms.CharField(
        label=_("Order number"),
        max_length=40,
        widget=forms.TextInput({"autocapitalize": "characters", "spellcheck": "false"}),
    )
    email = forms.EmailField(
        label=_("E-mail"),
        max_length=254,
        help_text=_("The address that you ordered with. We confirm your withdrawal to it."),
        widget=forms.EmailInput({"autocomplete": "email"}),
    )


class UnitsForm(Form):
    """How many of each line of an order and its additions."""

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data)
        self.ids = list(statements.lines_of(order).values_list("pk", flat=True))
        for pk in self.ids:
            self.fields[f"line{pk}"] = forms.IntegerField(required=False, min_value=0)

    def units(self) -> dict[int, int]:
        return {pk: self.cleaned_data[f"line{pk}"] or 0 for pk in self.ids}


class WithdrawnLineForm(Form):
    line_id = forms.CharField(max_length=18, help_text="From order details")
    quantity = forms.IntegerField(required=False, min_value=1, help_text="Else all")


class WithdrawForm(OrderIdForm):
    lines = FormsetField(
        forms.formset_factory(WithdrawnLineForm, max_num=MAX_LINES),
        required=False,
        help_text="Else all",
    )
