"""Pieces side by side. The address holds them, and a cookie recalls the last that were compared."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from catalog import shelf
from catalog.links import comparison_url
from catalog.search.finding import find
from catalog.search.query import Query
from catalog.services import advice
from catalog.services.advice import MAX_COMPARED
from catalog.shelf import Piece

COOKIE = "compared"
OFFERED = 8


def compared(parameters: QueryDict) -> tuple[list[Piece], list[str]]:
    """The pieces that an address names, and why any are left out."""
    slugs = dict.fromkeys(filter(None, map(str.strip, parameters.get("ids", "").split(","))))
    wanted = list(slugs)[:MAX_COMPARED]
    found = list(map(shelf.current().named(wanted).get, wanted))
    problems = []
    if None in found:
        problems.append(_("A piece in this comparison is not on sale, so we left it out."))
    if len(slugs) > MAX_COMPARED:
        wording = _("A comparison holds %(most)s pieces. Remove one to add another.")
        problems.append(wording % {"most": MAX_COMPARED})
    return list(dict.fromkeys(filter(None, found))), problems


def _recalled(request: HttpRequest) -> list[Piece]:
    ids = request.COOKIES.get(COOKIE, "").split("-")[:MAX_COMPARED]
    return shelf.current().pieces(int(pk) for pk in ids if pk.isdecimal() and len(pk) < 10)


def _candidates(pieces: list[Piece], words: str) -> list[Piece]:
    if len(pieces) >= MAX_COMPARED:
        return []
    like = Query(gender=pieces[0].gender, category=pieces[0].category) if pieces else Query()
    found = find(Query(text=words) if words else like, limit=OFFERED + len(pieces))
    return [piece for piece in found.pieces if piece not in pieces][:OFFERED]


@require_safe
def comparison(request: HttpRequest) -> HttpResponse:
    if "ids" not in request.GET:
        added = shelf.current().piece(request.GET.get("add", ""))
        if wanted := list(dict.fromkeys(filter(None, [*_recalled(request), added]))):
            return redirect(comparison_url(wanted))
    pieces, problems = compared(request.GET)
    view = request.GET.get("view", "")
    view, words = view if view in ("parallel", "serial") else "", request.GET.get("q", "")[:200]
    rows = advice.compare_for_people(pieces)

    def without(piece: Piece) -> str:
        rest = [other for other in pieces if other != piece]
        return comparison_url(rest, view) if rest else f"{reverse('compare')}?ids="

    context = {
        "pieces": pieces,
        "slugs": [piece.slug for piece in pieces],
        "problems": problems,
        "rows": rows,
        "columns": [
            (piece, without(piece), [(row, row.values[n]) for row in rows])
            for n, piece in enumerate(pieces)
        ],
        "layout": advice.layout(view, len(pieces)),
        "layouts": {name: comparison_url(pieces, name) for name in ("parallel", "serial")},
        "words": words,
        "has_room": len(pieces) < MAX_COMPARED,
        "candidates": [
            (piece, comparison_url([*pieces, piece], view)) for piece in _candidates(pieces, words)
        ],
    }
    response = render(request, "catalog/comparison.html", context)
    ids = "-".join(str(piece.id) for piece in pieces)
    response.set_cookie(COOKIE, ids, httponly=True, samesite="Lax", secure=request.is_secure())
    return response
