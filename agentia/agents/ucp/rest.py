"""UCP's REST binding."""

import json
from collections.abc import Mapping
from typing import Any

import http_sf
from django.http import HttpRequest, HttpResponse

from agentia.agents.jsonrpc.messages import MAX_BYTES
from agentia.agents.ucp import operations, signatures
from agentia.agents.ucp.protocol import Json, ProtocolError
from webmcp.budget import compact


def profile_url(request: HttpRequest) -> object:
    """Return the address that the UCP-Agent header names, if it can be read."""
    try:
        members: Any = http_sf.parse(request.headers["UCP-Agent"].encode(), tltype="dictionary")
        return members["profile"][0]
    except (KeyError, ValueError):
        return None


def answer(request: HttpRequest, by_method: Mapping[str, str], resource_id: str) -> HttpResponse:
    try:
        if (name := by_method.get(str(request.method))) is None:
            allowed = {"Allow": ", ".join(by_method)}
            raise ProtocolError("method_not_allowed", f"Use {allowed['Allow']}.", headers=allowed)
        if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_BYTES:
            raise ProtocolError("request_too_large", f"Send at most {MAX_BYTES} bytes.")
        key = request.headers.get("Idempotency-Key") or None
        call = operations.Call(name, profile_url(request), key, resource_id, _payload(request))
        reply = operations.perform(request, call)
    except ProtocolError as refusal:
        body = refusal.body(operations.fallback_url(request))
        return _response(body, refusal.status, **refusal.headers)
    response = _response(reply, 201 if name.startswith("create_") and "id" in reply else 200)
    return signatures.sign_reply(response) if operations.OPERATIONS[name].is_signed else response


def _response(reply: Json, status: int, **headers: str) -> HttpResponse:
    headers["Cache-Control"] = "no-store"
    content = compact(reply).encode(errors="backslashreplace")
    return HttpResponse(content, "application/json", status, headers=headers)


def _payload(request: HttpRequest) -> Any:
    try:
        return json.loads(request.body or b"{}")
    except (ValueError, RecursionError):
        return ProtocolError("invalid_request", "The body is not valid JSON.")
