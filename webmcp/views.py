import json
from typing import Any
from uuid import UUID

from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from webmcp import binding, definitions, dispatch
from webmcp.budget import compact
from webmcp.dispatch import Reply
from webmcp.errors import Refusal
from webmcp.page import Page
from webmcp.registry import tools

WITHHELD = "This site has switched that tool off. Use its pages."
CALLERS = ("browser", "form", "inspector")


def _json(body: str, cache_control: str = "no-store") -> HttpResponse:
    headers = {"Cache-Control": cache_control}
    return HttpResponse(body, content_type="application/json", headers=headers)


def _respond(request: HttpRequest, reply: Reply) -> HttpResponse:
    if "X-WebMCP-Page" in request.headers:
        reply = {**reply, "state": definitions.page_state(Page.calling(request))}
    return _json(compact(reply))


def arguments_of(request: HttpRequest) -> Any:
    """Return a request's JSON body, or the `Refusal` to dispatch in its place."""
    try:
        binding.check_size(int(request.META.get("CONTENT_LENGTH") or 0))
        if request.content_type == "multipart/form-data":
            raise ValueError
        return json.loads(request.body or b"{}")
    except Refusal as refusal:
        return refusal
    except (ValueError, RecursionError, RequestDataTooBig):
        return Refusal("INVALID_INPUT", "Send the arguments as one valid JSON object.")


@require_POST
def call(request: HttpRequest, name: str) -> HttpResponse:
    caller = request.headers.get("X-WebMCP-Caller", "")
    caller = caller if caller in CALLERS else "browser"
    is_withheld = name in tools and not definitions.for_browsers([tools[name]])
    arguments = Refusal("TOOL_NOT_FOUND", WITHHELD) if is_withheld else arguments_of(request)
    return _respond(request, dispatch.dispatch(request, name, arguments, caller=caller))


@require_POST
def confirm(request: HttpRequest, consent_id: UUID) -> HttpResponse:
    return _respond(request, dispatch.answer(request, consent_id, agreed=True))


@require_POST
def decline(request: HttpRequest, consent_id: UUID) -> HttpResponse:
    heard = "late" not in request.GET
    return _respond(request, dispatch.answer(request, consent_id, agreed=False, heard=heard))


@require_POST
def withdraw(request: HttpRequest, consent_id: UUID) -> HttpResponse:
    return _respond(request, dispatch.withdraw(request, consent_id))


@require_safe
def state(request: HttpRequest) -> HttpResponse:
    return _respond(request, {})


@require_safe
def document(request: HttpRequest, group: str, digest: str) -> HttpResponse:
    if group == definitions.PUBLIC:
        public = definitions.public_document(request)
        current = public.url == request.path
        return _json(public.body, "public, max-age=31536000, immutable" if current else "no-store")
    if private := definitions.private_document(request, group):
        return _json(private.body)
    raise Http404
