"""Coming back from Stripe's page without having paid, by its link or by the Back button.

The session names the order that this browser last went to pay, so nobody else costs a query.
"""

from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from cart import bags
from orders.models import Order
from orders.payments import gateway
from orders.services import abandoned, access, cancelling
from orders.stripe import sessions
from orders.views.history import with_own_order
from shop.actors import actor_of

SESSION_KEY = "paying"
BAG_PAGES = ("cart", "checkout")
RESTORED = _(
    "Your payment was not completed, and nothing was charged. Your pieces are back in your bag."
)
STILL_OPEN = _(
    "We could not close your payment just now, so your pieces stay in order %(order)s. "
    "Please try again in a moment."
)


def remember(request: HttpRequest, order: Order) -> None:
    request.session[SESSION_KEY] = order.number


def forget(request: HttpRequest, order: Order) -> None:
    if request.session.get(SESSION_KEY) == order.number:
        del request.session[SESSION_KEY]


def remembered(request: HttpRequest) -> Order | None:
    """Return the order that this browser last went to pay, unless it has seen how that ended."""
    number = request.session.get(SESSION_KEY)
    return access.own_orders(actor_of(request)).filter(number=number).first() if number else None


@require_http_methods(["GET", "POST"])
@with_own_order
def back(request: HttpRequest, order: Order) -> HttpResponse:
    """Give the bag back, from Stripe's own back link or from one of the shop's buttons."""
    if not _take_back(request, order):
        return redirect(order)
    return redirect("checkout" if request.method == "GET" else "cart")


def _take_back(request: HttpRequest, order: Order) -> bool:
    """Close the payment, and tell whether the order's pieces are in her bag again."""
    unseen = order.awaits_stripe or request.session.get(SESSION_KEY) == order.number
    try:
        sessions.take_back(order)
    except gateway.GatewayError:
        messages.error(request, STILL_OPEN % {"order": order})
        return False
    forget(request, order)
    walked_away = order.expired or order.cancel_reason == cancelling.WITHDRAWN
    if not (walked_away and abandoned.is_abandoned(order)):
        return False
    if unseen:
        actor = actor_of(request)
        if (owner := bags.owner_of(actor)) != abandoned.owner_of(order):  # she has signed in since
            abandoned.refill_bag(order, owner)
        bags.forget(actor)
        if bags.bag_of(actor).lines:
            messages.info(request, RESTORED)
    return True


class BackFromPaymentMiddleware(MiddlewareMixin):
    """Gives the bag back to a shopper who left to pay, and now opens her bag or the checkout."""

    def process_view(self, request: HttpRequest, *args: object) -> HttpResponse | None:
        if not (_opens_bag(request) and (order := remembered(request))):
            return None
        if _take_back(request, order) or bags.bag_of(actor_of(request)).lines:
            return None
        return redirect(order) if _explains_empty_bag(request, order) else None


def _explains_empty_bag(request: HttpRequest, order: Order) -> bool:
    if order.status == Order.Status.PROCESSING or order.payment_underway:  # paid in another tab
        return bool(order.pay_by and order.pay_by > timezone.now())
    return order.awaits_stripe and request.path == reverse("checkout")


def _opens_bag(request: HttpRequest) -> bool:
    """Tell whether a person opens her bag or the checkout. A prefetch or redraw does not count."""
    if request.method != "GET" or getattr(request.resolver_match, "view_name", "") not in BAG_PAGES:
        return False
    if "HX-Request" not in request.headers:
        return "Sec-Purpose" not in request.headers
    shown = urlsplit(request.headers.get("HX-Current-URL", "")).path
    return "HX-Boosted" in request.headers and shown not in map(reverse, BAG_PAGES)
