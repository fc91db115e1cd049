from typing import Any

from django import forms

from cart.services import MAX_LINES, MAX_QUANTITY
from orders.forms.checkout import AddressFields
from orders.models.orders import COUNTER, IN_PERSON, PHONE
from orders.services import payment_links
from orders.widgets import CountrySelect
from shop import languages, markets, money
from webmcp.forms import Form, FormsetField, LiveChoiceField

HOLDS = {2: "2 hours", 24: "1 day", 48: "2 days", 72: "3 days", 168: "1 week", 336: "2 weeks"}


class SaleForm(AddressFields):
    """All of a sale but its pieces."""

    channel = forms.ChoiceField(choices=[(COUNTER, COUNTER), (PHONE, PHONE)], help_text="Where")
    payment_method = forms.ChoiceField(
        choices=[(code.value, code.value) for code in IN_PERSON],
        required=False,
        help_text="At the counter",
    )
    tendered = money.AmountField(required=False, label="Cash given", help_text="Cash given")
    email = forms.EmailField(required=False, max_length=254, label="E-mail")
    shipping_method = forms.CharField(
        required=False, max_length=60, help_text="A rate's name, or COLLECTION"
    )
    language = LiveChoiceField(languages.offered, required=False, help_text="The client's")
    use_credit = forms.BooleanField(required=False, label="Use her store credit")
    hold_hours = forms.IntegerField(
        required=False, min_value=1, max_value=max(HOLDS), help_text="48 by default"
    )
    field_order = ["channel", "payment_method", "email"]

    def clean_email(self) -> str:
        return self.cleaned_data["email"].lower()


class ItemForm(Form):
    variant_id = forms.CharField(max_length=20, help_text="From find_stock")
    quantity = forms.IntegerField(
        required=False, min_value=1, max_value=MAX_QUANTITY, help_text="1 by default"
    )


class SaleToolForm(SaleForm):
    items = FormsetField(
        forms.formset_factory(ItemForm, min_num=1, max_num=MAX_LINES, extra=0), help_text="Pieces"
    )
    coupon_code = forms.CharField(required=False, max_length=40, help_text="Coupon")


class SalePageForm(SaleForm):
    bag = forms.UUIDField(widget=forms.HiddenInput)
    shown = forms.CharField(max_length=64, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields = self.fields
        fields["country"].widget = CountrySelect()
        fields["country"].initial = markets.home().country
        fields["phone"].widget = forms.TelInput({"maxlength": 30})
        names = [(code, languages.NAMES[code]) for code in languages.offered()]
        fields["language"].widget = forms.Select(choices=names)
        fields["hold_hours"].widget = forms.Select(choices=list(HOLDS.items()))
        fields["hold_hours"].label = "Hold the pieces for"
        fields["hold_hours"].initial = payment_links.DEFAULT_HOLD.days * 24
        for field in fields.values():
            field.help_text = ""


class InPersonForm(Form):
    """How the client of a telephone order pays in the boutique."""

    payment_method = forms.ChoiceField(choices=[(code.value, code.value) for code in IN_PERSON])

    def __init__(self, *args: Any, currency: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["tendered"] = money.AmountField(
            required=False, currency=currency, label=f"Cash given, in {currency}"
        )


class ChangeForm(Form):
    """What a tap or a scan asks of the sale in progress."""

    scan = forms.CharField(required=False, max_length=255)
    code = forms.CharField(required=False, max_length=255)
    add = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    fewer = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    drop_card = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    drop_coupon = forms.BooleanField(required=False)
    clear = forms.BooleanField(required=False)


class FindForm(Form):
    q = forms.CharField(required=False, max_length=255)
    client = forms.CharField(required=False, max_length=255)
