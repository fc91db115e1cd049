"""The view that every MCP endpoint extends. It keeps no state, so any node can answer."""

import logging
from collections.abc import Callable
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import classonlymethod
from django.views import View
from django.views.decorators.csrf import csrf_exempt

from agentia.agents.jsonrpc import messages
from agentia.agents.jsonrpc.messages import Message, RpcError
from shop.current import get_shop
from webmcp.budget import compact

logger = logging.getLogger(__name__)

Json = dict[str, Any]
#: The methods whose results say how long they may be kept.
CACHEABLE = {
    "server/discover",
    "tools/list",
    "resources/list",
    "resources/templates/list",
    "resources/read",
}
KEPT_MILLISECONDS = 300_000


@cache
def _release() -> str:
    try:
        return version("agentia")
    except PackageNotFoundError:  # run from a checkout
        return "0"


class Endpoint(View):
    """Answers one JSON-RPC request by POST. A subclass gives `list_tools` and `call_tool`.

    Any method may raise `RpcError`. One that returns a result may set `status` and `headers`.
    """

    http_method_names = ["post"]
    name = "agentia"
    capabilities: Json = {"tools": {}}
    #: "public" if every caller gets the same lists.
    cache_scope = "private"
    message: Message

    @classonlymethod
    def as_view(cls, **options: Any) -> Callable[..., Any]:
        return csrf_exempt(super().as_view(**options))  # it reads no cookie

    def authenticate(self) -> None:
        """Check the request's credentials. It runs before every method, once `message` is read."""

    def instructions(self) -> str:
        return ""

    def list_tools(self) -> list[Json]:
        raise NotImplementedError

    def call_tool(self, name: str, arguments: Json) -> Json:
        """Return a `CallToolResult`, as `tools.tool_result` makes one."""
        raise NotImplementedError

    def methods(self) -> dict[str, Callable[[], Json]]:
        """Return what answers each method of the request's version. Extend it to add more."""
        common = {"tools/list": self._list, "tools/call": self._call}
        if self.message.is_modern:
            return {**common, "server/discover": self._discover}
        return {**common, "initialize": self._initialize, "ping": dict}

    def post(self, request: HttpRequest) -> HttpResponse:
        self.status = 200
        self.headers: dict[str, str] = {"Cache-Control": "no-store"}
        reply: Json = {"jsonrpc": "2.0"}
        try:
            _check_origin(request)
            body = messages.parse(request)
            if "id" in body:
                reply["id"] = body["id"]
            self.message = messages.read(request, body)
            self.authenticate()
            if "id" not in body:
                return HttpResponse(status=202, content_type="text/plain")
            reply["result"] = self._answer()
        except RpcError as refusal:
            reply["error"], self.status = refusal.error, refusal.status
            self.headers |= refusal.headers
        except Exception:
            logger.exception("Could not answer an MCP request")
            reply["error"] = {"code": messages.INTERNAL_ERROR, "message": "Internal error"}
            self.status = 500
        # An id may hold half of a surrogate pair, which then goes back as the escape it came as.
        content = compact(reply).encode(errors="backslashreplace")
        return HttpResponse(content, "application/json", self.status, headers=self.headers)

    def _answer(self) -> Json:
        message = self.message
        if (method := self.methods().get(message.method)) is None:
            status = 404 if message.is_modern else 200
            raise RpcError(messages.METHOD_NOT_FOUND, "Method not found", status=status)
        result = method()
        if not message.is_modern:
            return result
        if message.method in CACHEABLE:
            result = {"ttlMs": KEPT_MILLISECONDS, "cacheScope": self.cache_scope, **result}
        meta = {f"{messages.META}serverInfo": self._info(), **result.get("_meta", {})}
        return {"resultType": "complete", **result, "_meta": meta}

    def _info(self) -> Json:
        return {"name": self.name, "title": get_shop().name, "version": _release()}

    def _offer(self) -> Json:
        words = self.instructions()
        return {"capabilities": self.capabilities} | ({"instructions": words} if words else {})

    def _discover(self) -> Json:
        return {"supportedVersions": messages.VERSIONS, **self._offer()}

    def _initialize(self) -> Json:
        self.headers["Mcp-Session-Id"] = messages.session_id(self.message)
        agreed = {"protocolVersion": self.message.version, "serverInfo": self._info()}
        return agreed | self._offer()

    def _list(self) -> Json:
        if self.message.params.get("cursor"):
            raise RpcError(messages.INVALID_PARAMS, "The list has one page, and no cursor.")
        return {"tools": self.list_tools()}

    def _call(self) -> Json:
        name, arguments = (self.message.params.get(key) for key in ("name", "arguments"))
        if not (isinstance(name, str) and isinstance(arguments, dict | None)):
            raise RpcError(
                messages.INVALID_PARAMS, "Give a tool's name, and arguments as an object."
            )
        return self.call_tool(name, arguments or {})


def _check_origin(request: HttpRequest) -> None:
    """Refuse a script of another site, which could reach a shop on its visitor's own network."""
    origin = request.META.get("HTTP_ORIGIN")
    if origin and origin not in (settings.SITE_URL, f"{request.scheme}://{request.get_host()}"):
        raise RpcError(
            messages.INVALID_REQUEST, "Requests from that origin are refused.", status=403
        )
