"""The one-page checkout."""

from contextlib import suppress
from functools import partial
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from cart import places, rates
from cart.bags import bag_of
from cart.places import Place
from cart.views import shoppers_only
from orders import gates, payments
from orders.forms.checkout import CheckoutForm
from orders.giftcards import issuing, wallet
from orders.models import Address, Order
from orders.services import abandoned, access, addresses, checkout, delivery, terms
from orders.views import drafts
from shop.actors import actor_of
from webmcp import consent, proof
from webmcp.errors import show_in


@require_http_methods(["GET", "HEAD", "POST"])
@shoppers_only
def page(request: HttpRequest) -> HttpResponse:
    if _sign_in_has_ended(request):
        return redirect_to_login(request.path)
    form = CheckoutForm(request.POST or None, initial=_initial(request))
    if form.is_valid():
        try:
            order = _place(request, form.details())
        except ValidationError as refusal:
            show_in(form, refusal)
        else:
            return _onwards(request, order, form)
    if not bag_of(actor_of(request)).lines:
        return redirect("cart")
    return render(request, "orders/checkout.html", _context(request, form))


@require_POST
@shoppers_only
def summary(request: HttpRequest) -> HttpResponse:
    """Give the totals again as the shopper types, and keep what she has typed."""
    if _sign_in_has_ended(request):  # the page keeps her own totals until she signs in again
        return HttpResponse(status=204)
    form = CheckoutForm(request.POST)
    form.is_valid()
    context = _context(request, form)
    # The rates are drawn again only when they differ, since she may be about to click one.
    changed = context["offered"] != request.POST.get("offered")
    context["new_rates"] = changed and not context["quote"].digital
    response = render(request, "orders/checkout_summary.html", context | {"redrawn": True})
    _keep(request, response, form)
    return response


def _sign_in_has_ended(request: HttpRequest) -> bool:
    return "member" in request.POST and not request.user.is_authenticated


def _keep(request: HttpRequest, response: HttpResponse, form: CheckoutForm) -> None:
    typed = dict(form.cleaned_data)
    if not request.user.is_authenticated:  # a guest has no such box to tick
        del typed["save_address"]
    drafts.keep(request, response, typed)


def _initial(request: HttpRequest) -> dict[str, Any]:
    earlier = drafts.read(request) or abandoned.details_to_restore(actor_of(request))
    kept = {name: value for name, value in earlier.items() if value != ""}
    if kept.keys() & {"street", "city", "zip_code"}:
        kept.setdefault("address_id", "")  # a typed address goes before the default one
    return {"full_name": getattr(request.user, "name", "")} | kept


def _unplaced(request: HttpRequest, details: dict[str, Any]) -> consent.Summary | None:
    """Describe the order as the dialog would, unless this form has placed it already."""
    if checkout.placed_from(actor_of(request), details["bag"]):
        return None
    return proof.summary_of(request, "create_order", **details)


def _place(request: HttpRequest, details: dict[str, Any]) -> Order:
    proof.require(request, partial(_unplaced, request, details))
    order = checkout.place(actor_of(request), details, shown=details["shown"], state=details["bag"])
    gates.grant(request, order)
    if request.user.is_authenticated and details["save_address"] and not order.digital:
        with suppress(ValidationError):  # a full address book must not spoil an order
            addresses.save_address(request.user, **details)
    return order


def _onwards(request: HttpRequest, order: Order, form: CheckoutForm) -> HttpResponse:
    response: HttpResponse
    if order.awaits_stripe:
        paying = reverse("order_pay", args=[order.number])
        # htmx cannot follow a redirect to another site, so the browser must go there itself.
        by_htmx = "HX-Request" in request.headers
        response = HttpResponseClientRedirect(paying) if by_htmx else redirect(paying)
    else:
        response = redirect(access.link(order))
    if order.awaits_confirmation:  # she may be back to correct her e-mail address
        _keep(request, response, form)
    else:
        drafts.discard(response)
    return response


def _context(request: HttpRequest, form: CheckoutForm) -> dict[str, Any]:
    typed = dict(form.cleaned_data if form.is_bound else form.initial)
    saved = list(Address.objects.filter(user=request.user.pk)) if request.user.pk else []
    # None until she has chosen, which means the default.
    wanted = form["address_id"].data or "" if form.is_bound else typed.get("address_id")
    chosen = next((a for a in saved if wanted in (None, str(a.pk))), None)
    bag = bag_of(actor_of(request))
    methods = payments.methods()
    method = typed.get("payment_method", "")
    method = method if method in methods else next(iter(methods), "")
    details = typed | {"payment_method": method}
    if delivery.may_collect():
        details = form.chosen_delivery(details)
    actor, place = actor_of(request), _destination(form, chosen)
    priced = sent = checkout.price(actor, bag, place, details)
    if priced.collected:  # the rates stay on the page, in case she changes her mind
        sent = checkout.price(actor, bag, place, typed | {"payment_method": ""})
    offered = consent.digest([(each.rate.pk, each.price) for each in sent.options], place.country)
    plan = checkout.plan_for(actor, bag, priced, details)
    untouched = not (form.is_bound or any(form.initial.values()))
    return {
        "form": form,
        "plan": plan,
        "totals": checkout.totals(priced, plan),
        "entered": wallet.entered(bag),
        "any_cards": issuing.any_issued,
        "asks_for_address": not priced.digital,  # whose country stands in for the frame's switch
        "untouched": untouched,
        "blank": untouched and not request.user.is_authenticated,
        "bag": bag,
        "quote": priced,
        "shown": checkout.fingerprint(priced, plan),
        "links": partial(terms.links, priced.place.country),
        "pay_button": terms.pay_button(priced.place.country),
        "saved": saved,
        "chosen": chosen,
        "methods": methods,
        "method": method,
        "may_collect": delivery.may_collect(),
        "collection": rates.collection,
        "start": priced.start,
        "sent": sent,
        "offered": offered,
    }


def _destination(form: CheckoutForm, chosen: Address | None) -> Place:
    if chosen:
        return places.locate_roughly(str(chosen.country), chosen.state, chosen.zip_code)
    return places.or_usual(form.place(), has_street=bool(form["street"].value()))
