"""UCP's MCP binding."""

from functools import cache

from django.http import HttpRequest, HttpResponse

from agentia.agents.jsonrpc import messages, tools
from agentia.agents.jsonrpc.endpoint import Endpoint
from agentia.agents.jsonrpc.messages import RpcError, as_object
from agentia.agents.ucp import operations, protocol, rest, schemas, signatures
from agentia.agents.ucp.operations import OPERATIONS, Operation
from agentia.agents.ucp.protocol import Json, ProtocolError
from agentia.agents.ucp.replies import shapes
from shop import actors

META = {
    "type": "object",
    "properties": {
        "ucp-agent": {
            "type": "object",
            "properties": {"profile": {"type": "string", "description": "Your profile's URL."}},
            "required": ["profile"],
        },
        "idempotency-key": {"type": "string", "description": "A new UUID for each change."},
    },
    "required": ["ucp-agent"],
}


def _member(operation: Operation) -> str:
    """Return the argument that holds an operation's payload: catalog, cart or checkout."""
    return operation.capability.split(".")[3]


@cache
def _definition(name: str) -> Json:
    operation, properties = OPERATIONS[name], {"meta": META}
    if operation.takes_id:
        properties["id"] = {"type": "string", "description": "From an earlier reply."}
    if operation.payload:
        properties[_member(operation)] = schemas.json_schema(operation.payload)
    optional = _member(operation) if operation.payload is schemas.Completion else ""
    required = [key for key in properties if key != optional]
    return {
        "name": name,
        "title": name.replace("_", " ").capitalize(),
        "description": operation.description,
        "inputSchema": {"type": "object", "properties": properties, "required": required},
        "outputSchema": shapes.output_schema(operation.capability),
        "annotations": {
            "readOnlyHint": not operation.writes,
            "destructiveHint": name.startswith(("update_", "cancel_")),
            "idempotentHint": not name.startswith("create_"),
            "openWorldHint": False,
            "untrustedContentHint": True,
        },
    }


class UcpEndpoint(Endpoint):
    name = "agentia-ucp"
    cache_scope = "public"
    is_signed = False

    def post(self, request: HttpRequest) -> HttpResponse:
        response = super().post(request)
        return signatures.sign_reply(response) if self.is_signed else response

    def instructions(self) -> str:
        return (
            f"Universal Commerce Protocol {protocol.VERSION}. Amounts are in minor units. "
            "Give the buyer a checkout's continue_url, where she orders, then read it again."
        )

    def list_tools(self) -> list[Json]:
        return [_definition(name) for name in OPERATIONS]

    def call_tool(self, name: str, arguments: Json) -> Json:
        request = self.request
        if (operation := OPERATIONS.get(name)) is None:
            actors.bind(request, channel=protocol.CHANNEL)
            raise tools.unknown(request, name, OPERATIONS)
        meta = as_object(arguments.get("meta"))
        call = operations.Call(
            name,
            as_object(meta.get("ucp-agent")).get("profile") or rest.profile_url(request),
            meta.get("idempotency-key") or request.headers.get("Idempotency-Key") or None,
            arguments.get("id", "") if operation.takes_id else "",
            arguments.get(_member(operation), {}),
        )
        try:
            reply = operations.perform(request, call)
        except ProtocolError as refusal:
            # MCP's own errors have no status of their own. UCP's use it as the primary signal.
            status = 200 if refusal.rpc_code == messages.INVALID_PARAMS else refusal.status
            data = refusal.body(operations.fallback_url(request))
            raise RpcError(
                refusal.rpc_code, refusal.content, data, status=status, headers=refusal.headers
            ) from None
        self.is_signed = operation.is_signed
        return tools.tool_result(reply, failed=reply["ucp"]["status"] == "error")
