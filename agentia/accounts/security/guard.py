"""The one rule of consent by passkey: the request must carry a signature of what it does.

It is webmcp's `PROOF`, so it holds for every consent and every view that calls `proof.require`.
The middleware applies it to every form of the admin, and asks for what is missing.
"""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django_htmx.http import push_url

from agentia.accounts.models import User
from agentia.accounts.resuming import carried_fields
from agentia.accounts.security import ceremonies, passkeys
from agentia.accounts.security.party import party_of
from webmcp.consent import Summary, digest
from webmcp.errors import failure
from webmcp.proof import Demand

FIELD = "passkey"
#: The script sends a form ahead with this header, to get its challenge. With "check", a form that
#: needs none is not acted on.
HEADER = "X-Passkey"
ADMIN_QUESTION = "Save this change?"  # in English, as the admin is
ADVICE = "Nothing is done yet. The person must confirm with their passkey. A click is not enough."


class PasskeyNeeded(Exception):
    def __init__(self, summary: Summary, offer: ceremonies.Offer) -> None:
        self.summary, self.offer = summary, offer


def check(demand: Demand) -> None:
    user = demand.request.user
    if isinstance(user, User) and user.passkey_required and (summary := demand.describe()):
        require(demand.request, user, summary)


def require(request: HttpRequest, user: User, summary: Summary) -> None:
    """Return only if one of the account's passkeys has signed this summary and these fields."""
    if getattr(request, "signed_by", None) == user:  # the admin's check has spent the challenge
        return
    # A blank file input and a line break are sent in two ways, by a script and by a form.
    fields = [(name, value.splitlines()) for name, value in _fields(request) if value]
    fields.sort(key=lambda field: field[0])
    purpose = digest("consent", user.pk, request.path, fields, asdict(summary))
    party, answer = party_of(request), request.POST.get(FIELD)
    if not (answer and passkeys.verify(party, purpose, answer, user)):
        raise PasskeyNeeded(summary, ceremonies.offer_to_sign(party, purpose, user))
    request.signed_by = user  # type: ignore[attr-defined]


def _fields(request: HttpRequest) -> list[tuple[str, str]]:
    return [(name, value) for name, value in carried_fields(request) if name != FIELD]


def is_asking(request: HttpRequest) -> bool:
    """Tell whether this is the script's request for a challenge."""
    return HEADER in request.headers


def offering(offer: ceremonies.Offer) -> JsonResponse:
    return JsonResponse({FIELD: offer}, headers={"Cache-Control": "no-store"})


def _ask(request: HttpRequest, needed: PasskeyNeeded) -> HttpResponse:
    if is_asking(request):
        return offering(needed.offer)
    if request.resolver_match and request.resolver_match.view_name == "webmcp:confirm":
        notice = {"message": _("This needs your passkey. Ask again, then confirm with it.")}
        result = failure("CONFIRMATION_REQUIRED", ADVICE)
        return JsonResponse({"result": result, "notices": [notice]})
    context = {
        "summary": needed.summary,
        "offer": json.dumps(needed.offer),
        "carried": _fields(request),
        "refused": FIELD in request.POST,
        "back": _way_back(request),
    }
    response = render(request, "accounts/security/confirm.html", context, status=403)
    return push_url(response, False)  # this address may take nothing but a post


def _way_back(request: HttpRequest) -> str:
    came_from = request.headers.get("Referer", "")
    is_own = url_has_allowed_host_and_scheme(came_from, request.get_host())
    return came_from if is_own and FIELD not in request.POST else reverse("account")


def _changes_the_admin(request: HttpRequest, view: Callable) -> bool:
    """Every post under /admin/ counts, so that a new page is guarded before anyone thinks of it."""
    if not request.path_info.startswith("/admin/") or getattr(view, "csrf_exempt", False):
        return False
    return request.user.is_staff and getattr(view, "needs_proof", lambda request: True)(request)


class PasskeyMiddleware(MiddlewareMixin):
    """Stands after `ResumeMiddleware`, which may sign the sender in."""

    def process_view(self, request: HttpRequest, view: Callable, *_args: Any) -> Any:
        if request.method != "POST":
            return None
        if _changes_the_admin(request, view):
            address = request.get_full_path()
            summary = Summary(ADMIN_QUESTION, facts=[("Page", address)])
            try:
                check(Demand(request, lambda: summary))
            except PasskeyNeeded as needed:
                return _ask(request, needed)
        return HttpResponse(status=204) if request.headers.get(HEADER) == "check" else None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _ask(request, error) if isinstance(error, PasskeyNeeded) else None
