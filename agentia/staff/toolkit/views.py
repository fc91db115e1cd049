"""The admin's pages about her agents: what waits for her, and the page where she answers."""

from dataclasses import replace
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from agentia.agents.oauth import links
from agentia.staff.toolkit import approvals, trust
from shop import ways
from shop.actors import actor_of
from webmcp import dispatch, handover, proof
from webmcp.dispatch import Reply
from webmcp.models import Consent

#: By how a request has ended: the page's title, and what it explains.
ENDINGS = {
    "done": ("That is done", "You can close this page, and go back to your agent."),
    "declined": ("You have declined", "Nothing was done."),
    "refused": ("That could not be done", "Nothing was changed. Your agent can ask again."),
    "closed": ("This request has ended", "Your agent can tell you how it ended, or ask again."),
    "not_yours": (
        "This is for another account",
        "Only the account that the agent acts for can answer. Sign out, and open the link again.",
    ),
}


@admin.site.admin_view
@require_http_methods(["GET", "HEAD", "POST"])
def agent(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    if request.method == "POST":
        trust.grant_clients(actor=actor, granted=request.POST.get("clients") == "show")
        return redirect("staff_agent")
    context = {
        "title": "Your agent",
        "waiting": approvals.waiting_for(actor.user),
        "clients_until": trust.clients_granted_until(actor),
        "is_cautious": trust.is_cautious(actor),
        "address": ways.is_on("staff") and request.build_absolute_uri(reverse("staff_mcp")),
        "linked": links.of(actor.user),
    }
    return render(request, "toolkit/agent.html", admin.site.each_context(request) | context)


@admin.site.admin_view
@proof.exempt  # `answer_link` asks for it, with the call's own summary
@require_http_methods(["GET", "HEAD", "POST"])
def approval(request: HttpRequest, key: str) -> HttpResponse:
    """Show what a remote agent asks, or how that ended. Only the buttons change anything."""
    handed = handover.find(key)
    if handed is None or not approvals.is_for_staff(handed):
        return _ended(request, "closed", status=404)
    if not handover.may_answer(request, handed):
        return _ended(request, "not_yours", status=403)
    if (answer := request.POST.get("answer")) in ("confirm", "decline"):
        reply = dispatch.answer_link(request, handed, agreed=answer == "confirm")
        if reply["result"].get("error") == "EXECUTION_ERROR":
            return _outcome(request, handed, reply)
        return redirect(request.path)
    if not handover.is_open(handed):
        return _outcome(request, handed, handed.reply or {})
    caller, summary = handover.caller_of(handed), handover.summary_of(handed)
    return _page(
        request,
        title=summary.title,
        summary=summary,
        agent=caller.agent,
        again=handed.handover["again"],
        is_cautious=trust.is_cautious(replace(actor_of(request), visitor=caller.visitor)),
    )


def _outcome(request: HttpRequest, handed: Consent, reply: Reply) -> HttpResponse:
    if "again" in reply:
        return redirect(reply["again"])
    asked = {"asked": handover.summary_of(handed).title, "agent": handover.caller_of(handed).agent}
    if not reply:
        return _ended(request, "closed", status=410, **asked)
    declined = reply["result"].get("error") == "CONFIRMATION_DECLINED"
    ending = "done" if reply["result"]["success"] else "declined" if declined else "refused"
    problems = [notice["message"] for notice in reply.get("notices", ())]
    return _ended(request, ending, problems=problems, **asked)


def _ended(request: HttpRequest, ending: str, **context: Any) -> HttpResponse:
    title, explanation = ENDINGS[ending]
    return _page(request, title=title, explanation=explanation, **context)


def _page(request: HttpRequest, *, status: int = 200, **context: Any) -> HttpResponse:
    shell = admin.site.each_context(request) | {"is_nav_sidebar_enabled": False}
    return render(request, "toolkit/approval.html", shell | context, status=status)
