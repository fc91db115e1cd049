from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from agentia.staff.merchandising import forms, middleware
from agentia.staff.merchandising.models import MAY_APPROVE, MAY_STAGE, Commit, Rules
from agentia.staff.merchandising.services import changesets, commits, demo
from agentia.staff.merchandising.services.review import Review
from agentia.staff.merchandising.tools.common import GROUP
from agentia.staff.merchandising.views import sections
from agentia.staff.merchandising.views.actions import ACTIONS
from shop import changelog
from shop.actors import actor_of
from webmcp import proof
from webmcp.consent import Summary
from webmcp.errors import Refusal
from webmcp.forms import Form
from webmcp.registry import offers


def for_desk_staff(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    permitted = permission_required(MAY_STAGE, raise_exception=True)(view)
    return proof.exempt(admin.site.admin_view(permitted))  # `_act` asks, for what is not staging


def _render(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    shell = admin.site.each_context(request) | {"is_nav_sidebar_enabled": False}
    return render(request, f"merchandising/{template}.html", shell | context)


def _act(request: HttpRequest, name: str) -> Form:
    """Run a button's action. What went wrong, if anything, is on the form."""
    if name not in ACTIONS:
        raise BadRequest("No such action.")
    action = ACTIONS[name]
    form = action.form(request.POST, auto_id=f"{name}-%s")
    if form.is_valid():
        if action.question:  # the fields name the change set and the revision that was seen
            proof.require(request, Summary(action.question))
        try:
            action.service(actor=actor_of(request), **form.cleaned_data)
            messages.success(request, action.done)
        except changesets.AlreadyDone as repeat:
            messages.info(request, repeat.messages[0])
        except Refusal as refusal:
            form.add_error(None, refusal)
    return form


def _named_set(values: QueryDict) -> int | None:
    form = forms.ChangeSetForm(values)
    return form.cleaned_data["changeset_id"] if form.is_valid() else None


def _version(request: HttpRequest) -> str:
    """Return a text that changes with the change sets, and with live prices, stock and sales."""
    return f"{changesets.version(request.user)}.{changelog.latest()}"


@for_desk_staff
@offers(GROUP)
@require_http_methods(["GET", "HEAD", "POST"])
def desk(request: HttpRequest) -> HttpResponse:
    name, failed = request.POST.get("do", ""), None
    if request.method == "POST":
        failed = _act(request, name)
        if not failed.errors:
            return redirect(request.get_full_path())
    # Read first: if the desk changes while this renders, the page's next poll catches up.
    seen, rules = _version(request), Rules.current()
    changeset = changesets.on_desk(request.user, shown=_named_set(request.GET))
    review = Review(changeset, rules) if changeset else None
    context = {
        "title": "Merchandising desk",
        "version": seen,
        "rules": rules,
        "may_approve": request.user.has_perm(MAY_APPROVE),
        "is_demo": settings.DEMO,
        "step": demo.step(review) if settings.DEMO else "",
        "begin_form": forms.BeginForm(auto_id="begin-%s"),
        **(sections.open_set(request, review) if review else {}),
        **sections.catalogue(request, rules),
        **sections.records(request, changeset),
    }
    if failed is not None:
        context |= {"failed": failed, f"{name}_form": failed}
    return _render(request, "desk", context)


@for_desk_staff
@require_safe
def version(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_version(request), content_type="text/plain")


@for_desk_staff
@require_POST
def preview(request: HttpRequest) -> HttpResponse:
    """Enter or leave the preview. The cookie names the set, so it ends when the set does."""
    named, unfinished = _named_set(request.POST), changesets.unfinished()
    changeset = unfinished.filter(pk=named).first() if named else changesets.on_desk(request.user)
    if changeset is None or "leave" in request.POST:
        response = redirect("desk")
        response.delete_cookie(middleware.COOKIE, samesite="Lax")
        return response
    response = redirect("/")
    response.set_cookie(
        middleware.COOKIE,
        str(changeset.pk),
        httponly=True,
        samesite="Lax",
        secure=request.is_secure(),
    )
    return response


@for_desk_staff
@require_safe
def commit(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Commit, pk=pk)
    page = Paginator(found.changes(), 100).get_page(request.GET.get("page"))
    context = {"commit": found, "page": page, "rollback": commits.rollbacks().get(pk)}
    return _render(request, "commit", context | {"title": found.title})
