from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from agentia.staff.lab.graph import KINDS
from agentia.staff.lab.models import MAY_CHANGE, MAY_STUDY
from agentia.staff.lab.services import library
from agentia.staff.lab.services.studying import selection_of
from agentia.staff.lab.tools import GROUP
from agentia.staff.lab.views import panels
from agentia.staff.lab.views.actions import ACTIONS
from shop.actors import actor_of
from webmcp import proof
from webmcp.errors import Refusal
from webmcp.forms import Form
from webmcp.registry import offers


def _press(request: HttpRequest) -> Form:
    action = ACTIONS.get(request.POST.get("do", ""))
    if action is None:
        raise BadRequest("The studio has no such button.")
    if not request.user.has_perm(action.permission):
        raise PermissionDenied
    form = action.form(request.POST, request.FILES)
    try:
        if form.is_valid():
            action.service(selection=selection_of(actor_of(request)), **form.cleaned_data)
    except Refusal as refusal:
        form.add_error(None, refusal)
    if action.done and not form.errors:
        messages.success(request, action.done)
    return form


@proof.exempt
@admin.site.admin_view
@offers(GROUP)
@require_http_methods(["GET", "HEAD", "POST"])
def studio(request: HttpRequest) -> HttpResponse:
    if not request.user.has_perm(MAY_STUDY):
        raise PermissionDenied
    failed = _press(request) if request.method == "POST" else None
    if failed is not None and not failed.errors:
        return redirect(request.get_full_path())
    refused = {} if failed is None else {request.POST["do"]: failed}
    selection = selection_of(actor_of(request))
    architecture, graph = selection.architecture, selection.architecture.graph
    context: dict[str, Any] = {
        **admin.site.each_context(request),
        "is_nav_sidebar_enabled": False,
        "title": "Architecture lab",
        "failed": failed,
        "may_change": request.user.has_perm(MAY_CHANGE),
        "architectures": library.architectures(),
        "architecture": architecture,
        "is_shop": architecture.slug == library.SHOP,
        "graph": graph,
        "kinds": KINDS,
        "flow": selection.name,
        "scope": [graph.by_id[key] for key in selection.scope],
        **panels.stage(selection),
        **panels.inspector(selection, request.GET.get("inspect", ""), refused.get("edit")),
        **panels.draft(selection),
        "draft_values": {request.POST.get("panel"): request.POST} if "draft" in refused else {},
        **panels.agent_view(selection),
        **panels.records(architecture),
    }
    return render(request, "lab/studio.html", context)
