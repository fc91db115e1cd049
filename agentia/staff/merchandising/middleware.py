"""Shows staff the storefront as a change set would leave it."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from agentia.staff.merchandising.forms import ChangeSetForm
from agentia.staff.merchandising.models import MAY_STAGE, ChangeSet
from agentia.staff.merchandising.services import changesets, commits, fixed_prices
from catalog import shelf
from catalog.shelf import Overlay, Shelf
from webmcp.registry import staff_with

COOKIE = "desk_preview"
#: With the home page, all that a preview covers. The bag, checkout and tools always stay live.
BROWSING = ("/products/", "/compare/")

_refused = staff_with(MAY_STAGE)


def _previewed(request: HttpRequest) -> ChangeSet | None:
    browsing = request.path_info == "/" or request.path_info.startswith(BROWSING)
    if request.method not in ("GET", "HEAD") or not browsing or _refused(request):
        return None
    named = ChangeSetForm({"changesetId": request.COOKIES[COOKIE]})
    if not named.is_valid():
        return None
    return changesets.unfinished().filter(pk=named.cleaned_data["changeset_id"]).first()


def _shelf_with(changeset: ChangeSet) -> Shelf:
    staged = list(changeset.changes.all())
    prices, placements = commits.terms(staged)
    prices = {pk: price for pk, price in prices.items() if price > 0}
    moved = fixed_prices.moves(changeset, prices)
    withdrawn = changeset.withdraws.live_campaign() if changeset.withdraws else None
    overlay = Overlay(
        product_ids=withdrawn.product_ids() if withdrawn else {c.product_id for c in staged},
        prices=prices,
        fixed_prices={int(pk): after for pk, (_before, after) in moved.items()},
        featured=placements,
        campaign=changeset.campaign,
        withdrawn=withdrawn,
        source=changeset,
    )
    return shelf.current().preview(overlay)


class PreviewMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        changeset = _previewed(request) if COOKIE in request.COOKIES else None
        if changeset is None:
            return self.get_response(request)
        with shelf.showing(_shelf_with(changeset)):
            response = self.get_response(request)
        add_never_cache_headers(response)
        return response
