"""The tools by which a browser's agent learns where in the admin she is, and asks to see more."""

from django.http import HttpRequest
from django.urls import ResolverMatch
from django.utils import timezone

from agentia.staff.toolkit import trust
from agentia.staff.toolkit.declaring import GROUP
from catalog.models import Product, Variant
from orders.models import Order
from shop.actors import actor_of
from shop.current import get_shop
from webmcp import consent
from webmcp.consent import Summary
from webmcp.errors import Refusal, Result
from webmcp.page import page_of
from webmcp.registry import signed_in, tool

#: By the start of an admin route's name: the permission, the rows, and each result key's field.
SUBJECTS = {
    "orders_order_": ("orders.view_order", Order, {"orderId": "number"}),
    "catalog_product_": ("catalog.view_product", Product, {"productId": "slug"}),
    "catalog_variant_": (
        "catalog.view_product",
        Variant,
        {"productId": "product__slug", "variantId": "pk"},
    ),
}


def any_staff(request: HttpRequest) -> Refusal | None:
    if request.user.is_authenticated and not request.user.is_staff:
        return Refusal("UNAUTHORIZED_ACCESS", "This tool is for staff.")
    return signed_in(request)


def _subject(request: HttpRequest, match: ResolverMatch | None) -> Result:
    key = str(match and (match.kwargs.get("object_id") or match.kwargs.get("pk")))
    if not (match and key.isascii() and key.isdigit() and len(key) < 19):
        return {}
    for start, (permission, model, fields) in SUBJECTS.items():
        if (match.url_name or "").startswith(start) and request.user.has_perm(permission):
            row = model._default_manager.filter(pk=key).values_list(*fields.values()).first()
            return dict(zip(fields, map(str, row), strict=True)) if row else {}
    return {}


@tool(
    group=GROUP, private=True, available=any_staff, needs_page=True, read_only=True, untrusted=True
)
def get_admin_page(request: HttpRequest) -> Result:
    """Get the open admin page, with the orderId or productId that "this" means there, today's date
    and the last dialog's outcome."""
    page, outcome = page_of(request), consent.late_outcome(request)
    return {
        "path": page.path,
        **_subject(request, page.match),
        "today": f"{timezone.localdate():%Y-%m-%d, %A}",
        "currency": get_shop().currency,
        **({"lastOutcome": outcome} if outcome else {}),
    }


def _showing(request: HttpRequest) -> Summary:
    return Summary(
        "Show clients’ details to your assistant?",
        note="For one hour, in this browser, it will see names, addresses and phone numbers, and "
        "so will the company that runs it. You can stop this under Agent.",
    )


@tool(
    group=GROUP,
    private=True,
    available=any_staff,
    needs_page=True,
    consent=_showing,
    state=lambda request: str(trust.clients_granted_until(actor_of(request))),
    refreshes=GROUP,
)
def ask_for_client_details(request: HttpRequest) -> Result:
    """Ask the person to unmask clients' details for an hour."""
    trust.grant_clients(actor=actor_of(request), granted=True)
    return {"message": "Clients' details are unmasked for an hour. Repeat your call."}
