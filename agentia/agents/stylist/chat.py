"""The drawer's side of a turn: limits, the stored conversation, and what the shopper is shown."""

import logging
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import asdict

from django.http import HttpRequest

from agentia.agents.stylist import allowance, conversations, providers, usage, wording
from agentia.agents.stylist.calling import CALLER, call_tool, flag_attempt, screen_for
from agentia.agents.stylist.loop import Asking, Called, Calling, Event, Flagged, Turn
from agentia.agents.stylist.models import Conversation
from agentia.agents.stylist.providers import Answer, Message, ModelError, Provider, Trouble
from agentia.agents.stylist.safety import Screen
from agentia.agents.stylist.transcript import PULSE, Transcript, Update
from agentia.agents.stylist.waiting import Waiting
from catalog.forms import QueryForm
from shop.actors import actor_of
from webmcp import consent
from webmcp.budget import compact
from webmcp.conf import option
from webmcp.dispatch import Reply
from webmcp.models import Consent
from webmcp.redact import HIDDEN
from webmcp.registry import tools

logger = logging.getLogger(__name__)


def reply(request: HttpRequest, words: str) -> Generator[Update, None, None]:
    """Answer the shopper. A `Refusal` can only come in place of the first update."""
    allowance.spend_message(actor_of(request))
    with allowance.seat(), conversations.holding(actor_of(request)) as conversation:
        shown = Transcript(conversation.entries)
        opening = [*_hear(request, conversation), shown.add("shopper", text=words)]
        try:
            yield from opening
            if provider := providers.configured():
                yield from _converse(request, provider, conversation, words, shown)
            elif flag_attempt(request, words, screen_for(request)):
                yield shown.notice(wording.FLAGGED)
            else:
                yield from _search(request, words, shown)
        except conversations.Ended:
            shown.interrupted()
        except GeneratorExit:  # the browser has gone, so nothing more is done in its name
            shown.interrupted()
            raise
        except Exception:  # the response has begun, so there can be no error page
            logger.exception("The stylist failed")
            yield from shown.retract()
            yield shown.notice(wording.TROUBLES[Trouble.UNAVAILABLE])


def reply_without_script(request: HttpRequest, words: str) -> None:
    updates = list(reply(request, words))
    if any("confirm" in update.get("follow", ()) for update in updates):
        with conversations.holding(actor_of(request)) as conversation:
            shown = Transcript(conversation.entries)
            shown.close_dialogs()
            shown.notice(wording.NEEDS_DIALOG)


def outcome(request: HttpRequest) -> list[Update]:
    """Store and return the updates for a dialog that has closed, from the server's own record."""
    if conversations.of(actor_of(request)) is None:
        return []
    with conversations.holding(actor_of(request)) as conversation:
        return _hear(request, conversation)


def glimpse_outcome(request: HttpRequest) -> list[Update]:
    """Return the updates of `outcome` without storing them, which would wait for a reply."""
    conversation = conversations.of(actor_of(request))
    if conversation is None:
        return []
    return _dialog_updates(request, conversation, _unheard(request, conversation))


def _unheard(request: HttpRequest, conversation: Conversation) -> tuple[Consent, Reply] | None:
    last = consent.last_answered(request, seconds=option("CONSENT_SECONDS") * 2)
    if last and last.reply and last.answered_at and last.caller == CALLER:
        return (last, last.reply) if last.answered_at > conversation.heard_at else None
    return None


def _hear(request: HttpRequest, conversation: Conversation) -> list[Update]:
    """Store how the shopper's dialogs have ended, for the drawer and for the model."""
    if answer := _unheard(request, conversation):
        last, result = answer[0], answer[1]["result"]
        conversation.heard_at = last.answered_at or conversation.heard_at
        if result.get("error") == "CONFIRMATION_DECLINED":
            consent.settle(last, {"result": result})  # heard, so the same call may ask again
        note = f"The shopper answered the dialog for {last.tool}. Its result: {compact(result)}"
        conversation.notes = [*conversation.notes[-2:], note]
    return _dialog_updates(request, conversation, answer)


def _dialog_updates(
    request: HttpRequest, conversation: Conversation, answer: tuple[Consent, Reply] | None
) -> list[Update]:
    """Return the updates that show this answer, and any dialog that has closed without one."""
    shown = Transcript(conversation.entries)
    updates = list(shown.answered(*answer)) if answer else []
    if shown.asking:
        updates += shown.close_dialogs(still_open=consent.open_dialogs(request))
    return updates


def _converse(
    request: HttpRequest,
    provider: Provider,
    conversation: Conversation,
    words: str,
    shown: Transcript,
) -> Iterator[Update]:
    history = [Message.load(message) for message in conversation.history]
    earlier = [entry["text"] for entry in conversation.entries if entry["kind"] == "shopper"]
    turn = Turn(request, provider, history, words, conversation.notes, earlier)
    try:
        with closing(turn.events()) as events:
            for event in events:
                if isinstance(event, Asking) and not allowance.spend_request(actor_of(request)):
                    yield shown.notice(wording.SPENT)
                    yield from _search(request, words, shown)
                    return
                if isinstance(event, Asking | Calling):
                    # Also finds out whether the shopper has left, before acting for them.
                    conversation.history = list(map(asdict, history))
                    conversations.save(conversation)
                elif isinstance(event, Answer):
                    usage.count_answer(event)
                    conversation.notes = []
                yield from _show(event, turn, shown)
    finally:
        conversation.history = list(map(asdict, history))


def _show(event: Event, turn: Turn, shown: Transcript) -> Iterator[Update]:
    match event:
        case ModelError():
            yield from _fail(event, turn, shown)
        case Waiting():
            yield PULSE
        case str() if turn.text.strip():
            yield shown.write(event)
        case Answer(message):
            yield from shown.end_text(message.text)
        case Calling(call):
            yield shown.begin_call(call.name)
            yield PULSE  # it may take a second write to find that the connection has closed
        case Called(call, answer):
            yield from shown.end_call(call.name, call.arguments, answer)
        case Flagged():
            yield shown.notice(wording.FLAGGED)


def _fail(error: ModelError, turn: Turn, shown: Transcript) -> Iterator[Update]:
    """Tell the shopper that there is no reply, and the owner why, if it is theirs to mend."""
    if report := wording.report(turn.provider.model, error):
        usage.count_failure(report)
    changed = any(
        done.reply["result"]["success"] and not tools[done.call.name].read_only
        for done in turn.calls
    )
    yield from shown.retract()
    yield shown.notice(
        f"{wording.TROUBLES[error.trouble]} {wording.STANDS if changed else ''}".rstrip()
    )
    if report and turn.request.user.has_perm("stylist.view_usage"):
        yield shown.add("notice", text=f"For staff only: {report}")


def _search(request: HttpRequest, words: str, shown: Transcript) -> Iterator[Update]:
    longest = QueryForm.base_fields["query"].max_length  # type: ignore[attr-defined]
    arguments = {"query": " ".join(words.replace(HIDDEN, "").split())[:longest]}
    yield shown.begin_call("search_products")
    answer = call_tool(request, "search_products", arguments, Screen())
    if not answer["result"].get("total"):
        answer.pop("show", None)  # a greeting should not swap the page for an empty listing
    yield from shown.end_call("search_products", arguments, answer)
    yield shown.notice(wording.found(answer["result"]))
