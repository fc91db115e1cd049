"""The balance page, and entering cards at checkout. A code is only ever posted, never shown."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import trigger_client_event

from cart.bags import bag_of
from cart.views import cleaned, shoppers_only
from orders.forms.giftcards import CodeForm, RemoveCardForm
from orders.giftcards import wallet
from shop.actors import actor_of


@sensitive_post_parameters()
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def balance(request: HttpRequest) -> HttpResponse:
    credit = wallet.credit_of(request.user) if request.user.is_authenticated else []
    context: dict[str, object] = {"form": CodeForm(), "credit": credit}
    if request.method == "POST":
        try:
            card = wallet.find(actor_of(request), cleaned(CodeForm(request.POST))["gift_code"])
            context |= {"card": card, "problem": wallet.problem(card)}
        except ValidationError as refusal:
            context["error"] = refusal.messages[0]
    return render(request, "orders/giftcards/balance.html", context)


@sensitive_post_parameters()
@require_POST
@shoppers_only
def at_checkout(request: HttpRequest) -> HttpResponse:
    actor, error = actor_of(request), ""
    try:
        if "remove" in request.POST:
            wallet.remove(actor, cleaned(RemoveCardForm(request.POST))["remove"])
        else:
            wallet.apply(actor, cleaned(CodeForm(request.POST))["gift_code"])
    except ValidationError as refusal:
        error = refusal.messages[0]
    if request.headers.get("HX-Target") != "gift-cards":
        if error:
            messages.error(request, error)
        return redirect("checkout")
    context = {"entered": wallet.entered(bag_of(actor)), "error": error, "unfolded": True}
    response = render(request, "orders/giftcards/entered.html", context)
    return trigger_client_event(response, "gift-cards-changed")
