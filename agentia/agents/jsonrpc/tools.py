"""The registry's tools as MCP lists and calls them."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from django.http import HttpRequest

from agentia.agents.jsonrpc import messages
from agentia.agents.jsonrpc.endpoint import Json
from agentia.agents.jsonrpc.messages import Message, RpcError, as_object
from webmcp import dispatch, handover, output
from webmcp.budget import compact
from webmcp.dispatch import Reply
from webmcp.errors import Refusal, failure
from webmcp.registry import Tool
from webmcp.remote import remote_of
from webmcp.schema import form_schema

#: The name of the question in an `input_required` result, and of its answer.
APPROVAL = "approval"
ASKS = " The person confirms at approvalUrl; repeat the call for the outcome."


def definition(item: Tool, channel: str, *more_output: dict[str, Any]) -> Json:
    """Return a tool's entry in `tools/list`. `more_output` is what the endpoint adds to results."""
    asks = item.needs_consent(channel)
    return {
        "name": item.name,
        "title": item.name.replace("_", " ").capitalize(),
        "description": item.description + (ASKS if asks else ""),
        "inputSchema": form_schema(item.form),
        "outputSchema": output.result_schema(
            handover.OUTPUT if asks else {}, item.output, *more_output
        ),
        "annotations": {
            "readOnlyHint": item.read_only,
            "destructiveHint": item.destructive and not item.read_only,
            "idempotentHint": item.idempotent or item.read_only,
            "openWorldHint": item.open_world,
            **({"untrustedContentHint": True} if item.untrusted else {}),
        },
    }


def tool_result(result: Json, *, failed: bool) -> Json:
    """Return a result as data, and as the same in text for a host that reads only that."""
    text = {"type": "text", "text": compact(result)}
    return {"content": [text], "structuredContent": result, "isError": failed}


def unknown(request: HttpRequest, name: str, offered: Iterable[str]) -> RpcError:
    """Return `not_offered`'s error, with the nearest names."""
    nearest = ", ".join(get_close_matches(name[:64], list(offered), cutoff=0))
    return not_offered(request, name, f"There is no such tool here. Nearest: {nearest}.")


def not_offered(request: HttpRequest, name: str, why: str) -> RpcError:
    """Log a call of a tool that this endpoint does not offer, and return the error to raise."""
    result = _dispatch(request, name, Refusal("TOOL_NOT_FOUND", why))["result"]
    return RpcError(messages.INVALID_PARAMS, result["message"], result)


def call(request: HttpRequest, message: Message, name: str, arguments: Json | Refusal) -> Reply:
    """Call a tool for a bound request. A person who would not open its link has declined."""
    reply = _dispatch(request, name, arguments)
    answer = as_object(as_object(message.params.get("inputResponses")).get(APPROVAL))
    if "approvalId" in reply["result"] and answer.get("action") == "decline":
        handover.withdraw(pk=reply["result"]["approvalId"])
        return {"result": failure("CONFIRMATION_DECLINED", dispatch.DECLINED)}
    return reply


def _dispatch(request: HttpRequest, name: str, arguments: Json | Refusal) -> Reply:
    caller = remote_of(request)
    assert caller is not None, "Bind the request first."
    return dispatch.dispatch(request, name, arguments, caller=caller.channel)


def respond(message: Message, reply: Reply) -> Json:
    """Return what `call` gave as MCP's result. A client that can open a new link is asked to.

    Only once: while the person decides, a repeat gets the plain result with the same link.
    """
    result = reply["result"]
    if "asks" in reply and message.opens_links:
        question = {"mode": "url", "url": result["approvalUrl"], "message": reply["asks"]}
        if message.is_modern:
            asking = {"method": "elicitation/create", "params": question}
            return {"resultType": "input_required", "inputRequests": {APPROVAL: asking}}
        if message.version == messages.LEGACY[0]:
            data = {"elicitations": [question | {"elicitationId": result["approvalId"]}]}
            words = f"{result['message']} approvalUrl: {result['approvalUrl']}"
            raise RpcError(messages.URL_ELICITATION_REQUIRED, words, data)
    return tool_result(result, failed=not result["success"])
