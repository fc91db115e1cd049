"""The MCP Apps extension, for an endpoint that serves the shoppers' tools."""

from collections.abc import Callable

from agentia.agents.cards import display, document
from agentia.agents.jsonrpc import messages
from agentia.agents.jsonrpc.endpoint import Endpoint, Json
from shop.actors import actor_of
from shop.origin import origin_of
from webmcp.errors import Result

EXTENSION = "io.modelcontextprotocol/ui"
URI = "ui://agentia/cards.html"
MIME_TYPE = "text/html;profile=mcp-app"
DISPLAY_KEY = "agentia/display"
LEGACY_NOT_FOUND = -32002


def tool_meta(name: str) -> Json:
    """Return what a tool's `_meta` says of the cards."""
    return {"ui": {"resourceUri": URI}} if name in display.VIEWS else {}


class CardsEndpoint(Endpoint):
    """Serves the cards' document. A subclass adds `result_meta` to its results."""

    capabilities = Endpoint.capabilities | {
        "resources": {},
        "extensions": {EXTENSION: {"mimeTypes": [MIME_TYPE]}},
    }

    def methods(self) -> dict[str, Callable[[], Json]]:
        return super().methods() | {
            "resources/list": lambda: {"resources": [self._resource() | {"name": "cards"}]},
            "resources/templates/list": lambda: {"resourceTemplates": []},
            "resources/read": self._read,
        }

    def result_meta(self, name: str, result: Result) -> Json:
        """Call it while the request is still bound, and in the result's market."""
        if name not in display.VIEWS:
            return {}
        return {
            DISPLAY_KEY: display.of(name, result, actor_of(self.request), origin_of(self.request))
        }

    def _resource(self) -> Json:
        policy = {"resourceDomains": document.origins(origin_of(self.request))}
        ui = {"csp": policy, "prefersBorder": True}
        return {"uri": URI, "mimeType": MIME_TYPE, "_meta": {"ui": ui}}

    def _read(self) -> Json:
        if not isinstance(uri := self.message.params.get("uri"), str):
            raise messages.RpcError(messages.INVALID_PARAMS, "Give the resource's uri, as text.")
        if uri != URI:
            code = messages.INVALID_PARAMS if self.message.is_modern else LEGACY_NOT_FOUND
            raise messages.RpcError(code, "Resource not found", {"uri": uri})
        return {"contents": [self._resource() | {"text": document.render(origin_of(self.request))}]}
