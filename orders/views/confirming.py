"""The page that an order's confirmation link opens, and what else its shopper can do meanwhile."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from cart import bags
from orders import gates
from orders.models import Order
from orders.services import access, confirming, timeline
from orders.views.history import with_own_order
from shop.actors import actor_of
from webmcp import proof
from webmcp.consent import Summary
from webmcp.errors import Refusal


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def confirm(request: HttpRequest, number: str) -> HttpResponse:
    """Only the button confirms, because mail scanners open every link."""
    order = confirming.find(number, request.GET.get("key", ""))
    if order is None:
        raise Http404
    problem, is_hers = "", order.user_id in (None, request.user.pk)
    if request.method == "POST":
        try:
            with timeline.shopping(actor_of(request)):
                order = confirming.confirm(order)
        except Refusal as refusal:
            problem = refusal.messages[0]
            gates.grant(request, order)
        if is_hers and not (problem or order.unconfirmed):
            return redirect(access.link(order))
    context = {
        "order": order,
        "is_open": confirming.is_open(order),
        "problem": problem,
        "is_hers": is_hers,
        "link": access.link(order),
    }
    return render(request, "orders/confirm.html", context)


@require_POST
@with_own_order
def send_again(request: HttpRequest, order: Order) -> HttpResponse:
    if confirming.is_open(order):
        try:
            confirming.send_link(order)
        except Refusal as refusal:
            messages.error(request, refusal.messages[0])
        else:
            messages.success(
                request, _("We have sent the link to %(email)s again.") % {"email": order.email}
            )
    return redirect(order)


@require_POST
@with_own_order
def return_to_bag(request: HttpRequest, order: Order) -> HttpResponse:
    if not order.unconfirmed:
        return redirect(order)
    proof.require(request, Summary(_("Cancel order %(order)s?") % {"order": order}))
    confirming.return_to_bag(order, bags.owner_of(actor_of(request)))
    messages.success(
        request, _("Order %(order)s is cancelled, and you owe nothing.") % {"order": order}
    )
    return redirect("cart")
