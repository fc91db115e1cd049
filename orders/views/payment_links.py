"""The page that a link to pay opens."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from orders.models import Order
from orders.services import access, overview, payment_links, terms
from shop.actors import remember_guest_order
from webmcp.errors import Refusal


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, number: str) -> HttpResponse:
    """Only the button changes the order, because mail scanners open every link."""
    order = payment_links.find(number, request.GET.get("key", ""))
    if order is None:
        raise Http404
    problem, chosen = "", request.POST.get("paymentMethod", "")
    if request.method == "POST":
        try:
            order = payment_links.choose(order, method=chosen, shown=request.POST.get("shown", ""))
        except Refusal as refusal:
            problem = refusal.messages[0]
    if order.status == Order.Status.PENDING and not order.awaits_link:
        return _onwards(request, order)
    if request.method == "POST" and order.status == Order.Status.PROCESSING:
        return _onwards(request, order)
    country, methods = str(order.country), payment_links.methods(collected=order.collected)
    context = {
        "order": order,
        "is_open": payment_links.is_open(order),
        "rows": overview.rows(order),
        "methods": methods,
        "method": chosen if chosen in methods else next(iter(methods), ""),
        "links": terms.links(country),
        "pay_button": terms.pay_button(country),
        "shown": payment_links.fingerprint(order),
        "problem": problem,
        "link": access.link(order),
    }
    return render(request, "orders/payment_link.html", context)


def _onwards(request: HttpRequest, order: Order) -> HttpResponse:
    """Open the order to this browser, so that a member too can pay without signing in."""
    remember_guest_order(request, order.number)
    if order.awaits_stripe and request.method == "POST":
        return redirect("order_pay", order.number)
    return redirect(order)
