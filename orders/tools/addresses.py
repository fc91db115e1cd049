"""The tools for saved addresses."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from orders.forms.checkout import AddressForm
from orders.models import Address
from orders.services import addresses
from orders.tools import describing, outputs
from webmcp import page
from webmcp.budget import Paged
from webmcp.consent import Summary
from webmcp.errors import Result
from webmcp.forms import PagedForm
from webmcp.registry import signed_in, tool


@tool(
    form=PagedForm,
    available=signed_in,
    read_only=True,
    untrusted=True,
    scope="profile",
    output={"addresses": [outputs.ADDRESS]},
)
def get_saved_addresses(request: HttpRequest, *, offset: int, limit: int | None) -> Result:
    """Saved addresses, by label and addressId."""
    saved = [describing.address(a) for a in Address.objects.filter(user=request.user.pk)]
    return {"addresses": Paged.of(saved, offset=offset, limit=limit)}


def _saving(request: HttpRequest, **given: Any) -> Summary:
    draft = addresses.draft_address(request.user, **given)
    facts = [(draft.label, ", ".join(filter(None, [*draft.address_lines, draft.phone])))]
    title = _("Change this saved address?") if draft.pk else _("Save this address?")
    return Summary(
        title, facts=facts, note=_("It will be your default.") if draft.is_default else ""
    )


def _address_book(request: HttpRequest) -> str:
    return str(list(Address.objects.filter(user=request.user.pk).values_list()))


@tool(
    form=AddressForm,
    available=signed_in,
    consent=_saving,
    state=_address_book,
    scope="checkout",
    output={"address": outputs.ADDRESS},
    idempotent=True,
)
def update_shipping_address(request: HttpRequest, **given: Any) -> Result:
    """Save an address, or change addressId's, once confirmed."""
    address = addresses.save_address(request.user, **given)
    page.navigate(request, reverse("addresses"))
    return {"address": describing.address(address)}
