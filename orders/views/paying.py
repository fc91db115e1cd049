"""To Stripe and back, and Stripe's webhook."""

from contextlib import suppress

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_POST

from orders import payments
from orders.payments import events, gateway, sessions
from orders.services import access
from orders.views.history import own_order

UNREACHABLE = "The payment page could not be opened. Your order is kept: please try again."


@require_GET
def pay(request: HttpRequest, number: str) -> HttpResponse:
    order = own_order(request, number)
    if order.awaits_stripe:
        try:
            return redirect(sessions.page_for(order))
        except gateway.GatewayError:
            messages.error(request, UNREACHABLE)
    return redirect(order)


@require_GET
def come_back(request: HttpRequest, number: str) -> HttpResponse:
    """Shows the order as paid without waiting for the webhook. The visit itself proves nothing."""
    if not access.has_orders(request):
        with suppress(gateway.GatewayError):
            sessions.ask(own_order(request, number))
    return redirect("order", number)


@csrf_exempt
@require_POST
def webhook(request: HttpRequest) -> HttpResponse:
    if not payments.stripe_connected():
        raise Http404
    event = gateway.signed_event(request.body, request.headers.get("Stripe-Signature", ""))
    if event is None:
        return HttpResponseBadRequest("The signature does not match.", content_type="text/plain")
    events.handle(event)
    return HttpResponse(content_type="text/plain")
