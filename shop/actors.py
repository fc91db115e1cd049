"""Who is acting, and in which market. Services take this value in place of a request.

Each way in makes it from what it has: for a browser, that is its cookies.
"""

from dataclasses import dataclass, field
from typing import Any

from django.http import HttpRequest

from shop import markets
from webmcp import limits, page, visitor

GUEST_ORDERS = "orders"  # a key of the browser's session
MAX_GUEST_ORDERS = 20


@dataclass(frozen=True)
class Actor:
    #: An account, or Django's anonymous user.
    user: Any
    #: Names a guest's bag and whatever else is hers. It is safe to store.
    visitor: str
    #: A digest of the client's network, for limits.
    network: str = ""
    #: "page", or the caller of the tool that is running, such as "browser" or "stylist".
    channel: str = "page"
    market: markets.ActiveMarket = field(default_factory=markets.current)
    #: The numbers of the orders that she has placed as a guest, or whose links she has opened.
    guest_orders: tuple[str, ...] = ()
    #: Whether `visitor` has only just been issued, so that nothing is stored under it yet.
    is_new: bool = False
    #: What her token was granted. None for a browser, which may do all that she may.
    scopes: frozenset[str] | None = None
    #: What services have read for her, so that one request reads it once.
    cache: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def email(self) -> str:
        """Her account's address. A guest has none."""
        return getattr(self.user, "email", "")


def actor_of(request: HttpRequest) -> Actor:
    """Return who a browser's request acts for, as of now: it may have signed in or out."""
    earlier: Actor | None = getattr(request, "actor", None)
    actor = request.actor = Actor(  # type: ignore[attr-defined]
        user=request.user,
        visitor=visitor.visitor_id(request),
        network=limits.network(request),
        channel=page.current_caller() or "page",
        guest_orders=tuple(request.session.get(GUEST_ORDERS, ())),
        is_new=visitor.is_new(request),
        cache=earlier.cache if earlier else {},
    )
    return actor


def remember_guest_order(request: HttpRequest, number: str) -> None:
    """Let this browser open that order from now on, by its pages and by its tools."""
    others = [other for other in request.session.get(GUEST_ORDERS, ()) if other != number]
    request.session[GUEST_ORDERS] = [*others[1 - MAX_GUEST_ORDERS :], number]
