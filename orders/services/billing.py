"""Whom an invoice is made out to, from what a shopper or her agent gave at checkout or later."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from re import fullmatch
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils import timezone
from django.utils.translation import gettext as _
from stdnum.it import codicefiscale

from cart import places
from orders.documents import amending
from orders.documents.parties import ITALY, issues_receipts
from orders.models import BillingAddress, Document, Order
from orders.models.documents import Kind
from orders.services import addresses, status, timeline
from shop import tax_numbers
from webmcp.errors import Refusal

PARTS = ("full_name", "street", "city", "zip_code", "state", "country")
#: The checkout page's fields. A tool gives `billing_address`, in one line, for those of the parts.
FIELDS = ("company", "tax_number", "sdi", *(f"billing_{name}" for name in PARTS))
FISCAL_CODE_LENGTH = 16
#: Past either of these, only staff change whom an order is billed to.
CHANGE_WITHIN, MAX_AMENDMENTS = timedelta(days=30), 3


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


def as_typed(order: Order, billing: BillingAddress | None) -> dict[str, str]:
    """Return an order's billing address as the checkout page's fields."""
    if not billing:
        return {}
    same = all(getattr(billing, name) == getattr(order, name) for name in PARTS)
    return {
        "company": billing.company,
        "tax_number": billing.tax_number or billing.fiscal_code,
        "sdi": billing.sdi_code or billing.pec,
        **{f"billing_{name}": "" if same else str(getattr(billing, name)) for name in PARTS},
    }


def may_change(order: Order, documents: Collection[Document]) -> bool:
    """Tell whether an order still has its buyer, and has an invoice or is going to."""
    return bool(order.full_name) and (bool(documents) or order.status != Order.Status.CANCELLED)


def shopper_may_change(order: Order, documents: Collection[Document]) -> bool:
    amendments = sum(document.kind == Kind.AMENDMENT for document in documents)
    billed = bool(documents) or order.status == Order.Status.PENDING
    in_time = timezone.now() <= order.placed_at + CHANGE_WITHIN
    return may_change(order, documents) and billed and in_time and amendments < MAX_AMENDMENTS


def change(order: Order, given: Mapping[str, Any], *, by_staff: bool = False) -> None:
    """Set whom an order is billed to, and amend its invoice or receipt if that is issued."""
    with status.locked(order) as order:
        new = clean_billing(given, {name: str(getattr(order, name)) for name in PARTS})
        if new is None:
            raise Refusal("INVALID_INPUT", _("Give a company, a tax number or an address."))
        old = of_order(order)
        if old and old.lines == new.lines:  # the form was sent twice
            return
        if not (may_change if by_staff else shopper_may_change)(order, order.documents.all()):
            raise Refusal("NOT_CHANGEABLE", _("These billing details can no longer be changed."))
        new.pk, new.order = old.pk if old else None, order
        new.save()
        timeline.record(order, timeline.Kind.CHANGED, "Changed the billing details")
        amending.follow_buyer(order)
