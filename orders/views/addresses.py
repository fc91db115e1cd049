"""The address book."""

from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.forms.models import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from orders.forms.checkout import AddressPageForm
from orders.models import Address
from orders.services import addresses
from webmcp import proof
from webmcp.consent import Summary
from webmcp.errors import Refusal, show_in


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def book(request: HttpRequest) -> HttpResponse:
    saved = list(Address.objects.filter(user=request.user.pk))
    edited = next((a for a in saved if str(a.pk) == request.GET.get("edit")), None)
    initial = model_to_dict(edited) | {"address_id": edited.pk} if edited else {}
    form = AddressPageForm(request.POST or None, initial=initial)
    if form.is_valid():
        try:
            proof.require_like(request, "update_shipping_address", **form.cleaned_data)
            addresses.save_address(request.user, **form.cleaned_data)
        except ValidationError as refusal:
            show_in(form, refusal)
        else:
            messages.success(request, _("Your address is saved."))
            return redirect("addresses")
    context = {"saved": saved, "edited": edited, "form": form, "asks_for_address": True}
    return render(request, "orders/addresses.html", context)


def _removing(request: HttpRequest, address_id: str) -> Summary:
    address = addresses.saved_address(request.user, address_id)
    facts = [(address.label, ", ".join(address.address_lines))]
    return Summary(_("Remove this address?"), facts=facts)


@require_POST
@login_required
def delete(request: HttpRequest, address_id: int) -> HttpResponse:
    try:
        proof.require(request, partial(_removing, request, str(address_id)))
        addresses.delete_address(request.user, str(address_id))
    except Refusal:
        raise Http404 from None
    messages.success(request, _("The address is removed."))
    return redirect("addresses")


@require_POST
def regions(request: HttpRequest) -> HttpResponse:
    """Give the list of regions again, as the country or the postcode changes."""
    return render(request, "orders/address_regions.html", {"form": AddressPageForm(request.POST)})
