"""The pages that come between an order's page and a step: a choice, or a last question."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest

from cart.views import cleaned
from catalog.search.finding import find
from catalog.search.query import Query
from orders.forms import staff as forms
from orders.models import Order
from orders.services import editing, refunding

MAX_FOUND = 8


def refund_all(order: Order) -> dict[str, Any]:
    plans = refunding.plan(order, refunding.Wanted(whole=True))
    parts = [part for planned in reversed(plans) for part in planned.parts]
    return {
        "title": f"Refund all of order {order}?",
        "refundable": sum(planned.refund.amount for planned in plans),
        "parts": parts,
        "some_have_left": any(part.shipped for part in parts),
    }


def add_piece(request: HttpRequest, order: Order) -> dict[str, Any]:
    """Find a piece, or show what the chosen one would cost."""
    words = request.GET.get("q", "").strip()[:120]
    context: dict[str, Any] = {"title": f"Add a piece to order {order}", "words": words}
    if "productId" in request.GET:
        try:
            given = cleaned(forms.AddLineForm(request.GET))
            planned = editing.plan_adding(order, *forms.piece_of(given))
            return context | {"planned": planned, "line": planned.priced.line}
        except ValidationError as refusal:
            context["problem"] = refusal.messages[0]
    found = find(Query(text=words), limit=MAX_FOUND).pieces if words else []
    return context | {"found": [piece for piece in found if not piece.gift_card]}
