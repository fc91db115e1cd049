"""Whom an invoice is made out to, from what a shopper or her agent gave at checkout."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from re import fullmatch
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _
from stdnum.it import codicefiscale

from cart import places
from orders.documents.parties import ITALY, issues_receipts
from orders.models import BillingAddress, Order
from orders.services import addresses
from shop import tax_numbers
from webmcp.errors import Refusal

PARTS = ("full_name", "street", "city", "zip_code", "state", "country")
#: The checkout page's fields. A tool gives `billing_address`, in one line, for those of the parts.
FIELDS = ("company", "tax_number", "sdi", *(f"billing_{name}" for name in PARTS))
FISCAL_CODE_LENGTH = 16


def clean_billing(given: Mapping[str, Any], delivery: Mapping[str, str]) -> BillingAddress | None:
    """Return the unsaved billing address, if any of it was given. It defaults to the delivery's."""
    typed = {name: " ".join((given.get(name) or "").split()) for name in FIELDS}
    one_line = given.get("billing_address") or ""
    if not (one_line or any(typed.values())):
        return None
    if one_line:
        address = _from_one_line(one_line, delivery)
    else:
        address = _from_parts(typed, delivery, "billing_address" in given)
    billing = BillingAddress(company=typed["company"], **address)
    with _blaming("tax_number"):
        _set_tax_number(billing, typed["tax_number"])
    with _blaming("sdi"):
        _set_recipient(billing, typed["sdi"])
    return billing


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise Refusal("INVALID_INPUT", error.messages[0], field=field) from None


def _from_one_line(text: str, delivery: Mapping[str, str]) -> dict[str, str]:
    """Keep the address as written. Only its last part is read, which must be its country."""
    parts = [" ".join(part.split()) for part in text.replace("\n", ",").split(",") if part.strip()]
    with suppress(Refusal):
        if len(parts) > 1:
            street, country = ", ".join(parts[:-1])[:200], places.country_code(parts[-1])
            return {"full_name": delivery["full_name"], "street": street, "country": country}
    message = _("End the billing address with a comma and its country.")
    raise Refusal("INVALID_INPUT", message, field="billing_address")


def _from_parts(
    typed: dict[str, str], delivery: Mapping[str, str], is_tool: bool
) -> dict[str, str]:
    own = {name: typed[f"billing_{name}"] for name in PARTS}
    own["full_name"] = own["full_name"] or delivery["full_name"]
    own["country"] = own["country"] or delivery["country"]
    elsewhere = own["country"] != delivery["country"] or any(own[name] for name in PARTS[1:-1])
    if delivery["street"] and not elsewhere:
        return {name: delivery[name] for name in PARTS} | {"full_name": own["full_name"]}
    if is_tool:
        message = _("An order to be collected needs a billing address for its invoice.")
        raise Refusal("INVALID_INPUT", message, field="billing_address")
    try:
        address = addresses.clean_address(own)
    except Refusal as refusal:
        raise Refusal("INVALID_INPUT", refusal.messages[0], field="billing_country") from None
    except ValidationError as error:
        faults = {f"billing_{name}": fault for name, fault in error.message_dict.items()}
        raise ValidationError(faults) from None
    return {name: address[name] for name in PARTS}


def _set_tax_number(billing: BillingAddress, text: str) -> None:
    country, number = str(billing.country), tax_numbers.compact(text)
    if len(number) == FISCAL_CODE_LENGTH and (country == ITALY or codicefiscale.is_valid(number)):
        if not codicefiscale.is_valid(number):
            raise ValidationError(_("That is not a valid codice fiscale. Please check it."))
        billing.fiscal_code = number
    elif not number and country == ITALY and issues_receipts():
        raise ValidationError(_("An invoice needs your codice fiscale or partita IVA."))
    else:
        try:
            billing.tax_number = tax_numbers.clean_vat_number(text, country)
        except ValidationError:
            if country == ITALY or not number.isdigit():
                raise
            billing.tax_number = text  # a national tax number, which is no VAT number


def _set_recipient(billing: BillingAddress, text: str) -> None:
    """Keep where Italy's exchange should deliver the invoice: a code, or a certified mailbox."""
    if "@" in text:
        validate_email(text)
        billing.pec = text.lower()
    elif fullmatch(r"[A-Z0-9]{6,7}|", code := tax_numbers.compact(text)):
        billing.sdi_code = code
    else:
        raise ValidationError(_("Give an SDI code of seven characters, or a PEC address."))


def of_order(order: Order) -> BillingAddress | None:
    return BillingAddress.objects.filter(order=order).first()


def as_typed(order: Order) -> dict[str, str]:
    """Return an order's billing address as the checkout page's fields."""
    if not (billing := of_order(order)):
        return {}
    same = all(getattr(billing, name) == getattr(order, name) for name in PARTS)
    return {
        "company": billing.company,
        "tax_number": billing.tax_number or billing.fiscal_code,
        "sdi": billing.sdi_code or billing.pec,
        **{f"billing_{name}": "" if same else str(getattr(billing, name)) for name in PARTS},
    }
