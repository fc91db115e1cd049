from django import forms
from django.utils.translation import gettext_lazy as _

from webmcp.forms import Form


class CodeForm(Form):
    gift_code = forms.CharField(
        max_length=100,
        label=_("Gift card code"),
        widget=forms.TextInput(
            {"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}
        ),
    )


class RemoveCardForm(Form):
    remove = forms.IntegerField()


class GiftFields(Form):
    """What an order says of gifts. It takes no code, since an agent may fill it in."""

    keep_credit = forms.BooleanField(
        required=False, label=_("Keep my store credit for another time"), help_text="Spend none"
    )
    gift_email = forms.EmailField(
        required=False,
        max_length=254,
        label=_("Recipient’s e-mail (optional)"),
        help_text="For gift cards",
    )
    gift_message = forms.CharField(
        required=False,
        max_length=300,
        label=_("Message (optional)"),
        help_text="Sent with the order",
        widget=forms.Textarea({"rows": 3}),
    )
