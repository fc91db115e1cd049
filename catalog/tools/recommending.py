"""The tool that recommends."""

from typing import Any

from django.http import HttpRequest

from catalog.forms import RecommendationForm, query_from
from catalog.recommending.service import recommend
from catalog.services.choosing import get_piece
from catalog.tools import outputs
from catalog.tools.describing import approximate_size, brief
from shop import money
from webmcp.budget import Paged
from webmcp.errors import Refusal, Result
from webmcp.registry import tool

MAX_RECOMMENDED = 8
NOTHING = "Nothing in stock fits. Try without size, maxPrice or category, or call search_products."


@tool(form=RecommendationForm, read_only=True, untrusted=True, output=outputs.RECOMMENDED)
def get_product_recommendations(
    request: HttpRequest, *, product_id: str, kind: str, offset: int, limit: int | None, **rest: Any
) -> Result:
    """Suggest pieces like one (cheaper: set maxPrice), to wear with it, or in general."""
    if kind and not product_id:
        raise Refusal("INVALID_INPUT", f"{kind} needs a productId.", field="product_id")
    within = query_from(rest)
    found = recommend(get_piece(product_id) if product_id else None, kind, within, MAX_RECOMMENDED)
    entries = [
        brief(piece)
        | approximate_size(piece, within.size)
        | ({"kind": its_kind} if its_kind != kind else {})
        | {"reason": reason}
        for piece, reason, its_kind in found
    ]
    result = {"products": Paged.of(entries, offset=offset, limit=limit), "total": len(entries)}
    result |= money.named_if_foreign()
    return result if entries else result | {"message": NOTHING}
