from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from cart import places
from cart.forms import AddForm
from cart.regions import Region, regions_of, with_postcode
from orders import payments
from orders.forms.billing import BillingPageFields, BillingToolFields
from orders.forms.giftcards import GiftFields
from orders.models import Address, Method
from orders.services import delivery
from orders.widgets import CountrySelect
from shop import markets
from webmcp.forms import Form, FormsetField, LiveChoiceField, PagedForm

AUTOCOMPLETE = {
    "email": "email",
    "full_name": "name",
    "street": "street-address",
    "city": "address-level2",
    "state": "address-level1",
    "zip_code": "postal-code",
    "country": "country",
    "phone": "tel",
}


def _part(name: str, label: Any) -> forms.CharField:
    length = Address._meta.get_field(name).max_length  # type: ignore[union-attr]
    return forms.CharField(required=False, max_length=length, label=label)


def country_field() -> forms.CharField:
    return forms.CharField(required=False, max_length=60, label=_("Country"))


def address_id_field() -> forms.CharField:
    return forms.CharField(required=False, max_length=20, help_text="A saved address")


class AddressFields(Form):
    """The service decides which of these a country needs."""

    full_name = _part("full_name", _("Full name"))
    street = _part("street", _("Street"))
    city = _part("city", _("City"))
    state = _part("state", _("State or region"))
    zip_code = _part("zip_code", _("Postcode"))
    country = country_field()
    phone = _part("phone", _("Phone"))


class OnPage(forms.BaseForm):
    """Dresses address fields for people."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["country"].widget = CountrySelect()
        self.fields["country"].initial = markets.current().country
        self.fields["state"].widget.attrs["list"] = "regions"
        self.fields["phone"].widget = forms.TelInput({"maxlength": 30})
        self.fields["phone"].label = _("Phone (optional)")
        for name, field in self.fields.items():
            field.help_text = ""
            if name in AUTOCOMPLETE:
                field.widget.attrs["autocomplete"] = AUTOCOMPLETE[name]
        if self.initial.get("state") and (region := self.regions().get(self.initial["state"])):
            self.initial["state"] = region.name

    def place(self) -> places.Place:
        """Return where the address is, as far as it has been typed."""
        typed = (str(self[name].value() or "")[:60] for name in ("country", "state", "zip_code"))
        return places.locate_roughly(*typed)

    def regions(self) -> dict[str, Region]:
        """Return the regions to offer for the chosen country."""
        return regions_of(self.place().country)

    def region_of_postcode(self) -> str:
        """Return the name of the region that the postcode stands for, if that is certain."""
        place = self.place()
        found = with_postcode(place.country, place.postcode)
        return found[0].name if len(found) == 1 else ""


class AddressForm(AddressFields):
    label = forms.CharField(required=False, max_length=40, help_text="E.g. Home")
    address_id = address_id_field()
    is_default = forms.BooleanField(required=False, label=_("Use by default"))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("full_name", "street", "city"):
            self.fields[name].required = True


class AddressPageForm(OnPage, AddressForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["address_id"].widget = forms.HiddenInput()
        self.fields["label"].label = _("Name for it, such as Home")


class OrderFields(GiftFields, AddressFields):
    address_id = address_id_field()
    email = forms.EmailField(
        required=False, max_length=254, label=_("E-mail"), help_text="For guests"
    )
    payment_method = LiveChoiceField(payments.methods, required=False, help_text="How to pay")
    shipping_method = forms.CharField(
        required=False, max_length=60, help_text="An estimate's method"
    )
    field_order = ["address_id"]


class OrderForm(BillingToolFields, OrderFields):
    coupon_code = forms.CharField(required=False, max_length=40, help_text="Coupon")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if settings.DEMO:
            self.fields["confirm_demo_order"] = forms.BooleanField(
                help_text="Must be true", error_messages={"required": "Must be true."}
            )


class CheckoutForm(OnPage, BillingPageFields, OrderFields):
    bag = forms.UUIDField(widget=forms.HiddenInput)
    shown = forms.CharField(max_length=64, widget=forms.HiddenInput)
    collect = forms.CharField(required=False, max_length=3)
    save_address = forms.BooleanField(required=False, initial=True, label=_("Save this address"))

    @staticmethod
    def chosen_delivery(typed: dict[str, Any]) -> dict[str, Any]:
        """Return the fields, with collection in the place of a rate where it was chosen."""
        collected = typed.get("collect") or typed.get("payment_method") == Method.ON_COLLECTION
        return typed | ({"shipping_method": delivery.COLLECTION} if collected else {})

    def details(self) -> dict[str, Any]:
        """Return what was entered, less the fields that the shopper's choices have hidden."""
        details = self.chosen_delivery(self.cleaned_data)
        if delivery.is_collected(details):
            return details | {"address_id": "", "save_address": False}
        if details.get("address_id"):
            return details | dict.fromkeys(AddressFields.base_fields, "") | {"save_address": False}
        return details | {"new_address": True}


class EstimateItemForm(AddForm):
    color = variant_id = None  # type: ignore[assignment]


class EstimateForm(PagedForm):
    limit = None  # type: ignore[assignment]
    zip_code = _part("zip_code", _("Postcode"))
    address_id = address_id_field()
    country = country_field()
    state = _part("state", _("State or region"))
    weight = forms.FloatField(required=False, min_value=0, max_value=1000, help_text="In kg")
    items = FormsetField(
        forms.formset_factory(EstimateItemForm, min_num=1, max_num=10, extra=0),
        required=False,
        help_text="Else the bag",
    )
