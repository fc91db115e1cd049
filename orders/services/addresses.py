"""What makes an address deliverable, and a member's saved ones."""

import re
from collections.abc import Mapping
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db import transaction

from cart import places
from orders.models import ADDRESS_FIELDS, Address
from webmcp.errors import Refusal

MOST_SAVED = 20
# The address data's names for our fields.
NEEDED_AS = {"city": "city", "state": "country_area", "zip_code": "postal_code"}
PHONE = re.compile(r"\+?[\d\s()./-]{5,}(?:\s*(?:x|ext\.?)\s*\d+)?", re.IGNORECASE)


def clean_postcode(country: str, text: str) -> str:
    rules, postcode = places.address_rules(country), text.upper()
    if (
        postcode
        and rules.postal_code_matchers
        and not rules.postal_code_matchers[0].match(postcode)
    ):
        example = f", like {rules.postal_code_examples[0]}" if rules.postal_code_examples else ""
        raise Refusal(
            "INVALID_INPUT", f"Give a postcode of that country{example}.", field="zip_code"
        )
    return postcode


def clean_address(given: Mapping[str, Any]) -> dict[str, str]:
    """The address fields, tidied. Which of them are needed depends on the country."""
    address = {name: " ".join((given.get(name) or "").split()) for name in ADDRESS_FIELDS}
    country = address["country"] = places.country_code(address["country"])
    errors: dict[str, Any] = {}
    for name, clean in (("zip_code", clean_postcode), ("state", places.region_code)):
        try:
            address[name] = clean(country, address[name])
        except Refusal as refusal:
            errors[name] = refusal
    address["state"] = address["state"] or places.region_of_postcode(country, address["zip_code"])
    required = places.address_rules(country).required_fields
    for name in ("full_name", "street", *(n for n, key in NEEDED_AS.items() if key in required)):
        if not address[name]:
            errors[name] = ValidationError("This field is required.")
    if address["phone"] and not PHONE.fullmatch(address["phone"]):
        errors["phone"] = ValidationError("Give a phone number in digits.")
    if errors:
        raise ValidationError(errors)
    return address


def saved_address(user: Any, address_id: str) -> Address:
    """Another shopper's address looks like none."""
    known = list(user.addresses.all()) if user.is_authenticated else []
    if address := next((a for a in known if str(a.pk) == address_id), None):
        return address
    hint = "Call get_saved_addresses" if user.is_authenticated else "Give the address itself"
    raise Refusal("INVALID_INPUT", f"There is no such saved address. {hint}.", field="address_id")


def default_address(user: Any) -> Address | None:
    return user.addresses.first() if user.is_authenticated else None


def fields_of(address: Address) -> dict[str, str]:
    return {name: str(getattr(address, name)) for name in ADDRESS_FIELDS}


def draft_address(
    user: Any,
    *,
    address_id: str = "",
    label: str = "",
    is_default: bool | None = None,
    **given: Any,
) -> Address:
    """The saved address as it would be, not yet saved: the one with that id, or a new one."""
    address = saved_address(user, address_id) if address_id else Address(user=user, label="")
    others = list(user.addresses.exclude(pk=address.pk))
    fields = clean_address(given)
    if not address.pk:  # saving the same address twice keeps one
        address = next((other for other in others if fields_of(other) == fields), address)
    if not address.pk and len(others) >= MOST_SAVED:
        raise Refusal("INVALID_INPUT", f"You can keep {MOST_SAVED} addresses. Remove one first.")
    for name, value in fields.items():
        setattr(address, name, value)
    address.label = label or address.label or (f"Address {len(others) + 1}" if others else "Home")
    address.is_default = bool(is_default) or address.is_default or not others
    return address


def save_address(user: Any, **given: Any) -> Address:
    with transaction.atomic():
        _lock(user)
        address = draft_address(user, **given)
        if address.is_default:
            user.addresses.exclude(pk=address.pk).update(is_default=False)
        address.save()
    return address


def delete_address(user: Any, address_id: str) -> None:
    with transaction.atomic():
        _lock(user)
        saved_address(user, address_id).delete()
        if successor := user.addresses.first():
            user.addresses.filter(pk=successor.pk).update(is_default=True)


def _lock(user: Any) -> None:
    list(get_user_model().objects.select_for_update(no_key=True).filter(pk=user.pk).values("pk"))
