"""Writing a review."""

from typing import Any

from django.db.models import Max
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from catalog import shelf
from catalog.models import Review
from catalog.services.choosing import get_piece
from catalog.shelf import Piece
from orders.forms.reviews import ReviewForm
from orders.services import reviews
from orders.tools import outputs
from webmcp.consent import Summary
from webmcp.errors import Refusal, Result
from webmcp.page import current_caller, current_remote, page_of
from webmcp.registry import signed_in, tool


def _open_piece(request: HttpRequest) -> Piece | None:
    match = page_of(request).match
    on_product = match and match.url_name == "product"
    return (
        shelf.current().piece(next(iter(match.kwargs.values()))) if match and on_product else None
    )


def _piece(request: HttpRequest, product_id: str) -> Piece:
    if piece := get_piece(product_id) if product_id else _open_piece(request):
        return piece
    message = "Give productId." if current_remote() else _("Name the piece, or open its page.")
    raise Refusal("INVALID_INPUT", message, field="product_id")


def _bought_open_piece(request: HttpRequest) -> bool:
    piece = _open_piece(request)
    return piece is not None and reviews.may_review(request.user, piece)


def _publishing(
    request: HttpRequest, *, product_id: str, rating: int, title: str, body: str
) -> Summary:
    piece = _piece(request, product_id)
    reviews.check_buyer(request.user, piece)
    facts = [
        (_("Piece"), piece.name),
        (_("Rating"), _("%(rating)s of 5") % {"rating": rating}),
        (title or pgettext("noun", "Review"), body),
    ]
    if earlier := reviews.own_review(request.user, piece):
        words = " · ".join(
            filter(
                None,
                [_("%(rating)s of 5") % {"rating": earlier.rating}, earlier.title, earlier.body],
            )
        )
        return Summary(_("Replace your earlier review?"), facts=[*facts, (_("It replaces"), words)])
    return Summary(_("Publish this review?"), facts=facts)


def _written(request: HttpRequest) -> str:
    """After another review, a repeat of an earlier call is a new one."""
    return str(Review.objects.filter(author=request.user.pk).aggregate(Max("written_at")))


@tool(
    form=ReviewForm,
    group="product",
    available=signed_in,
    listed=_bought_open_piece,
    consent=_publishing,
    state=_written,
    consent_from=lambda caller: caller != "form",  # there, the person has pressed the form's button
    refreshes="page",
    scope="orders:manage",
    output=outputs.REVIEW,
    idempotent=True,
    open_world=True,
)
def write_review(request: HttpRequest, *, product_id: str, **review: Any) -> Result:
    """Draft a review of this bought piece, for the shopper to publish."""
    piece = _piece(request, product_id)
    # The dialog has shown the earlier review. The page's form is for a first one, and has not.
    seen = None if current_caller() == "form" else reviews.own_review(request.user, piece)
    reviews.write_review(request.user, piece, replaces=reviews.version_of(seen), **review)
    return {"productId": piece.slug, "rating": review["rating"], "replaced": seen is not None}
