from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from cart import coupons, forms, handover, outputs, services, wishlists
from cart.alerts import tools as _alerts  # noqa: F401  (registers its tool)
from cart.bags import bag_of, owner_of
from cart.gates import bag_state, may_shop
from cart.priced import AMOUNTS, Line, Quote
from catalog import shelf
from catalog.forms import ProductForm
from catalog.search.finding import find
from catalog.search.query import Query
from catalog.services.choosing import get_piece
from catalog.services.labels import label_of
from catalog.tools.describing import brief, remote_links
from catalog.tools.outputs import PRODUCTS
from catalog.translations import translated
from shop import money
from shop.actors import Actor, actor_of
from webmcp import page
from webmcp.budget import Paged
from webmcp.consent import Summary
from webmcp.errors import Result
from webmcp.forms import PagedForm
from webmcp.redact import Public
from webmcp.registry import tool

MAX_WARNINGS = 3
MAX_AUTOMATIC = 5


def _line(line: Line, currency: str) -> Result:
    return {
        "lineId": str(line.id),
        "productId": line.slug,
        "name": line.name,
        "size": line.item.size if line.item else "",
        "color": label_of("color", line.item.color) if line.item else "",
        "quantity": line.quantity,
        "amount": money.plain(line.amount, currency),
        **({"unavailable": True} if line.problem else {}),
        **(remote_links(line.piece, line.item.color if line.item else "") if line.piece else {}),
    }


def automatic_discounts(priced: Any) -> Result:
    """Return a quote's or an order's automatic discounts, if it has any."""
    used = [
        {"name": each["name"]}
        | (
            {"amount": money.plain(each["amount"], priced.currency)}
            if each["amount"]
            else {"freeShipping": True}
        )
        for each in priced.automatic_discounts
    ]
    return {"automaticDiscounts": used} if used else {}


def _remote_keys(actor: Actor) -> Result:
    """Return how a remote agent finds the bag again, and how it hands the bag to the shopper."""
    if not (remote := page.current_remote()):
        return {}
    handle = {"cartId": remote.handle} if remote.handle and not actor.user.pk else {}
    return handle | {"checkoutUrl": Public(page.address(handover.path_of(actor)))}


def describe(actor: Actor, priced: Quote, *, offset: int = 0, limit: int | None = None) -> Result:
    lines = [_line(line, priced.currency) for line in priced.lines]
    cart: Result = {
        **_remote_keys(actor),
        "lines": Paged.of(lines, offset=offset, limit=limit),
        **{name: money.plain(getattr(priced, name), priced.currency) for name in AMOUNTS},
        **money.named_if_foreign(priced.currency),
    }
    if priced.coupon:
        cart["coupon"] = priced.coupon_code
    cart |= automatic_discounts(priced)
    problems = [text[:200] for text in priced.problems]
    if len(problems) > MAX_WARNINGS:
        problems[MAX_WARNINGS - 1 :] = [f"In all, {len(problems)} lines are marked unavailable."]
    warnings = [*problems, *priced.notes]
    return {"cart": cart} | ({"warnings": warnings} if warnings else {})


def summary_lines(lines: Any, currency: str = "") -> list[tuple[str, str]]:
    """A quote's or an order's lines, for a consent dialog."""
    return [
        (
            ", ".join(filter(None, [f"{line.quantity} × {line.name}", line.label])),
            money.display(line.amount, currency),
        )
        for line in lines
    ]


def _bag(request: HttpRequest, **paging: Any) -> Result:
    actor = actor_of(request)
    return describe(actor, services.quote_for(actor), **paging)


def _tell(request: HttpRequest, text: str, *, undo: bool = False) -> None:
    has_page = "X-WebMCP-Page" in request.headers or page.current_caller() != "browser"
    if has_page and not page.current_remote():
        context = {"text": text, "undo": undo}
        page.announce(request, render_to_string("cart/announcement.html", context, request))


def _add(request: HttpRequest, items: list[dict[str, Any]]) -> Result:
    names = dict.fromkeys(added[0].name for added in services.add(actor_of(request), items))
    _tell(request, _("Added to your bag: %(names)s.") % {"names": ", ".join(names)})
    return _bag(request)


@tool(
    form=forms.AddForm,
    available=may_shop,
    refreshes="bag",
    atomic=True,
    untrusted=True,
    scope="bag",
    output=outputs.ADDED,
    destructive=False,
)
def add_to_cart(request: HttpRequest, **wanted: Any) -> Result:
    """Put a piece in the bag, in a size."""
    return _add(request, [wanted])


@tool(
    form=forms.AddManyForm,
    available=may_shop,
    refreshes="bag",
    atomic=True,
    untrusted=True,
    scope="bag",
    output=outputs.ADDED,
    destructive=False,
)
def add_items_to_cart(request: HttpRequest, *, items: list[dict[str, Any]]) -> Result:
    """Put several pieces in the bag, all or none."""
    return _add(request, items)


@tool(
    form=PagedForm,
    available=may_shop,
    read_only=True,
    untrusted=True,
    scope="bag",
    output=outputs.BAG,
)
def get_cart(request: HttpRequest, *, offset: int, limit: int | None) -> Result:
    """The bag's lines and totals."""
    bag = _bag(request, offset=offset, limit=limit)
    if (remote := page.current_remote()) and remote.is_new:
        bag["message"] = "No cartId was given, so this is a new bag. Pass an earlier one for hers."
    return bag


def _removal(request: HttpRequest, *, quantity: int = 0, **which: str) -> Summary | None:
    """Return the dialog for taking a line out, or None when some of it stays."""
    if quantity:
        return None
    line = services.find_line(bag_of(actor_of(request)), **which)
    return Summary(_("Remove this from your bag?"), summary_lines([line]))


@tool(
    form=forms.QuantityForm,
    available=may_shop,
    consent=_removal,
    consent_from=lambda caller: caller == "stylist",
    refreshes="bag",
    atomic=True,
    untrusted=True,
    scope="bag",
    output=outputs.BAG,
    idempotent=True,
)
def update_cart_quantity(request: HttpRequest, *, quantity: int, **which: str) -> Result:
    """Change a piece's quantity in the bag."""
    line = services.set_quantity(actor_of(request), quantity, **which)
    text = _("Your bag has %(quantity)s × %(name)s.") if quantity else _("Removed %(name)s.")
    _tell(request, text % {"quantity": quantity, "name": line.name}, undo=not quantity)
    return _bag(request)


@tool(
    form=forms.RemoveForm,
    available=may_shop,
    consent=_removal,
    consent_from=lambda caller: caller == "stylist",
    refreshes="bag",
    atomic=True,
    untrusted=True,
    scope="bag",
    output=outputs.BAG,
    idempotent=True,
)
def remove_from_cart(request: HttpRequest, **which: str) -> Result:
    """Take a piece out of the bag."""
    return update_cart_quantity(request, quantity=0, **which)


def _clearing(request: HttpRequest) -> Summary:
    return Summary(_("Empty your bag?"), summary_lines(services.quote_for(actor_of(request)).lines))


@tool(
    available=may_shop,
    consent=_clearing,
    refreshes="bag",
    atomic=True,
    scope="bag",
    output=outputs.BAG,
    idempotent=True,
    state=bag_state,
    restate=lambda request, result: _bag(request),
)
def clear_cart(request: HttpRequest) -> Result:
    """Empty the bag, once confirmed."""
    services.clear(actor_of(request))
    _tell(request, _("Your bag is empty."))
    return _bag(request)


@tool(
    form=forms.CouponForm,
    available=may_shop,
    refreshes="bag",
    atomic=True,
    untrusted=True,
    scope="bag",
    output=outputs.BAG,
    destructive=False,
    idempotent=True,
)
def apply_coupon(request: HttpRequest, *, code: str) -> Result:
    """Apply a coupon to the bag."""
    services.apply_coupon(actor_of(request), code)
    priced = services.quote_for(actor_of(request))
    text = _("%(code)s is applied.") if priced.coupon else _("%(code)s is not used for this bag.")
    _tell(request, text % {"code": priced.coupon_code})
    return describe(actor_of(request), priced)


@tool(form=PagedForm, read_only=True, untrusted=True, output=outputs.PROMOTIONS)
def get_current_promotions(request: HttpRequest, *, offset: int, limit: int | None) -> Result:
    """Current deals: codes, discounts, campaigns, reductions."""
    found = find(Query(reduced=True, sort_by="discount"), offset=offset, limit=limit or 10)
    campaigns = [
        {
            "name": translated(campaign.name),
            "ends": timezone.localtime(campaign.ends).isoformat(" ", "minutes"),
        }
        for campaign in shelf.current().campaigns
    ]
    automatic = [
        {"name": coupons.label(each), "offer": coupons.describe(each)}
        for each in coupons.automatic()[:MAX_AUTOMATIC]
    ]
    return {
        **({"automaticDiscounts": automatic} if automatic else {}),
        "coupons": [{"code": c.code, "offer": coupons.describe(c)} for c in coupons.public()][:8],
        "campaigns": campaigns,
        "products": Paged(map(brief, found.pieces), offset=offset, total=found.total),
        "total": found.total,
        **money.named_if_foreign(),
    }


@tool(
    form=PagedForm, available=may_shop, read_only=True, untrusted=True, scope="bag", output=PRODUCTS
)
def get_wishlist(request: HttpRequest, *, offset: int, limit: int | None) -> Result:
    """The shopper's saved pieces."""
    entries = [brief(piece) for piece in wishlists.pieces(owner_of(actor_of(request)))]
    listed = Paged.of(entries, offset=offset, limit=limit)
    return {"products": listed, "total": len(entries), **money.named_if_foreign()}


@tool(
    form=ProductForm,
    available=may_shop,
    refreshes="page",
    atomic=True,
    scope="bag",
    output=outputs.SAVED,
    destructive=False,
    idempotent=True,
)
def add_to_wishlist(request: HttpRequest, *, product_id: str) -> Result:
    """Save a piece for later."""
    piece = get_piece(product_id)
    wishlists.add(owner_of(actor_of(request)), piece)
    _tell(request, _("Saved %(name)s to your wishlist.") % {"name": piece.name})
    return {"productId": piece.slug, "saved": True}


@tool(
    form=ProductForm,
    available=may_shop,
    refreshes="page",
    atomic=True,
    scope="bag",
    output=outputs.SAVED,
    idempotent=True,
)
def remove_from_wishlist(request: HttpRequest, *, product_id: str) -> Result:
    """Take a piece off the wishlist."""
    owner = owner_of(actor_of(request))
    if wishlists.remove(owner, product_id) or wishlists.remove(owner, get_piece(product_id).slug):
        _tell(request, _("Removed from your wishlist."))
    return {"productId": product_id, "saved": False}
