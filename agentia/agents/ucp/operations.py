"""UCP's operations, and the one path of a call by either transport.

identify → limit → negotiate → read → run, once for its key → audit
"""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse

from agentia.agents.idempotency import services as idempotency
from agentia.agents.ucp import callers, catalog, ids, protocol, schemas, shopping, tracking
from agentia.agents.ucp.callers import Caller
from agentia.agents.ucp.protocol import CART, CHECKOUT, LOOKUP, Failure, Json, ProtocolError
from shop import actors
from shop.origin import origin_of
from webmcp import audit, dispatch, limits
from webmcp.errors import Refusal
from webmcp.redact import screened

logger = logging.getLogger(__name__)

MAX_ID_LENGTH = 255
STRONG_KEY_LENGTH = 22  # 128 bits


@dataclass(frozen=True)
class Operation:
    run: Callable[..., Json]
    capability: str
    description: str
    payload: type[schemas.Shape] | None = None
    takes_id: bool = False
    writes: bool = False

    @property
    def is_signed(self) -> bool:
        """Whether the shop signs its replies, as it does any that can say that an order exists."""
        return self.capability in (CHECKOUT, protocol.ORDER)


REPLACES = "Send all that is to stay."
OPERATIONS = {
    operation.run.__name__: operation
    for operation in (
        Operation(
            catalog.search_catalog,
            protocol.SEARCH,
            "Find products by words or filters. Prices are in minor units.",
            schemas.Search,
        ),
        Operation(
            catalog.lookup_catalog,
            LOOKUP,
            "Get products by product id, variant id or SKU.",
            schemas.Lookup,
        ),
        Operation(
            catalog.get_product,
            LOOKUP,
            "One product in full, with the variants that fit the selected options.",
            schemas.ProductRequest,
        ),
        Operation(shopping.create_cart, CART, "Begin a cart.", schemas.Cart, writes=True),
        Operation(shopping.get_cart, CART, "A cart's lines and totals.", takes_id=True),
        Operation(
            shopping.update_cart,
            CART,
            f"Replace a cart's contents. {REPLACES}",
            schemas.Cart,
            takes_id=True,
            writes=True,
        ),
        Operation(shopping.cancel_cart, CART, "End a cart.", takes_id=True, writes=True),
        Operation(
            shopping.create_checkout,
            CHECKOUT,
            "Begin a checkout, from lines or a cart. The buyer orders at its continue_url.",
            schemas.NewCheckout,
            writes=True,
        ),
        Operation(
            shopping.get_checkout,
            CHECKOUT,
            "A checkout as it is now. It is completed, with its order, once the buyer has ordered.",
            takes_id=True,
        ),
        Operation(
            shopping.update_checkout,
            CHECKOUT,
            f"Replace a checkout's lines, buyer and delivery. {REPLACES}",
            schemas.Checkout,
            takes_id=True,
            writes=True,
        ),
        Operation(
            shopping.complete_checkout,
            CHECKOUT,
            "Gives the continue_url at which the buyer confirms and pays. It orders nothing.",
            schemas.Completion,
            takes_id=True,
            writes=True,
        ),
        Operation(
            shopping.cancel_checkout, CHECKOUT, "End an open checkout.", takes_id=True, writes=True
        ),
        Operation(
            tracking.get_order,
            protocol.ORDER,
            "An order, with its parcels and refunds.",
            takes_id=True,
        ),
    )
}


class Call(NamedTuple):
    """A call as its transport has read it. Nothing but `name` is checked yet."""

    name: str
    profile_url: Any
    key: Any
    id: Any
    #: Or the `ProtocolError` from reading it.
    payload: Any


def fallback_url(request: HttpRequest) -> str:
    return origin_of(request) + reverse("home")


def perform(request: HttpRequest, call: Call) -> Json:
    """Return a call's reply, or raise `ProtocolError`. Either way it goes in the audit log."""
    started, outcome = time.perf_counter(), "OK"
    logged: Json = {}
    actors.bind(request, channel=protocol.CHANNEL)  # a stranger, until more is known
    try:
        reply = _attempt(request, call, logged)
        if reply["ucp"]["status"] == "error":
            outcome = reply["messages"][0]["code"].upper()
        return reply
    except ProtocolError as refusal:
        outcome = refusal.code.upper()
        raise
    except Exception:
        logger.exception("The UCP operation %s failed", call.name)
        outcome = "EXECUTION_ERROR"
        raise ProtocolError("internal_error", dispatch.BROKEN) from None
    finally:
        audit.record(
            request,
            tool=call.name,
            caller=protocol.CHANNEL,
            arguments=screened(logged),
            outcome=outcome,
            started=started,
            wrote=outcome == "OK" and OPERATIONS[call.name].writes,
        )


def _attempt(request: HttpRequest, call: Call, logged: Json) -> Json:
    operation = OPERATIONS[call.name]
    handle = call.id if isinstance(call.id, str) and ids.is_issued(call.id) else ""
    caller = callers.identify(request, call.profile_url, operation.capability, handle=handle)
    try:
        dispatch.check_rate(request)
    except Refusal:
        raise protocol.too_many() from None
    arguments: list[Any] = [_text(call.id, "The id")] if operation.takes_id else []
    if isinstance(call.payload, ProtocolError):
        raise call.payload
    if operation.payload:
        arguments.append(payload := schemas.read(operation.payload, call.payload))
        logged |= payload.model_dump(exclude_defaults=True)
    if not operation.writes or call.key is None:
        return _run(operation, caller, arguments)
    key = _text(call.key, "The idempotency key")
    try:
        return idempotency.once(
            owner=_owner(caller, call.name, key),
            key=key,
            request=[call.id, call.payload],
            work=lambda: _run(operation, caller, arguments),
        ).value
    except idempotency.KeyReused:
        content = "That idempotency key was first sent with another request."
        raise ProtocolError("idempotency_conflict", content) from None


def _text(value: Any, name: str) -> str:
    if isinstance(value, str) and 0 < len(value) <= MAX_ID_LENGTH:
        return value
    raise ProtocolError("invalid_request", f"{name} must have 1 to {MAX_ID_LENGTH} characters.")


def _owner(caller: Caller, operation: str, key: str) -> str:
    """Return whose a key is. Strangers can share a profile, and could guess a short key."""
    grant = caller.access.grant if caller.access else ""
    is_private = caller.signed or grant or len(key) >= STRONG_KEY_LENGTH
    network = "" if is_private else limits.network(caller.request)
    return f"ucp {operation} {caller.platform.url} {caller.signed} {grant} {network}"


def _run(operation: Operation, caller: Caller, arguments: list[Any]) -> Json:
    capability, agreed = operation.capability, caller.platform.capabilities
    try:
        if capability not in agreed:
            content = f"Your profile does not have {capability} in version {protocol.VERSION}."
            raise Failure(protocol.error("capabilities_incompatible", content))
        return {"ucp": protocol.envelope(capability, agreed), **operation.run(caller, *arguments)}
    except Failure as failure:
        return {
            "ucp": protocol.envelope(capability, agreed, "error"),
            "messages": failure.messages,
            "continue_url": fallback_url(caller.request),
        }
