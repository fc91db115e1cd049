"""The account's list of linked agents, with the calls of each."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from agentia.accounts.models import User
from agentia.agents.oauth import activity, links, resources
from agentia.agents.oauth.models import Link
from shop import ways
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
        "address": ways.is_on("mcp") and resources.MCP.url(request),
        "staff_address": ways.is_on("staff") and resources.STAFF.url(request),
    }
    return render(request, "oauth/assistants.html", context)


@login_required
@require_safe
def calls(request: HttpRequest, link_id: int) -> HttpResponse:
    link = get_object_or_404(_own(request), pk=link_id)
    logged = ToolCall.objects.filter(grant=link.grant)
    page = Paginator(logged, CALLS_A_PAGE).get_page(request.GET.get("page"))
    context = {"link": link, "calls": page, "entries": activity.entries(list(page))}
    return render(request, "oauth/calls.html", context)


@login_required
@require_POST
def end(request: HttpRequest, link_id: int) -> HttpResponse:
    named = Link.objects.filter(pk=link_id)  # none, if the form is sent again
    if named.exclude(user=request.user.pk).exists():
        raise Http404
    links.end(named.filter(user=request.user.pk))
    messages.success(request, _("That assistant no longer has access to your account."))
    return redirect("assistants")
