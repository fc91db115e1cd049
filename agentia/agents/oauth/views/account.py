"""The account's list of linked agents, with the calls of each."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from agentia.accounts.models import User
from agentia.agents.oauth import activity, links, resources
from agentia.agents.oauth.models import Link
from webmcp.models import ToolCall

CALLS_A_PAGE = 30


def _own(request: HttpRequest) -> QuerySet[Link]:
    return links.of(cast(User, request.user))


@login_required
@require_safe
def assistants(request: HttpRequest) -> HttpResponse:
    latest = ToolCall.objects.filter(grant=OuterRef("grant")).values("at")[:1]
    context = {
        "links": _own(request).annotate(used_at=Subquery(latest)),
        "address": resources.MCP.url(request),
        "staff_address": resources.STAFF.url(request),
    }
    return render(request, "oauth/assistants.html", context)


@login_required
@require_safe
def calls(request: HttpRequest, link_id: int) -> HttpResponse:
    link = get_object_or_404(_own(request), pk=link_id)
    logged = ToolCall.objects.filter(grant=link.grant)
    page = Paginator(logged, CALLS_A_PAGE).get_page(request.GET.get("page"))
    context = {"link": link, "calls": page, "entries": list(map(activity.entry, page))}
    return render(request, "oauth/calls.html", context)


@login_required
@require_POST
def end(request: HttpRequest, link_id: int) -> HttpResponse:
    links.end(Link.objects.filter(user=request.user.pk, pk=link_id))
    messages.success(request, _("That assistant no longer has access to your account."))
    return redirect("assistants")
