"""The counter's page, and the page of a sale that has been made."""

import json
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from agentia.staff.counter import clients, till
from agentia.staff.counter.forms import ChangeForm, FindForm, InPersonForm, SalePageForm
from cart import bags
from cart import services as cart
from cart.views import cleaned
from catalog.services import lookup
from orders.giftcards import wallet
from orders.models import Order
from orders.models.orders import COUNTER, PHONE
from orders.services import delivery, payment_links, staff_sales, timeline
from shop import languages, money
from shop.actors import Actor, actor_of
from webmcp import proof
from webmcp.errors import Refusal, show_in

may_sell = permission_required("orders.add_order", raise_exception=True)


def _sells(request: HttpRequest) -> bool:
    """Tell whether the form was sent by a button that makes the sale."""
    return "paymentMethod" in request.POST or "send" in request.POST


@proof.only_if(_sells)
@require_http_methods(["GET", "HEAD", "POST"])
@may_sell
def counter(request: HttpRequest) -> HttpResponse:
    actor, problem, text = actor_of(request), "", ""
    channel = PHONE if request.GET.get("channel") == PHONE else COUNTER
    form = SalePageForm(request.POST or None)
    is_valid = form.is_valid()
    if request.method == "POST":
        try:
            text = _change(actor, cleaned(ChangeForm(request.POST)))
        except ValidationError as refusal:
            problem = refusal.messages[0]
    if _sells(request) and is_valid and not problem:
        try:
            return _sell(request, actor, form.cleaned_data)
        except ValidationError as refusal:
            show_in(form, refusal)
    context = _sale_so_far(actor, form, channel)
    context |= {"problem": problem, "q": text, "found": till.find(text) if text else None}
    if "X-Redraw" in request.headers:
        return render(request, "counter/redrawn.html", context)
    context["title"] = "Telephone order" if channel == PHONE else "Counter sale"
    return render(request, "counter/counter.html", admin.site.each_context(request) | context)


def _change(actor: Actor, wanted: dict[str, Any]) -> str:
    """Do what a tap or a scan asks for, and return the words that are still to be looked up."""
    drawer = staff_sales.till(actor)
    if wanted["clear"]:
        cart.clear(drawer)
    elif wanted["add"]:
        till.add(actor, *lookup.named([{"variant_id": str(wanted["add"])}]))
    elif wanted["fewer"]:
        till.take_one_off(actor, wanted["fewer"])
    elif wanted["drop_card"]:
        wallet.remove(drawer, wanted["drop_card"])
    elif wanted["drop_coupon"]:
        cart.apply_coupon(drawer, "")
    elif wanted["scan"]:
        return "" if till.scan(actor, wanted["scan"]) else wanted["scan"]
    elif wanted["code"]:
        till.enter_code(actor, wanted["code"])
    return ""


def _sell(request: HttpRequest, actor: Actor, details: dict[str, Any]) -> HttpResponse:
    order = staff_sales.sell_till(actor, details, shown=details["shown"], state=details["bag"])
    _say_change(request, order, details["tendered"])
    return redirect("counter_sale", order.pk)


def _say_change(request: HttpRequest, order: Order, tendered: int | None) -> None:
    if (change := (tendered or 0) - order.due) > 0:
        messages.success(request, f"Give {money.display(change, order.currency)} in change.")


def _sale_so_far(actor: Actor, form: SalePageForm, channel: str) -> dict[str, Any]:
    details: dict[str, Any] = getattr(form, "cleaned_data", {}) | {"channel": channel}
    bag = bags.bag_of(staff_sales.till(actor))
    priced = sent = staff_sales.price(actor, bag, details)
    if channel == PHONE and priced.quote.collected:  # the rates stay, should she change her mind
        sent = staff_sales.price(actor, bag, details | {"shipping_method": ""})
    rest = priced.due - details["tendered"] if details.get("tendered") and bag.lines else 0
    return {
        "form": form,
        "rest": rest,
        "change": max(-rest, 0),
        "channel": channel,
        "by_phone": channel == PHONE,
        "bag": bag,
        "priced": priced,
        "problems": staff_sales.problems(priced),
        "cards": wallet.entered(bag),
        "credit": [card for card in priced.plan.cards if card.user_id],
        "rates": sent.quote.options,
        "sent_in": sent.quote.currency,
        "collection": delivery.COLLECTION,
        "multilingual": len(languages.offered()) > 1,
    }


@require_safe
@may_sell
def find(request: HttpRequest) -> HttpResponse:
    """Draw the pieces or the clients that some words find."""
    form = FindForm(request.GET)
    wanted = form.cleaned_data if form.is_valid() else {}
    if "client" in request.GET:
        found = clients.matching(request.user, wanted["client"]) if wanted.get("client") else []
        rows = [(fields, json.dumps(fields)) for fields in found]
        return render(request, "counter/clients.html", {"clients": rows, **wanted})
    text = wanted.get("q", "")
    return render(request, "counter/found.html", {"q": text, "found": text and till.find(text)})


@require_http_methods(["GET", "HEAD", "POST"])
@may_sell
def sale(request: HttpRequest, pk: int) -> HttpResponse:
    by_staff = Q(channel__in=[COUNTER, PHONE]) | Q(link_expires_at__isnull=False)
    order = get_object_or_404(Order.objects.filter(by_staff), pk=pk)
    pays = "paymentMethod" in request.POST
    form = InPersonForm(request.POST if pays else None, currency=order.currency)
    if request.method == "POST" and (not pays or form.is_valid()):
        try:
            with timeline.acting(actor_of(request)):
                if pays:
                    _pay(request, order, **form.cleaned_data)
                else:
                    payment_links.send(order)
                    messages.success(request, f"The link is on its way to {order.email} again.")
        except Refusal as refusal:
            if refusal.field:
                show_in(form, refusal)
            else:
                messages.error(request, refusal.messages[0])
        if not form.errors:
            return redirect("counter_sale", order.pk)
    context = {
        "title": f"Order {order}",
        "order": order,
        "form": form,
        "link": payment_links.url(order) if payment_links.is_open(order) else "",
        "document": order.documents.defer("content").filter(corrects=None).first(),
    }
    return render(request, "counter/sale.html", admin.site.each_context(request) | context)


def _pay(request: HttpRequest, order: Order, *, payment_method: str, tendered: int | None) -> None:
    payment_links.pay_in_person(order, method=payment_method, tendered=tendered)
    _say_change(request, order, tendered)
