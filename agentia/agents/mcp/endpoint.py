from dataclasses import replace
from datetime import timedelta

from django.utils import timezone

from agentia.agents.cards.endpoint import CardsEndpoint
from agentia.agents.jsonrpc import messages
from agentia.agents.jsonrpc import tools as mcp_tools
from agentia.agents.jsonrpc.endpoint import Json
from agentia.agents.jsonrpc.messages import RpcError
from agentia.agents.mcp import callers, listing, parameters
from agentia.agents.mcp.parameters import Given
from agentia.agents.oauth import bearer, resources
from orders.models import Order
from shop import languages, market_choice
from webmcp import remote
from webmcp.dispatch import Reply
from webmcp.errors import Refusal, Result
from webmcp.registry import Tool, tools
from webmcp.remote import Remote

#: An account's bag is used again and again, so only a recent order explains why it is empty.
ORDER_IS_NEWS = timedelta(days=1)
ORDERED = "The bag is empty: see lastOrder. Fill it again only if the person wants another order."
NEEDS_PAGE = (
    "That tool works only in the shop's own pages. Here, give the person a result's url. "
    "A tool that needs an account asks for the sign-in by itself."
)


class ShopEndpoint(CardsEndpoint):
    """Serves guests, and accounts that are linked by OAuth."""

    cache_scope = "public"
    access: bearer.Access | None

    def authenticate(self) -> None:
        try:
            self.access = bearer.authenticate(self.request, resources.MCP)
        except bearer.InvalidToken:
            challenge = bearer.challenge(self.request, resources.MCP, error="invalid_token")
            raise RpcError(
                messages.INVALID_REQUEST,
                "The access token is unknown, expired or ended.",
                status=401,
                headers={"WWW-Authenticate": challenge},
            ) from None

    def instructions(self) -> str:
        return listing.instructions()

    def list_tools(self) -> list[Json]:
        # The same for everyone: a host asks for a sign-in only when a listed tool is called.
        callers.bind_guest(self.request, self._agent(), None, Given(handle=remote.new_handle()))
        return listing.definitions(self.request)

    def call_tool(self, name: str, arguments: Json) -> Json:
        request, agent, item = self.request, self._agent(), tools.get(name)
        if item is None or not listing.is_offered(item):
            callers.bind_guest(request, agent, self.access, Given())
            if item and not item.is_for_staff:
                raise mcp_tools.not_offered(request, name, NEEDS_PAGE)
            raise mcp_tools.unknown(request, name, (each.name for each in listing.offered()))
        given = Given()
        left: Json | Refusal
        try:
            given, rest = parameters.split(item, arguments)
            given = replace(given, country=given.country or market_choice.asked_for(request))
            caller, left = callers.bind(request, item, agent, self.access, given), rest
        except Refusal as refusal:  # dispatch counts it and logs it, as any other
            caller, left = callers.bind_guest(request, agent, self.access, given), refusal
        with languages.using(given.language or self._language()):
            reply = mcp_tools.call(request, self.message, name, left)
            shown = self.result_meta(name, reply["result"])
        answer = self._respond(item, caller, reply)
        return answer | {"_meta": shown | answer.get("_meta", {})} if shown else answer

    def _agent(self) -> str:
        if self.access:
            return self.access.agent
        return self.message.client or self.request.META.get("HTTP_USER_AGENT", "").split("/")[0]

    def _language(self) -> str:
        """Return the language of the address, as in /it/mcp, or else of the linked account."""
        own = self.access.user.language if self.access else ""
        is_plain = languages.active_prefix() == "/"
        return own if is_plain and own in languages.offered() else languages.active()

    def _respond(self, item: Tool, caller: Remote, reply: Reply) -> Json:
        result = reply["result"]
        if caller.is_new and _is_kept_for_guest(item, result):
            result["cartId"] = caller.handle
            reply.pop("asks", None)  # a client's own retry would come without it
            if "approvalUrl" in result:
                result["message"] += " Add this cartId to it."
        elif not caller.is_new and _is_emptied(item, result):
            result |= _last_order(caller, self.request.user.pk)
        answer = mcp_tools.respond(self.message, reply)
        if challenge := self._challenge(item, result):
            answer["_meta"] = {"mcp/www_authenticate": [challenge]}
            self.headers["WWW-Authenticate"] = challenge
            if not self._reads_challenge_in_result():
                self.status = 403 if self.access else 401
        return answer

    def _challenge(self, item: Tool, result: Result) -> str:
        """Return how to ask for a sign-in or for more scopes, if that is what the call lacks."""
        if result.get("error") not in ("AUTHENTICATION_REQUIRED", "UNAUTHORIZED_ACCESS"):
            return ""
        if self.access is None:
            if result["error"] == "UNAUTHORIZED_ACCESS":
                return ""
            error = "invalid_token" if self._reads_challenge_in_result() else ""
            return bearer.challenge(self.request, resources.MCP, error=error)
        needed = callers.scopes_for(item)
        if needed <= self.access.scopes:
            return ""
        # With those that it has, since a new token takes the old one's place.
        wanted = needed | (self.access.scopes & {*resources.MCP.scopes})
        return bearer.challenge(
            self.request, resources.MCP, scopes=wanted, error="insufficient_scope"
        )

    def _reads_challenge_in_result(self) -> bool:
        """Tell whether the client is ChatGPT, which wants HTTP 200 where others want 401."""
        names = f"{self.message.client} {self.request.META.get('HTTP_USER_AGENT', '')}".lower()
        is_named = "openai" in names or "chatgpt" in names
        return is_named or any(key.startswith("openai/") for key in self.message.meta)


def _is_kept_for_guest(item: Tool, result: Result) -> bool:
    """Tell whether a call may have stored something that only a new guest's handle finds again."""
    wrote = result["success"] and not item.read_only and "cart" not in result
    return "approvalUrl" in result or (wrote and parameters.is_for_guests(item))


def _is_emptied(item: Tool, result: Result) -> bool:
    if item.name == "get_cart":
        return result["success"] and not result["cart"]["lines"]
    return item.name == "create_order" and result.get("error") == "CART_EMPTY"


def _last_order(caller: Remote, account: int | None) -> Result:
    """Return that her bag was ordered, perhaps by its link. What else she ordered is not told."""
    if account:
        recent = Order.objects.filter(user=account, placed_at__gte=timezone.now() - ORDER_IS_NEWS)
        order = recent.filter(channel=caller.channel, agent=caller.agent).first()
    else:
        order = Order.objects.filter(source=caller.visitor).first()
    if order is None:
        return {}
    day = timezone.localdate(order.placed_at).isoformat()
    told = {"orderId": order.number, "status": order.status, "date": day}
    return {"lastOrder": told, "message": ORDERED}
