from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from catalog import shelf
from catalog.shelf import Piece
from orders.forms.reviews import ReviewForm
from orders.services import reviews
from webmcp import proof
from webmcp.errors import show_in


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def write(request: HttpRequest, slug: str) -> HttpResponse:
    """Show the form for a member's review, filled with their earlier one, and publish it."""
    piece = shelf.current().piece(slug)
    if piece is None:
        raise Http404
    form = ReviewForm(request.POST if request.method == "POST" else None)
    if form.is_valid() and _publish(request, piece, form):
        messages.success(request, _("Thank you for your review."))
        return redirect(f"{piece.url}#reviews")
    earlier = reviews.own_review(request.user, piece)
    form.initial = model_to_dict(earlier, ["rating", "title", "body"]) if earlier else {}
    context = {
        "piece": piece,
        "form": form,
        "earlier": earlier,
        "replaces": reviews.version_of(earlier),
        "may_review": reviews.may_review(request.user, piece),
    }
    return render(request, "orders/review.html", context)


def _publish(request: HttpRequest, piece: Piece, form: ReviewForm) -> bool:
    del form.cleaned_data["product_id"]
    replaces = request.POST.get("replaces", "")
    try:
        proof.require_like(request, "write_review", product_id=piece.slug, **form.cleaned_data)
        reviews.write_review(request.user, piece, replaces=replaces, **form.cleaned_data)
    except ValidationError as refusal:
        show_in(form, refusal)
    return not form.errors
