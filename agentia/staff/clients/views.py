from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from agentia.accounts.forms import BODY, GARMENTS
from agentia.staff.clients.forms import PageNoteForm, RemoveNoteForm, SearchForm
from agentia.staff.clients.models import MAY_ADD_NOTE, MAY_DELETE_NOTE, MAY_VIEW
from agentia.staff.clients.services import finding, identity, notes
from agentia.staff.clients.services.profile import Profile, with_details
from shop.actors import actor_of
from webmcp.errors import Refusal

LISTED, MAX_LISTED = 12, 500


def _for_readers(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    return admin.site.admin_view(permission_required(MAY_VIEW, raise_exception=True)(view))


def _render(request: HttpRequest, page: str, **context: Any) -> HttpResponse:
    shell = admin.site.each_context(request) | {"is_nav_sidebar_enabled": False}
    return render(request, f"clients/{page}.html", shell | context)


@_for_readers
@require_safe
def search(request: HttpRequest) -> HttpResponse:
    form = SearchForm({"query": request.GET.get("q", "")})
    found = finding.find(form.cleaned_data["query"]) if form.is_valid() else []
    more = len(found) == finding.MAX_FOUND
    return _render(request, "search", title="Clients", form=form, found=found, more=more)


@_for_readers
@require_http_methods(["GET", "HEAD", "POST"])
def client(request: HttpRequest, number: str) -> HttpResponse:
    try:
        profile = Profile(actor_of(request), identity.get(number))
    except Refusal:
        raise Http404 from None
    form = PageNoteForm()
    if request.method == "POST":
        removes = "noteId" in request.POST
        if not request.user.has_perm(MAY_DELETE_NOTE if removes else MAY_ADD_NOTE):
            raise PermissionDenied
        if removes:
            return _remove_note(request, profile)
        if (form := PageNoteForm(request.POST)).is_valid():
            notes.add(actor=profile.actor, client=profile.client, **form.cleaned_data)
            messages.success(request, "The note is saved.")
            return redirect(profile.client)
    title = profile.name or profile.client.email
    lists = _lists(profile, request.GET.get("all", ""))
    lists["saved_sizes"] = _labelled(profile.saved_sizes)
    return _render(request, "client", title=title, profile=profile, form=form, **lists)


def _labelled(sizes: dict[str, Any]) -> list[tuple[Any, str]]:
    garments = [(label, sizes[name]) for name, label in GARMENTS.items() if name in sizes]
    unit = sizes.get("unit", "")
    return garments + [(label, f"{sizes[n]:g} {unit}") for n, label in BODY.items() if n in sizes]


def _remove_note(request: HttpRequest, profile: Profile) -> HttpResponse:
    if (form := RemoveNoteForm(request.POST)).is_valid():
        notes.remove(client=profile.client, **form.cleaned_data)
        messages.success(request, "The note is deleted.")
    try:
        return redirect(identity.get(profile.client.id))
    except Refusal:  # that note was the way to her
        return redirect("clients")


def _lists(profile: Profile, in_full: str) -> dict[str, Any]:
    """Return the latest of each kind that she may see, with how many there are."""
    lists = {}
    for name in ("orders", "returns", "fittings", "notes"):
        if (rows := getattr(profile, name)) is not None:
            latest = rows[: MAX_LISTED if name == in_full else LISTED]
            shown = with_details(latest) if name == "orders" else list(latest)
            lists[name] = {"name": name, "latest": shown, "total": rows.count()}
    return lists
