"""A shopper's orders."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from cart.views import cleaned
from catalog import shelf
from orders.forms import ReasonForm
from orders.models import Order
from orders.services import access, status
from webmcp.errors import Refusal
from webmcp.registry import SITE, offers


def own_order(request: HttpRequest, number: str) -> Order:
    try:
        return access.get_order(request, number)
    except Refusal:
        raise Http404 from None


@require_safe
@login_required
def history(request: HttpRequest) -> HttpResponse:
    orders = Order.objects.filter(user=request.user.pk).prefetch_related("lines")
    page = Paginator(orders, 20).get_page(request.GET.get("page"))
    return render(request, "orders/history.html", {"page": page})


@offers(SITE, "order")
@require_safe
def detail(request: HttpRequest, number: str) -> HttpResponse:
    if "key" in request.GET:  # the key leaves the address bar, so that it is not shared by accident
        access.redeem(request, number, request.GET["key"])
        return redirect("order", number)
    if access.has_orders(request):
        return redirect_to_login(request.path)
    order = own_order(request, number)
    lines = list(order.lines.all())
    pieces = {p.id: p for p in shelf.current().pieces(line.product_id or 0 for line in lines)}
    context = {
        "order": order,
        "lines": [(line, pieces.get(line.product_id or 0)) for line in lines],
        "cancel_form": ReasonForm() if status.cancellable(order) else None,
    }
    return render(request, "orders/order.html", context)


@require_POST
def cancel(request: HttpRequest, number: str) -> HttpResponse:
    order = own_order(request, number)
    try:
        status.cancel(order, **cleaned(ReasonForm(request.POST)))
        messages.success(request, f"Order {order} is cancelled.")
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
    return redirect(order)
