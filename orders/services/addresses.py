"""What makes an address deliverable, and a member's saved ones."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from cart import places
from cart.address_data import address_rules
from cart.places import Place
from cart.postcodes import clean_postcode
from orders.models import ADDRESS_FIELDS, Address
from orders.phones import clean_phone
from webmcp.errors import Refusal

MAX_SAVED = 20
# The address data's names for our fields.
NEEDED_AS = {"city": "city", "state": "country_area", "zip_code": "postal_code"}


def clean_address(given: Mapping[str, Any]) -> dict[str, str]:
    """Return the address fields, tidied. Which of them are needed depends on the country."""
    address = {name: " ".join((given.get(name) or "").split()) for name in ADDRESS_FIELDS}
    country = address["country"] = places.country_code(address["country"])
    errors = _tidy(address, "zip_code", clean_postcode) | _tidy(address, "phone", clean_phone)
    postcode = "" if "zip_code" in errors else address["zip_code"]
    errors |= _tidy(address, "state", partial(places.region_code, postcode=postcode))
    required = address_rules(country).required_fields
    needed = [name for name, key in NEEDED_AS.items() if key in required]
    if "state" in needed and not postcode and "zip_code" in needed:
        needed.remove("state")  # the postcode, once it is right, may well give it
    _refuse_faults(address, errors, needed=["full_name", "street", *needed])
    return address


def clean_collector(given: Mapping[str, Any]) -> dict[str, str]:
    """Return the address fields of an order to be collected: who comes, and where it is taxed."""
    home = places.home()
    address = dict.fromkeys(ADDRESS_FIELDS, "") | {"country": home.country, "state": home.region}
    address |= {name: " ".join((given.get(name) or "").split()) for name in ("full_name", "phone")}
    _refuse_faults(address, _tidy(address, "phone", clean_phone), needed=["full_name"])
    return address


def _tidy(address: dict[str, str], name: str, clean: Callable[[str, str], str]) -> dict[str, Any]:
    """Tidy one field in place, and return its fault, if any."""
    try:
        tidied = clean(address["country"], address[name])
        Address._meta.get_field(name).run_validators(tidied)  # type: ignore[union-attr]
    except ValidationError as fault:
        return {name: fault}
    address[name] = tidied
    return {}


def _refuse_faults(address: dict[str, str], errors: dict[str, Any], needed: Iterable[str]) -> None:
    errors |= {
        name: ValidationError(_("This field is required.")) for name in needed if not address[name]
    }
    if errors:
        raise ValidationError(errors)


def clean_saved(saved: Address, **changed: str) -> dict[str, str]:
    """Return a saved address as `clean_address` does. An old or imported one may be faulty."""
    try:
        return clean_address(fields_of(saved) | changed)
    except ValidationError as error:
        name, problems = next(iter(getattr(error, "message_dict", {"": error.messages}).items()))
        if name in changed:
            raise
        if name and not getattr(saved, name):
            message = _("The address %(label)s is incomplete. Correct it, or give another.") % {
                "label": saved.label
            }
        else:
            message = _(
                "The address %(label)s is wrong. %(fault)s Correct it, or give another."
            ) % {"label": saved.label, "fault": problems[0]}
        raise Refusal("INVALID_INPUT", message, field="address_id") from None


def place_of(address: Mapping[str, str]) -> Place:
    """Return where a tidy address is."""
    return Place(address["country"], address["state"], address["zip_code"])


def saved_address(user: Any, address_id: str) -> Address:
    """Return the member's address with that id. Another shopper's is refused like none."""
    known = list(user.addresses.all()) if user.is_authenticated else []
    if address := next((a for a in known if str(a.pk) == address_id), None):
        return address
    advice = "Call get_saved_addresses." if user.is_authenticated else "Give the address itself."
    message = _("There is no such saved address.")
    raise Refusal("INVALID_INPUT", message, field="address_id", advice=advice)


def default_address(user: Any) -> Address | None:
    return user.addresses.first() if user.is_authenticated else None


def fields_of(address: Address) -> dict[str, str]:
    return {name: str(getattr(address, name)) for name in ADDRESS_FIELDS}


def _is_same(saved: Address, fields: dict[str, str]) -> bool:
    with suppress(ValidationError):
        return clean_saved(saved) == fields
    return False


def draft_address(
    user: Any,
    *,
    address_id: str = "",
    label: str = "",
    is_default: bool | None = None,
    **given: Any,
) -> Address:
    """Return the address as it would be saved: the one with that id, or a new one."""
    address = saved_address(user, address_id) if address_id else Address(user=user, label="")
    others = list(user.addresses.exclude(pk=address.pk))
    fields = clean_address(given)
    if not address.pk:  # saving the same address twice keeps one
        address = next((other for other in others if _is_same(other, fields)), address)
    if not address.pk and len(others) >= MAX_SAVED:
        raise Refusal(
            "INVALID_INPUT",
            _("You can keep %(most)s addresses. Remove one first.") % {"most": MAX_SAVED},
        )
    for name, value in fields.items():
        setattr(address, name, value)
    usual = (
        _("Address %(number)s") % {"number": len(others) + 1}
        if others
        else pgettext("name of an address", "Home")
    )
    address.label = label or address.label or usual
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
