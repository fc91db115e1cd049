from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms as django_forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from cart import forms, services
from cart.bags import bag_of
from cart.gates import may_shop
from catalog import shelf
from catalog.forms import ProductForm
from catalog.services.choosing import get_piece

View = Callable[..., HttpResponse]


def shoppers_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not may_shop(request):
            return view(request, **kwargs)
        response = redirect_to_login(request.path if request.method == "GET" else _back(request))
        if _wants_drawer(request):
            return HttpResponse(headers={"HX-Redirect": response.url})
        return response

    return guarded


def cleaned(form: django_forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        name, problems = next(iter(form.errors.items()))
        raise ValidationError(f"{name.replace('_', ' ').capitalize()}: {problems[0]}")
    return form.cleaned_data


def _wants_drawer(request: HttpRequest) -> bool:
    return request.headers.get("HX-Target") == "bag-contents"


def _back(request: HttpRequest) -> str:
    """The page of the piece that a form names, or else the bag."""
    piece = shelf.current().piece(request.POST.get("productId", ""))
    return piece.url if piece else reverse("cart")


def _show(request: HttpRequest, error: str = "") -> HttpResponse:
    context = {"quote": services.quote_for(request), "bag": bag_of(request), "error": error}
    return render(
        request, "cart/drawer.html" if _wants_drawer(request) else "cart/bag.html", context
    )


def _change(request: HttpRequest, action: Callable[[], Any]) -> HttpResponse:
    try:
        action()
        error = ""
    except ValidationError as refusal:
        error = refusal.messages[0]
    if _wants_drawer(request):
        response = _show(request, error)
        return trigger_client_event(response, "bag:changed", {"count": bag_of(request).count})
    if error:
        messages.error(request, error)
    return redirect(_back(request) if error else reverse("cart"))


@require_safe
@shoppers_only
def bag(request: HttpRequest) -> HttpResponse:
    return _show(request)


@require_POST
@shoppers_only
def add(request: HttpRequest) -> HttpResponse:
    return _change(request, lambda: services.add(request, [cleaned(forms.AddForm(request.POST))]))


@require_POST
@shoppers_only
def update(request: HttpRequest) -> HttpResponse:
    form = forms.LineQuantityForm(request.POST)
    return _change(request, lambda: services.set_quantity(request, **cleaned(form)))


@require_POST
@shoppers_only
def restore(request: HttpRequest) -> HttpResponse:
    return _change(request, lambda: services.undo_removal(request))


@require_POST
@shoppers_only
def coupon(request: HttpRequest) -> HttpResponse:
    form = forms.CouponForm(request.POST)
    form.fields["code"].required = False
    return _change(request, lambda: services.apply_coupon(request, **cleaned(form)))


@require_safe
@login_required
def wishlist(request: HttpRequest) -> HttpResponse:
    return render(request, "cart/wishlist.html", {"pieces": services.wishlist(request.user)})


@require_POST
def toggle_wish(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect_to_login(_back(request))
    try:
        slug = cleaned(ProductForm(request.POST))["product_id"]
        if not services.unwish(request.user, slug):
            services.wish(request.user, get_piece(slug))
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
    return redirect("wishlist" if request.POST.get("from") == "wishlist" else _back(request))
