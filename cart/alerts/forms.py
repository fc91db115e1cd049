from django import forms
from django.utils.translation import gettext_lazy as _

from cart.forms import AddForm


class AlertForm(AddForm):
    quantity = None  # type: ignore[assignment]
    email = forms.EmailField(
        required=False, max_length=254, label=_("E-mail"), help_text="For guests"
    )
