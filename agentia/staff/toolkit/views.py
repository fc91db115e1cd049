"""The admin's page about her agent: what it may see in this browser, and how to connect one."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from agentia.staff.toolkit import trust
from shop.actors import actor_of


@admin.site.admin_view
@require_http_methods(["GET", "HEAD", "POST"])
def agent(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    if request.method == "POST":
        trust.grant_clients(actor=actor, granted=request.POST.get("clients") == "show")
        return redirect("staff_agent")
    context = {
        "title": "Your agent",
        "clients_until": trust.clients_granted_until(actor),
        "is_cautious": trust.is_cautious(actor),
    }
    return render(request, "toolkit/agent.html", admin.site.each_context(request) | context)
