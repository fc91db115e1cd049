"""What staff fill in to issue, adjust, send and import gift cards."""

from typing import Any
from uuid import uuid4

from django import forms
from django.contrib.auth import get_user_model
from django.utils import timezone

from orders.giftcards import issuing
from orders.giftcards.hiding import hide_codes
from orders.models import GiftCard
from shop import languages, mail, money
from shop.current import get_shop
from shop.models import Market

WIDE = {"class": "vTextField"}


class NoteField(forms.CharField):
    """A note for the ledger, which is never edited, so a code must not get into it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=200, widget=forms.TextInput(WIDE), **options)

    def to_python(self, value: Any) -> str:
        return hide_codes(super().to_python(value) or "")


class IssueForm(forms.Form):
    kind = forms.ChoiceField(
        choices=[("card", "A gift card, with a code"), ("credit", "Store credit on an account")]
    )
    amount = money.AmountField()
    currency = forms.ChoiceField(help_text="It pays only for orders in this currency.")
    email = forms.EmailField(
        label="E-mail",
        required=False,
        max_length=254,
        widget=forms.EmailInput(WIDE),
        help_text="The recipient’s, or the account’s. Without one, you are shown the code once.",
    )
    message = forms.CharField(
        required=False, max_length=300, widget=forms.Textarea({"rows": 3}), help_text="In the mail."
    )
    expires_on = forms.DateField(
        label="Last day",
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text="Empty for never. Many countries set a shortest life for a gift card.",
    )
    note = NoteField(required=False, help_text="For the ledger.")
    key = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        self.user: Any = None
        offered = [get_shop().currency, *Market.objects.values_list("currency", flat=True)]
        fields: Any = self.fields
        fields["currency"].choices = [(code, code) for code in dict.fromkeys(offered)]
        if (chosen := self.data.get("currency")) in offered:
            fields["amount"].currency = chosen

    def clean_amount(self) -> int:
        if not self.cleaned_data["amount"]:
            raise forms.ValidationError("Give an amount above zero.")
        return self.cleaned_data["amount"]

    def clean_expires_on(self) -> Any:
        if (day := self.cleaned_data["expires_on"]) and day < timezone.localdate():
            raise forms.ValidationError("That day has passed.")
        return day

    def clean_email(self) -> str:
        address = self.cleaned_data["email"].lower()
        if self.cleaned_data.get("kind") == "credit":
            self.user = get_user_model().objects.filter(email__in=mail.spellings(address)).first()
            if self.user is None:
                raise forms.ValidationError("No account has this address. Send a gift card to it.")
        return address

    def card(self) -> GiftCard:
        given = self.cleaned_data
        return GiftCard(
            user=self.user,
            email="" if self.user else given["email"],
            language=getattr(self.user, "language", "") or languages.main(),
            currency=given["currency"],
            expires_on=given["expires_on"],
            reference=f"form-{given['key']}",
        )


class AdjustForm(forms.Form):
    field_order = ["change"]
    note = NoteField(label="Why")
    seen = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, card: GiftCard, data: Any = None) -> None:
        super().__init__(data, initial={"seen": issuing.adjustments(card)})
        self.fields["change"] = money.AmountField(
            currency=card.currency, min_value=None, help_text="Such as 20, or -20 to take off."
        )
        self.order_fields(self.field_order)


class SendForm(forms.Form):
    def __init__(self, card: GiftCard, data: Any = None) -> None:
        super().__init__(data)
        if not card.user:
            self.fields["email"] = forms.EmailField(
                label="E-mail", max_length=254, initial=card.email, widget=forms.EmailInput(WIDE)
            )

    def clean_email(self) -> str:
        return self.cleaned_data["email"].lower()


class ImportForm(forms.Form):
    file = forms.FileField(help_text="CSV or .xlsx. The shop does not keep it.")
    encoding = forms.CharField(
        required=False, max_length=40, help_text="Only if asked for, such as Windows-1250."
    )
