"""The one path of a call: available? → form → consent? → run → redact → fit → audit."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack, nullcontext, suppress
from difflib import get_close_matches
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import DatabaseError, transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from webmcp import audit, binding, budget, consent, handover, limits, page, proof
from webmcp.conf import hook, option
from webmcp.errors import Refusal, Result, by_field, failure, failure_from
from webmcp.forms import wire_name
from webmcp.models import Consent
from webmcp.redact import redact, screened
from webmcp.registry import Tool, tools
from webmcp.remote import remote_of

logger = logging.getLogger(__name__)

#: `result` for the agent, beside the effects that the page should follow.
Reply = dict[str, Any]

WAITING = "Nothing is done yet. Tell the person to press Confirm in the dialog, then {}."
STALE = "What the person was shown has changed, so nothing was done. Repeat the call to ask again."
WITHDRAWN = (
    "The person did not answer: the dialog was cancelled, or another took its place. "
    "Nothing was done. Repeat the call to ask again."
)
DECLINED = "The person declined, so nothing was done. Ask them what they would like instead."
BROKEN = "Something went wrong on our side. Check the state, then try again."


def dispatch(request: HttpRequest, name: str, arguments: Any, *, caller: str = "browser") -> Reply:
    """Call a tool for this request's visitor. Never raises.

    `arguments` may be a `Refusal` from reading them, which is then the call's outcome.
    """
    started = time.perf_counter()
    accepted: dict[str, Any] = {}
    is_atomic, writing = False, ExitStack()

    def run(item: Tool, cleaned: dict[str, Any]) -> Result:
        nonlocal is_atomic
        if item.atomic:
            writing.enter_context(transaction.atomic())
            is_atomic = True
        return _run(request, item, cleaned, call)

    def attempt() -> Result:
        check_rate(request)
        item = _find(name)
        if isinstance(arguments, Refusal):
            raise arguments
        binding.check_shape(arguments)
        accepted.update(screened(arguments))
        if not item.needs_consent(caller):
            return run(item, _admit(request, item, accepted))
        # Before availability: a retry of an order comes when the bag is already empty.
        if stored := _replay(request, item, accepted, call):
            return stored
        try:
            cleaned = _admit(request, item, accepted)
            summary = _summarise(request, item, cleaned)
        except ValidationError:  # the click may have landed since the look above
            if stored := _replay(request, item, accepted, call):
                return stored
            raise
        if summary is None:
            return run(item, cleaned)
        if call.remote:
            return _hand_over(request, item, accepted, summary, call)
        call.effects["confirm"] = consent.ask(request, item, accepted, summary, again=False)
        # A tool that has done its work may be gone from the page. Staff pages have no reporter.
        reporter = "" if item.private else option("OUTCOME_TOOL")
        then = f"call {reporter} for the outcome" if reporter else "repeat this call"
        return failure("CONFIRMATION_REQUIRED", WAITING.format(then))

    try:
        with writing, page.calling(caller, remote_of(request)) as call:
            reply = _reply(attempt, name, accepted, call, with_notices=caller == "form")
            if is_atomic and reply["result"]["success"]:
                _audit(request, name, caller, accepted, reply, started)
                return reply
            if is_atomic:
                transaction.set_rollback(True)
    except DatabaseError:
        logger.exception("Could not commit %s", name)
        reply = {"result": failure("EXECUTION_ERROR", BROKEN)}
    _audit(request, name, caller, accepted, reply, started)
    return reply


def _hand_over(
    request: HttpRequest,
    item: Tool,
    arguments: dict[str, Any],
    summary: consent.Summary,
    call: page.Call,
) -> Result:
    """Give a remote agent the link to hand over. A new link's question is the effect `asks`."""
    handed, is_new = handover.ask(request, item, arguments, summary, again=False)
    if is_new:
        if stored := handover.replay(request, item, arguments):  # she has only just answered
            handover.withdraw(pk=handed.pk)
            return stored
        call.effects["asks"] = str(summary.title)
    return handover.waiting(handed)


def answer(request: HttpRequest, consent_id: UUID, *, agreed: bool, heard: bool = True) -> Reply:
    """Act on the person's click. The call and its stored outcome commit together or not at all.

    `heard` is whether an agent is still waiting for this outcome.
    """
    if agreed:
        proof.require(request, lambda: consent.to_prove(request, consent_id))
    started = time.perf_counter()
    try:
        with transaction.atomic():
            asked, first = consent.claim(request, consent_id)
            if asked is None or asked.tool not in tools:
                return {"result": failure_from(_gone(), {}), "notices": _notices(_gone())}
            reply = _settle(request, asked, agreed, heard) if first else asked.reply
            assert reply is not None
            _audit(request, asked.tool, "person", asked.arguments, reply, started)
    except DatabaseError:
        logger.exception("Could not settle a consent")
        return {"result": failure("EXECUTION_ERROR", BROKEN)}
    return reply


def shown_by_link(request: HttpRequest, handed: Consent) -> tuple[consent.Summary, str]:
    """Return what a link's page shows and the digest of that, in the language in use if it can."""
    if not handover.is_in_language(handed) and (item := tools.get(handed.tool)):
        own = handover.as_caller(request, handed)
        with (
            suppress(ValidationError),
            page.calling(handed.caller, remote_of(own)),
            hook("AROUND", item) or nullcontext(),
        ):
            if summary := _summarise(own, item, _admit(own, item, handed.arguments)):
                return summary, consent.shown(own, item, summary)
    return handover.summary_of(handed), handed.shown


def answer_link(request: HttpRequest, handed: Consent, *, agreed: bool, shown: str = "") -> Reply:
    """Act on the person's answer to a remote call, which runs as the agent that asked.

    `shown` is the digest that her page had from `shown_by_link`. If the terms have changed, the
    reply's `again` is the path of a new link. Call this outside any transaction.
    """
    if not handover.may_answer(request, handed):
        raise PermissionDenied
    if agreed and handover.is_open(handed):
        proof.require(request, lambda: shown_by_link(request, handed)[0])
    started, own = time.perf_counter(), handover.as_caller(request, handed)
    try:
        with transaction.atomic():
            if handed.tool not in tools or not handover.claim(request, handed):
                gone = {"result": failure_from(_gone(), {}), "notices": _notices(_gone())}
                return handed.reply or gone
            if shown and not handover.is_in_language(handed):
                handed.shown = shown
            reply = _settle(own, handed, agreed, heard=False)
            _audit(own, handed.tool, "person", handed.arguments, reply, started)
    except DatabaseError:
        logger.exception("Could not settle a consent")
        return {"result": failure("EXECUTION_ERROR", BROKEN)}
    return reply


def withdraw(request: HttpRequest, consent_id: UUID) -> Reply:
    """Take back a dialog that nobody has answered, so that no click can run its call."""
    reply = {"result": failure("CONFIRMATION_STALE", WITHDRAWN), "notices": _notices(_gone())}
    consent.withdraw(request, consent_id, reply)
    return reply


def _gone() -> Refusal:
    message = _("That request has expired, so nothing was done.")
    return Refusal("CONFIRMATION_STALE", message, advice="Repeat the call to ask again.")


def _settle(request: HttpRequest, asked: Consent, agreed: bool, heard: bool) -> Reply:
    item = tools[asked.tool]

    def attempt() -> Result:
        if not agreed:
            return failure("CONFIRMATION_DECLINED", DECLINED)
        if consent.expired(asked):
            raise _gone()
        with transaction.atomic():
            cleaned = _admit(request, item, asked.arguments)
            summary = _summarise(request, item, cleaned)
            if summary is None or consent.shown(request, item, summary) == asked.shown:
                call.confirmed = summary
                return _run(request, item, cleaned, call)
            asking = request, item, asked.arguments, summary
            if call.remote:
                call.effects["again"] = handover.path_of(handover.ask(*asking, again=True)[0])
            else:
                call.effects["confirm"] = consent.ask(*asking, again=True)
            return failure("CONFIRMATION_STALE", STALE)

    calling = page.calling(asked.caller, remote_of(request))
    with calling as call, page.opened(page.Page(request, asked.page)):
        reply = _reply(attempt, item.name, asked.arguments, call, with_notices=True)
    error = reply["result"].get("error")
    ask_afresh = error in ("CONFIRMATION_STALE", "EXECUTION_ERROR") or (heard and not agreed)
    stored = {key: value for key, value in reply.items() if key != "confirm"}
    consent.settle(
        asked, stored, replay_state="" if ask_afresh else consent.state_of(request, item)
    )
    return reply


def check_rate(request: HttpRequest) -> None:
    """Count one call against its caller's limit, and refuse it if that is reached."""
    limit = limits.Limit("tools", each=option("RATE"), crowd=option("CROWD"), seconds=60)
    if limit.exceeded(limits.client_of(request)):
        raise Refusal("RATE_LIMITED", _("Too many calls. Wait a minute, then try again."))


def _find(name: str) -> Tool:
    if name in tools:
        return tools[name]
    public = [item.name for item in tools.values() if not item.private]
    nearest = get_close_matches(name[:64], public, cutoff=0)
    raise Refusal("TOOL_NOT_FOUND", f"There is no such tool. Nearest: {', '.join(nearest)}.")


def _admit(request: HttpRequest, item: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    if refusal := item.available(request):
        raise refusal
    return binding.clean(item.form, arguments)


def _summarise(request: HttpRequest, item: Tool, cleaned: dict[str, Any]) -> consent.Summary | None:
    assert item.consent is not None
    return item.consent(request, **cleaned)


def _run(request: HttpRequest, item: Tool, cleaned: dict[str, Any], call: page.Call) -> Result:
    result = {"success": True, **item.run(request, **cleaned)}
    if item.refreshes and result["success"]:
        call.effects["refresh"] = item.refreshes
    return result


def _replay(
    request: HttpRequest, item: Tool, arguments: dict[str, Any], call: page.Call
) -> Result | None:
    """Return the stored outcome of a repeated call. A page gets its effects again too."""
    if call.remote:
        return handover.replay(request, item, arguments)
    if not (stored := consent.replay(request, item, arguments)):
        return None
    call.effects |= {key: value for key, value in stored.items() if key != "result"}
    return stored["result"]


def _reply(
    attempt: Callable[[], Result],
    name: str,
    arguments: dict[str, Any],
    call: page.Call,
    *,
    with_notices: bool = False,
) -> Reply:
    """Run the attempt. `with_notices` is for a page that shows the person a refusal."""
    try:
        with (name in tools and hook("AROUND", tools[name])) or nullcontext():
            result = attempt()
    except ValidationError as error:
        result = failure_from(error, arguments)
        if with_notices:
            call.effects["notices"] = _notices(error)
    except PermissionDenied:
        result = failure("UNAUTHORIZED_ACCESS", "This account lacks the permission for that.")
    except Exception:
        logger.exception("Tool %s failed", name)
        result = failure("EXECUTION_ERROR", BROKEN)
        call.effects.clear()
    optional = tools[name].optional if name in tools else ()
    most = budget.REMOTE_RESULT if call.remote else budget.RESULT
    return {"result": budget.fit(redact(result), optional, most), **call.effects}


def _notices(error: ValidationError) -> list[dict[str, str]]:
    """Return a refusal's words for the person, without its advice for an agent."""
    return [
        {"field": wire_name(name), "message": item.messages[0]} for name, item in by_field(error)
    ]


def _audit(
    request: HttpRequest, name: str, caller: str, arguments: Any, reply: Reply, started: float
) -> None:
    outcome = reply["result"].get("error", "OK")
    # A tool that needs a page, and no consent, only moves or opens something there.
    wrote = caller == "person" or (
        outcome == "OK" and not (tools[name].read_only or tools[name].needs_page)
    )
    audit.record(
        request,
        tool=name,
        caller=caller,
        arguments=arguments,
        outcome=outcome,
        started=started,
        wrote=wrote,
    )
