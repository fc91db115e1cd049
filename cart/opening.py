"""The page on which a shopper opens the bag that her assistant has filled."""

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from cart import handover, places
from cart.bags import bag_of
from cart.models import Bag
from cart.priced import Quote
from cart.quotes import quote
from cart.views import shoppers_only
from shop.actors import actor_of

CHOICES = ("join", "replace", "browse")


@require_http_methods(["GET", "HEAD", "POST"])
@shoppers_only
def open_link(request: HttpRequest, key: str) -> HttpResponse:
    handed = handover.find(key)
    if handed is None:
        raise Http404
    if not handed.user_id:
        return offer(request, handed, then=reverse("checkout"))
    # An account's bag is hers already, wherever she signs in.
    if not request.user.is_authenticated:
        return redirect_to_login(request.get_full_path())
    if handed.user_id != request.user.pk:
        return render(request, "approvals/outcome.html", {"state": "not_yours"}, status=403)
    return redirect("checkout")


def offer(
    request: HttpRequest, handed: Bag, *, then: str, priced: Quote | None = None
) -> HttpResponse:
    """Show a guest's bag, which need not be saved. Its buttons copy it, and go on to `then`.

    They post to the same address. If this browser has pieces of its own, they ask what to keep.
    `priced` is its quote, where more than the market is known of its delivery.
    """
    actor, error = actor_of(request), ""
    if (choice := request.POST.get("choice")) in CHOICES and handed.lines:
        try:
            handover.take(actor, handed, replace=choice == "replace")
        except ValidationError as refusal:
            error = refusal.messages[0]
        else:
            return redirect(reverse("cart") if choice == "browse" else then)
    place = places.default_for(actor.market)
    context = {
        "quote": priced or quote(handed, place=place, email=actor.email),
        "own": quote(Bag(lines=handover.own_lines(bag_of(actor), handed)), place=place),
        "error": error,
        "by_agent": bool(handed.agent),  # a permalink has none
    }
    response = render(request, "cart/opening.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response
