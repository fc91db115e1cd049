import json
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from agentia.agents.stylist import chat, conversations, providers, transcript
from agentia.agents.stylist.forms import MessageForm
from agentia.agents.stylist.transcript import Update
from shop import languages, markets
from shop.actors import actor_of
from webmcp.errors import Refusal

STATUSES = {"INVALID_INPUT": 400, "BUSY": 409, "RATE_LIMITED": 429}


def _stream(updates: Iterable[Update], status: int = 200) -> StreamingHttpResponse:
    # A declared encoding keeps GZipMiddleware, which would hold lines back, away from it.
    headers = {
        "Content-Encoding": "identity",
        "X-Accel-Buffering": "no",
        "Cache-Control": "no-store",
    }
    lines = (json.dumps(update) + "\n" for update in updates)
    return StreamingHttpResponse(lines, "application/x-ndjson", status, headers=headers)


def _words(request: HttpRequest) -> str:
    form = MessageForm(request.POST)
    if not form.is_valid():
        raise Refusal("INVALID_INPUT", str(form.errors["message"][0]))
    return form.cleaned_data["message"]


def _so_far(request: HttpRequest) -> dict[str, object]:
    conversation = conversations.of(actor_of(request))
    entries = transcript.render(conversation.entries if conversation else ())
    return {"entries": entries, "has_model": providers.is_configured()}


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    """Show the conversation as a page, for browsers without JavaScript."""
    if request.method != "POST":
        return render(request, "stylist/page.html", _so_far(request))
    try:
        chat.reply_without_script(request, _words(request))
    except Refusal as refusal:
        context = _so_far(request) | {"refusal": refusal, "words": request.POST.get("message", "")}
        return render(request, "stylist/page.html", context, status=STATUSES[str(refusal.code)])
    return redirect(reverse("stylist", fragment="stylist-reply"))


@never_cache
@require_safe
def log(request: HttpRequest) -> HttpResponse:
    return render(request, "stylist/log.html", _so_far(request))


@require_POST
def message(request: HttpRequest) -> HttpResponseBase:
    try:
        updates = chat.reply(request, _words(request))
        first = next(updates)  # while a status and cookies can still be sent
    except Refusal as refusal:
        notice = transcript.Transcript([]).notice(refusal.messages[0])
        return _stream([notice], STATUSES[str(refusal.code)])
    return _stream(_resumed(first, updates, languages.active(), markets.current()))


def _resumed(
    first: Update, rest: Generator[Update, None, None], language: str, market: markets.ActiveMarket
) -> Iterator[Update]:
    """Go on in the request's language and market, which the middleware has left by now."""
    with languages.using(language), markets.using(market), closing(rest):
        yield first
        yield from rest


@require_POST
def stop(request: HttpRequest) -> HttpResponse:
    """Stop the reply of a page that is going, since a proxy may keep its connection open."""
    conversations.stop(actor_of(request))
    return HttpResponse(status=204)


@require_http_methods(["GET", "POST"])
def outcome(request: HttpRequest) -> HttpResponseBase:
    if request.method == "GET":
        return _stream(chat.glimpse_outcome(request))
    try:
        return _stream(chat.outcome(request))
    except Refusal:  # another tab is being answered; the next message hears the outcome instead
        return _stream([])


@require_POST
def clear(request: HttpRequest) -> HttpResponse:
    conversations.clear(actor_of(request))
    return redirect("stylist_log" if "X-WebMCP-Page" in request.headers else "stylist")
