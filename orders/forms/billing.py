"""The billing fields of the checkout page, and the fewer ones of the tool."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from orders.documents.parties import issues_receipts
from orders.services import billing
from orders.widgets import CountrySelect
from webmcp.forms import Form


def _text(length: int, label: Any, autocomplete: str = "off") -> forms.CharField:
    widget = forms.TextInput({"autocomplete": autocomplete})
    return forms.CharField(required=False, max_length=length, label=label, widget=widget)


class BillingToolFields(Form):
    company = _text(160, "To invoice")
    tax_number = _text(30, "VAT or tax id")
    billing_address = _text(200, "If other; end with country")
    sdi = _text(254, "Italy: SDI or PEC")


class BillingPageFields(Form):
    company = _text(160, _("Company"), "billing organization")
    tax_number = _text(30, _("VAT or tax number"))
    billing_full_name = _text(120, _("Name on the invoice"), "billing name")
    billing_street = _text(200, _("Billing address"), "billing street-address")
    billing_city = _text(100, _("Billing town"), "billing address-level2")
    billing_zip_code = _text(20, _("Billing postal code"), "billing postal-code")
    billing_state = _text(60, _("Billing province"), "billing address-level1")
    billing_country = forms.CharField(
        required=False,
        max_length=60,
        label=_("Billed in"),
        widget=CountrySelect({"autocomplete": "billing country"}, blank=_("The same country")),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if issues_receipts():
            self.fields["tax_number"].label = _("Codice fiscale or VAT number")
            self.fields["sdi"] = _text(254, _("SDI code or PEC, if you have one"))

    def has_billing(self) -> bool:
        """Tell whether the billing fields must be unfolded, as they hold a value or an error."""
        own = (self[name] for name in billing.FIELDS if name in self.fields)
        return any(field.value() or field.errors for field in own)
