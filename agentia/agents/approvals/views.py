from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from orders.gates import GUEST_ORDER
from shop import languages, markets
from shop.actors import remember_guest_order
from webmcp import dispatch, handover
from webmcp.dispatch import Reply
from webmcp.models import Consent

ANSWERS = ("confirm", "decline")


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def approval(request: HttpRequest, key: str) -> HttpResponse:
    """Show a remote call, or how it ended. Only the buttons change anything."""
    handed = handover.find(key)
    if handed is None or handover.caller_of(handed).approval_route != "approval":
        return _page(request, "closed", status=404)
    if not handover.may_answer(request, handed):
        if request.user.is_authenticated:
            return _page(request, "not_yours", status=403)
        return redirect_to_login(request.path)
    if request.POST.get("answer") in ANSWERS:
        return _answer(request, handed)
    if not handover.is_open(handed):
        return _outcome(request, handed, handed.reply or {})
    with markets.using(_market(handed)):
        summary, shown = dispatch.shown_by_link(request, handed)
    agent = handover.caller_of(handed).agent if handed.account else ""  # a guest's is unproven
    again = handed.handover["again"]
    return _page(request, "question", summary=summary, shown=shown, agent=agent, again=again)


def _market(handed: Consent) -> markets.ActiveMarket:
    """Return the market that the agent asked in, whichever this browser has been shopping in."""
    return markets.for_country(handover.caller_of(handed).country)


def _answer(request: HttpRequest, handed: Consent) -> HttpResponse:
    agreed, shown = request.POST["answer"] == "confirm", request.POST.get("shown", "")
    with markets.using(_market(handed)):
        reply = dispatch.answer_link(request, handed, agreed=agreed, shown=shown)
    if onward := _onward(request, handed, reply):
        if GUEST_ORDER in reply:
            remember_guest_order(request, reply[GUEST_ORDER])
        return redirect(onward)
    if reply["result"].get("error") == "EXECUTION_ERROR":
        return _outcome(request, handed, reply)
    return redirect(_in_language(reply.get("again", request.path)))


def _onward(request: HttpRequest, handed: Consent, reply: Reply) -> str:
    """Return where the tool would take her, such as to pay, if this browser may go there."""
    may_follow = handover.is_answerer(request, handed) and (handed.account or GUEST_ORDER in reply)
    path = reply.get("leave") or reply.get("navigate")
    return _in_language(path) if may_follow and path else ""


def _in_language(path: str) -> str:
    return languages.path_in(languages.active(), path)


def _outcome(request: HttpRequest, handed: Consent, reply: Reply) -> HttpResponse:
    if "again" in reply:
        return redirect(_in_language(reply["again"]))
    if not reply:
        return _page(request, "closed", status=410)
    result = reply["result"]
    declined = result.get("error") == "CONFIRMATION_DECLINED"
    state = "done" if result["success"] else "declined" if declined else "refused"
    problems = [notice["message"] for notice in reply.get("notices", ())]
    return _page(request, state, problems=problems, onward=_onward(request, handed, reply))


def _page(request: HttpRequest, state: str, *, status: int = 200, **context: Any) -> HttpResponse:
    template = "approvals/question.html" if state == "question" else "approvals/outcome.html"
    context |= {"state": state, "asks_for_address": True}  # so the page offers no other country
    response = render(request, template, context, status=status)
    response["X-Robots-Tag"] = "noindex"
    return response
