"""Who may use the bag."""

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from cart.bags import bag_of
from shop.actors import actor_of
from webmcp.errors import Refusal
from webmcp.page import current_remote
from webmcp.registry import signed_in

IS_EMPTY = _("The bag is empty.")


def may_shop(request: HttpRequest) -> Refusal | None:
    return signed_in(request) if settings.MEMBERS_ONLY else None


def empty_bag() -> Refusal:
    advice = "Call add_to_cart first."
    if (remote := current_remote()) and remote.is_new:
        advice = "Pass the cartId that add_to_cart gave, or call add_to_cart first."
    return Refusal("CART_EMPTY", IS_EMPTY, advice=advice)


def has_filled_bag(request: HttpRequest) -> Refusal | None:
    return may_shop(request) or (None if bag_of(actor_of(request)).lines else empty_bag())


def bag_state(request: HttpRequest) -> str:
    """Return a value that changes with the bag, and so ends the consents given for it."""
    bag = bag_of(actor_of(request))
    return str(bag.state) if bag.pk else ""
