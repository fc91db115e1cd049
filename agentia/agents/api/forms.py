from typing import Any
from uuid import uuid4

from django import forms

from agentia.accounts import staff_scopes
from agentia.accounts.models import User
from shop import numbers

MAX_DAYS = 3650
OPTIONAL_SCOPES = [pair for pair in staff_scopes.SCOPES.items() if pair[0] != staff_scopes.READ]


class TokenForm(forms.Form):
    reference = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)
    name = forms.CharField(
        max_length=60, help_text="What will use it, such as “Warehouse” or “Till”."
    )
    user = forms.ModelChoiceField(
        User.objects.filter(is_staff=True, is_active=True).order_by("email"),
        label="Account",
        empty_label=None,
        help_text="The token can never do more than this account may.",
    )
    scopes = forms.MultipleChoiceField(
        label="It may also",
        required=False,
        choices=OPTIONAL_SCOPES,
        initial=list(staff_scopes.DEFAULT),
        widget=forms.CheckboxSelectMultiple,
        help_text="Every token reads orders, products and reports, with clients’ details masked. "
        "None can pay money back, publish or change a price without approval.",
    )
    days = numbers.IntegerField(
        label="Expires in",
        required=False,
        min_value=1,
        max_value=MAX_DAYS,
        help_text="Days. Leave it empty for a token that lasts until you revoke it.",
    )

    def __init__(self, maker: Any, data: Any) -> None:
        """Only an owner makes tokens for others, or anyone could borrow an owner's permissions."""
        super().__init__(data, initial={"user": maker.pk})
        if not maker.is_superuser:
            account: Any = self.fields["user"]
            account.queryset = account.queryset.filter(pk=maker.pk)
