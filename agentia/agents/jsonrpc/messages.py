"""Reading a request in any of the protocol's versions that the shop speaks."""

import base64
import json
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest

from webmcp.remote import agent_name

#: The one without a handshake, whose every request says who sends it.
MODERN = "2026-07-28"
LEGACY = ("2025-11-25", "2025-06-18")
VERSIONS = (MODERN, *LEGACY)
MAX_BYTES = 262_144

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND = -32700, -32600, -32601
INVALID_PARAMS, INTERNAL_ERROR = -32602, -32603
HEADER_MISMATCH, UNSUPPORTED_VERSION, URL_ELICITATION_REQUIRED = -32020, -32022, -32042

META = "io.modelcontextprotocol/"
#: The parameter that a method's `Mcp-Name` header repeats.
NAMED_BY = {"tools/call": "name", "resources/read": "uri", "prompts/get": "name"}
ENCODED_HEADER = re.compile(r"=\?base64\?(.*)\?=")


class RpcError(Exception):
    """Ends a request with a JSON-RPC error."""

    def __init__(
        self,
        code: int,
        message: str,
        data: Any = None,
        *,
        status: int = 200,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.error = {"code": code, "message": message} | ({} if data is None else {"data": data})
        self.status, self.headers = status, dict(headers or {})


@dataclass(frozen=True)
class Message:
    method: str
    params: dict[str, Any]
    version: str
    #: What the client calls itself. Nothing proves it.
    client: str = ""
    #: Whether the client can send its person to an address, by URL elicitation.
    opens_links: bool = False

    @property
    def is_modern(self) -> bool:
        return self.version == MODERN

    @property
    def meta(self) -> dict[str, Any]:
        return as_object(self.params.get("_meta"))


def as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def parse(request: HttpRequest) -> dict[str, Any]:
    """Return the request's one JSON-RPC message, with an id that can be sent back if it has one."""
    try:
        if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_BYTES:
            raise RequestDataTooBig
        body = json.loads(request.body)
    except RequestDataTooBig:
        raise RpcError(INVALID_REQUEST, f"Send at most {MAX_BYTES} bytes.", status=413) from None
    except (ValueError, RecursionError):
        raise RpcError(PARSE_ERROR, "The body is not valid JSON.", status=400) from None
    if not isinstance(body, dict):
        raise RpcError(INVALID_REQUEST, "Send one JSON-RPC object, and no batch.", status=400)
    if type(body.get("id", 0)) not in (str, int):
        raise RpcError(INVALID_REQUEST, "The id must be a string or a whole number.", status=400)
    return body


def read(request: HttpRequest, body: dict[str, Any]) -> Message:
    """Check a parsed message against its headers, and say who sent it in which version."""
    method, params = body.get("method"), body.get("params", {})
    if body.get("jsonrpc") != "2.0" or not isinstance(method, str):
        raise RpcError(INVALID_REQUEST, 'Send "jsonrpc": "2.0" and a method.', status=400)
    if not isinstance(params, dict):
        raise RpcError(INVALID_PARAMS, "params must be an object.", status=400)
    version = request.META.get("HTTP_MCP_PROTOCOL_VERSION", "")
    if "id" not in body:  # a notification, of which none needs acting on
        return Message(method, params, version)
    if version == MODERN or f"{META}protocolVersion" in as_object(params.get("_meta")):
        return _modern(request, method, params, version)
    if method == "initialize":
        asked = params.get("protocolVersion")
        client = _client(params.get("clientInfo"), params.get("capabilities"))
        return Message(method, params, asked if asked in LEGACY else LEGACY[0], *client)
    if version and version not in LEGACY:
        raise _unsupported(version)
    client = _client_in(request.META.get("HTTP_MCP_SESSION_ID", ""))
    return Message(method, params, version or LEGACY[-1], *client)


def _modern(request: HttpRequest, method: str, params: dict[str, Any], header: str) -> Message:
    meta = as_object(params.get("_meta"))
    version, capabilities = (meta.get(META + k) for k in ("protocolVersion", "clientCapabilities"))
    if not (isinstance(version, str) and isinstance(capabilities, dict)):
        needs = f"params._meta needs {META}protocolVersion and {META}clientCapabilities."
        raise RpcError(INVALID_PARAMS, needs, status=400)
    _check_header("MCP-Protocol-Version", header, version)
    if version not in VERSIONS:
        raise _unsupported(version)
    if version == MODERN:
        _check_header("Mcp-Method", request.META.get("HTTP_MCP_METHOD", ""), method)
        if isinstance(name := params.get(NAMED_BY.get(method, "_meta")), str):
            _check_header("Mcp-Name", _decoded(request.META.get("HTTP_MCP_NAME", "")), name)
    return Message(method, params, version, *_client(meta.get(f"{META}clientInfo"), capabilities))


def _unsupported(version: str) -> RpcError:
    data = {"supported": VERSIONS, "requested": version[:40]}
    return RpcError(UNSUPPORTED_VERSION, "Unsupported protocol version", data, status=400)


def _check_header(name: str, sent: str, in_body: str) -> None:
    if not sent or sent.strip(" \t") != in_body:
        message = f"The {name} header is missing, or differs from the body."
        raise RpcError(HEADER_MISMATCH, message, status=400)


def _decoded(header: str) -> str:
    if not (encoded := ENCODED_HEADER.fullmatch(header)):
        return header
    try:
        return base64.b64decode(encoded[1], validate=True).decode()
    except ValueError:
        return ""


def _client(info: Any, capabilities: Any) -> tuple[str, bool]:
    name = as_object(info).get("title") or as_object(info).get("name")
    return agent_name(name), "url" in as_object(as_object(capabilities).get("elicitation"))


def session_id(handshake: Message) -> str:
    """Return an id that carries what a handshake said, so that no node has to remember it.

    It grants nothing, and a request without it is served all the same.
    """
    name = base64.urlsafe_b64encode(handshake.client.encode()).decode()
    return f"{secrets.token_hex(16)}.{int(handshake.opens_links)}.{name}"


def _client_in(session: str) -> tuple[str, bool]:
    try:
        _, opens_links, name = session.split(".")
        return agent_name(base64.urlsafe_b64decode(name).decode()), opens_links == "1"
    except ValueError:
        return "", False
