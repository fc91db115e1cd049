from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms as django_forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from cart import forms, services, wishlists
from cart.bags import bag_of, owner_of
from cart.gates import may_shop
from catalog import shelf
from catalog.forms import ProductForm
from catalog.services.choosing import get_piece
from shop.actors import actor_of

View = Callable[..., HttpResponse]


def shoppers_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not may_shop(request):
            return view(request, **kwargs)
        response = redirect_to_login(request.path if request.method == "GET" else back_of(request))
        if _wants_part(request):
            return HttpResponse(headers={"HX-Redirect": response.url})
        return response

    return guarded


def cleaned(form: django_forms.Form) -> dict[str, Any]:
    """Return a form's values, or raise its first problem in words for a person."""
    if form.is_valid():
        return form.cleaned_data
    name, problems = next(iter(form.errors.items()))
    if name.endswith("_id"):  # the page fills these in, so she has nothing to correct
        raise ValidationError(_("That did not go through. Reload the page, then try again."))
    label = f"{form[name].label}: " if name in form.fields else ""
    raise ValidationError(f"{label}{problems[0]}")


def _wants_part(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers and "HX-Boosted" not in request.headers


def _wants_drawer(request: HttpRequest) -> bool:
    return request.headers.get("HX-Target") == "bag-contents"


def back_of(request: HttpRequest) -> str:
    """Return the address that a form names as `next`, or its piece's page, or else the bag."""
    if url_has_allowed_host_and_scheme(url := request.POST.get("next", ""), None) and url[0] == "/":
        return url
    piece = shelf.current().piece(request.POST.get("productId", ""))
    return piece.url if piece else reverse("cart")


def _attempt(action: Callable[[], Any]) -> str:
    """Run the action, and return the message of its refusal, if any."""
    try:
        action()
    except ValidationError as refusal:
        return refusal.messages[0]
    return ""


def _show(request: HttpRequest, **context: Any) -> HttpResponse:
    context |= {"quote": services.quote_for(actor_of(request)), "bag": bag_of(actor_of(request))}
    return render(
        request, "cart/drawer.html" if _wants_drawer(request) else "cart/bag.html", context
    )


def _show_change(request: HttpRequest, **errors: Any) -> HttpResponse:
    """Show the bag after a form, with each error that it has beside its own control."""
    if _wants_drawer(request) or any(errors.values()):
        return _show(request, **errors)
    return redirect("cart")


def _go_back(request: HttpRequest, error: str) -> HttpResponse:
    if error:
        messages.error(request, error)
    return redirect(back_of(request))


@require_safe
@shoppers_only
def bag(request: HttpRequest) -> HttpResponse:
    return _show(request)


@require_POST
@shoppers_only
def add(request: HttpRequest) -> HttpResponse:
    error = _attempt(
        lambda: services.add(actor_of(request), [cleaned(forms.AddForm(request.POST))])
    )
    if error and not _wants_drawer(request):
        return _go_back(request, error)
    return _show_change(request, error=error)


@require_POST
@shoppers_only
def update(request: HttpRequest) -> HttpResponse:
    form = forms.LineQuantityForm(request.POST)
    error = _attempt(lambda: services.set_quantity(actor_of(request), **cleaned(form)))
    lines = {str(line["variant"]): line["variant"] for line in bag_of(actor_of(request)).lines}
    if error and (line_id := lines.get(request.POST.get("lineId", ""))):
        return _show_change(request, line_error=error, refused_line=line_id)
    return _show_change(request, error=error)


@require_POST
@shoppers_only
def restore(request: HttpRequest) -> HttpResponse:
    return _show_change(request, error=_attempt(lambda: services.undo_removal(actor_of(request))))


@require_POST
@shoppers_only
def coupon(request: HttpRequest) -> HttpResponse:
    form = forms.CouponForm(request.POST)
    form.fields["code"].required = False
    error = _attempt(lambda: services.apply_coupon(actor_of(request), **cleaned(form)))
    return _show_change(request, coupon_error=error)


@require_safe
@shoppers_only
def wishlist(request: HttpRequest) -> HttpResponse:
    return render(
        request, "cart/wishlist.html", {"pieces": wishlists.pieces(owner_of(actor_of(request)))}
    )


def _change_wishlist(request: HttpRequest, change: Callable[[str], Any]) -> HttpResponse:
    """A piece's page asks for its button alone, so that what she has chosen there stays."""
    error = _attempt(lambda: change(cleaned(ProductForm(request.POST))["product_id"]))
    piece = shelf.current().piece(request.POST.get("productId", ""))
    if piece and _wants_part(request):
        context = {"piece": piece, "error": error, "back": back_of(request)}
        return render(request, "cart/wish.html", context)
    return _go_back(request, error)


@require_POST
@shoppers_only
def add_wish(request: HttpRequest) -> HttpResponse:
    return _change_wishlist(
        request, lambda slug: wishlists.add(owner_of(actor_of(request)), get_piece(slug))
    )


@require_POST
@shoppers_only
def remove_wish(request: HttpRequest) -> HttpResponse:
    return _change_wishlist(
        request, lambda slug: wishlists.remove(owner_of(actor_of(request)), slug)
    )
