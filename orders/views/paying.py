"""To Stripe and back, and Stripe's webhook."""

from contextlib import suppress

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_POST

from orders import payments
from orders.models import Order
from orders.payments import gateway
from orders.services import holding
from orders.stripe import events, sessions
from orders.views import leaving
from orders.views.history import with_own_order

UNREACHABLE = _("The payment page could not be opened. Your order is kept: please try again.")
REFUSED = _(
    "We are sorry: we cannot take this payment by card just now, and nothing was charged. "
    "We have been told why. Your order is kept, so you can try later or change it."
)


@require_GET
@with_own_order
def pay(request: HttpRequest, order: Order) -> HttpResponse:
    if order.awaits_stripe:
        leaving.remember(request, order)
        if holding.shortage(order):
            return redirect("order_back", order.number)
        try:
            return redirect(sessions.page_for(order))
        except gateway.GatewayError as error:
            messages.error(request, REFUSED if error.final else UNREACHABLE)
    return redirect(order)


@require_GET
@with_own_order
def come_back(request: HttpRequest, order: Order) -> HttpResponse:
    """Shows the order as paid without waiting for the webhook. The visit itself proves nothing."""
    with suppress(gateway.GatewayError):
        sessions.ask(order)
    order.refresh_from_db()
    if not order.awaits_stripe or order.payment_underway:
        leaving.forget(request, order)
    return redirect(order)


@csrf_exempt
@require_POST
def webhook(request: HttpRequest) -> HttpResponse:
    if not payments.stripe_connected():
        raise Http404
    event = gateway.signed_event(request.body, request.headers.get("Stripe-Signature", ""))
    if event is None:
        return HttpResponseBadRequest("The signature does not match.", content_type="text/plain")
    try:
        events.handle(event)
    except gateway.GatewayError as error:  # Stripe sends it again, and its dashboard shows why
        return HttpResponse(str(error), status=503, content_type="text/plain")
    return HttpResponse(content_type="text/plain")
