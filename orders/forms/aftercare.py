from django import forms
from django.utils.translation import gettext_lazy as _

from webmcp.forms import Form


class OrderIdForm(Form):
    order_id = forms.CharField(max_length=40, help_text="From results")


class ReasonForm(Form):
    reason = forms.CharField(required=False, max_length=200, label=_("Reason (optional)"))


class CancelForm(ReasonForm, OrderIdForm):
    pass


class LineForm(Form):
    line_id = forms.CharField(max_length=18, help_text="From order details")


class ChangeForm(LineForm):
    size = forms.CharField(required=False, max_length=255, help_text="New size")
    color = forms.CharField(required=False, max_length=255, help_text="New color")


class SwapForm(ChangeForm):
    """A page offers whole variants, since a size may be sold out in one colour alone."""

    variant_id = forms.IntegerField(required=False)


class ReturnForm(LineForm):
    reason = forms.CharField(max_length=200, label=_("Reason"), help_text="Why")
    exchange_size = forms.CharField(required=False, max_length=255, help_text="Else refund")
    quantity = forms.IntegerField(
        required=False, min_value=1, label=_("Quantity"), help_text="Else all"
    )


class ReturnPageForm(ReturnForm):
    seen = forms.IntegerField(required=False, help_text="How many returns the line showed.")
