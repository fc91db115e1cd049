"""The JSON API: a tool's arguments in, its result out. It reads no cookie and sets none."""

import logging
import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import wraps
from typing import Any

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from agentia.agents.api import calling, openapi, outcomes, tokens
from agentia.agents.api.models import Token
from agentia.agents.api.statuses import status_of
from agentia.agents.idempotency.services import Answer, KeyReused, once
from agentia.agents.oauth import bearer
from shop import ways
from webmcp import dispatch
from webmcp.budget import compact
from webmcp.consent import digest
from webmcp.errors import Refusal, Result, failure, failure_from
from webmcp.views import arguments_of

logger = logging.getLogger(__name__)

CHANNEL = "api"
NEEDS_TOKEN = "Send a valid token as `Authorization: Bearer`. The admin makes them, under API."
BAD_KEY = "An Idempotency-Key is 1 to 255 visible ASCII characters, such as a UUID."
REUSED_KEY = "This Idempotency-Key was first sent with another request. Use a new one for each."


class Broken(Exception):
    """A tool failed for a reason of ours, so what it wrote must be undone with its key."""


def _respond(result: Result, *, is_repeat: bool = False) -> HttpResponse:
    status, headers = status_of(result), {"Cache-Control": "no-store"}
    if status == 202:
        headers["Location"] = reverse("api_approval", args=[result["approvalId"]])
    elif status == 401:
        headers["WWW-Authenticate"] = 'Bearer realm="api"'
    elif status == 429:
        headers["Retry-After"] = "60"
    if is_repeat:
        headers["Idempotent-Replayed"] = "true"
    content = compact(result).encode(errors="backslashreplace")
    return HttpResponse(content, "application/json", status, headers=headers)


def with_token(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Give the view the request's token, to which the request is then bound."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            if (token := tokens.authenticate(bearer.token_of(request))) is None:
                return _respond(failure("AUTHENTICATION_REQUIRED", NEEDS_TOKEN))
            key = request.headers.get("Idempotency-Key")
            calling.bind(
                request,
                channel=CHANNEL,
                user=token.user,
                grant=token.grant,
                scopes=token.scopes,
                agent=token.name,
                attempt=digest(key) if key else "",
            )
            return view(request, token, **kwargs)
        except Refusal as refusal:
            return _respond(failure_from(refusal, {}))
        except (Broken, DatabaseError):
            logger.exception("Could not answer an API call")
            return _respond(failure("EXECUTION_ERROR", dispatch.BROKEN))

    return guarded


@csrf_exempt
@ways.needs("staff")
@require_POST
@with_token
def call(request: HttpRequest, token: Token, name: str) -> HttpResponse:
    served, key = calling.served(), request.headers.get("Idempotency-Key")
    if name not in served:
        nearest = ", ".join(get_close_matches(name[:64], served, cutoff=0))
        raise Refusal("TOOL_NOT_FOUND", f"There is no such tool here. Nearest: {nearest}.")
    arguments = arguments_of(request)
    if key is None or served[name].read_only or isinstance(arguments, Refusal):
        return _respond(_dispatch(request, name, arguments))
    result, is_repeat = _dispatch_once(request, token, key, name, arguments)
    if is_repeat:
        dispatch.check_rate(request)
        if status_of(result) == 202:
            result = outcomes.outcome(grant=token.grant, approval_id=result["approvalId"])
    return _respond(result, is_repeat=is_repeat)


def _dispatch(request: HttpRequest, name: str, arguments: Any) -> Result:
    return dispatch.dispatch(request, name, arguments, caller=CHANNEL)["result"]


def _dispatch_once(
    request: HttpRequest, token: Token, key: str, name: str, arguments: Any
) -> Answer:
    """Call a tool once for its key. A refusal has written nothing, so it leaves the key unused."""
    if not re.fullmatch(openapi.KEY_PATTERN, key):
        raise Refusal("INVALID_INPUT", BAD_KEY)

    def work() -> Result:
        if status_of(result := _dispatch(request, name, arguments)) == 500:
            raise Broken(name)
        return result

    try:
        return once(
            owner=token.grant,
            key=key,
            request=[name, arguments],
            work=work,
            keep=lambda result: status_of(result) < 300,
        )
    except KeyReused:
        raise Refusal("IDEMPOTENCY_KEY_REUSED", REUSED_KEY) from None


@csrf_exempt
@ways.needs("staff")
@require_safe
@with_token
def approval(request: HttpRequest, token: Token, approval_id: str) -> HttpResponse:
    dispatch.check_rate(request)
    return _respond(outcomes.outcome(grant=token.grant, approval_id=approval_id))


@csrf_exempt
@ways.needs("staff")
@require_safe
def document(request: HttpRequest) -> HttpResponse:
    return HttpResponse(compact(openapi.document()), content_type="application/json")
