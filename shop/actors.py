"""Who is acting, and in which market. Services take this value in place of a request.

Each way in makes it from what it has: for a browser, that is its cookies, and for a remote agent
the token or handle that `bind` was given.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.http import HttpRequest

from shop import markets
from shop.origin import origin_of
from webmcp import limits, page, remote, visitor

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
    #: "page", a remote way in such as "mcp", or the caller of the tool that is running.
    channel: str = "page"
    market: markets.ActiveMarket = field(default_factory=markets.current)
    #: The numbers of the orders that she has placed as a guest, or whose links she has opened.
    guest_orders: tuple[str, ...] = ()
    #: Whether `visitor` has only just been issued, so that nothing is stored under it yet.
    is_new: bool = False
    #: What her token was granted. None for a browser, which may do all that she may.
    scopes: frozenset[str] | None = None
    is_remote: bool = False
    #: A remote agent's name, and its platform if that is proven: see `webmcp.remote.Remote`.
    agent: str = ""
    platform: str = ""
    #: What services have read for her, so that one request reads it once.
    cache: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def email(self) -> str:
        """Her account's address. A guest has none."""
        return getattr(self.user, "email", "")


def actor_of(request: HttpRequest) -> Actor:
    """Return who a request acts for, as of now: a browser may have signed in or out."""
    earlier: Actor | None = getattr(request, "actor", None)
    far = remote.remote_of(request)
    actor = request.actor = Actor(  # type: ignore[attr-defined]
        user=request.user,
        visitor=visitor.visitor_id(request),
        network=limits.network(request),
        channel=far.channel if far else page.current_caller() or "page",
        guest_orders=tuple(request.session.get(GUEST_ORDERS, ())),
        is_new=visitor.is_new(request),
        scopes=far.scopes if far else None,
        is_remote=far is not None,
        agent=far.agent if far else "",
        platform=far.platform if far else "",
        cache=earlier.cache if earlier else {},
    )
    return actor


def bind(
    request: HttpRequest,
    *,
    channel: str,
    agent: str = "",
    handle: str = "",
    user: Any = None,
    grant: str = "",
    scopes: Iterable[str] = (),
    platform: str = "",
    country: str = "",
    **approval: Any,
) -> remote.Remote:
    """Make a request a remote agent's, whatever cookies came with it, in a country's market.

    With `user` it acts for that account, by the token that `grant` names. Otherwise it acts for
    the guest of a checked `handle`, or for a new guest, whose handle the returned value holds.
    `approval` may set the `approval_route` and `approval_seconds` of its links.
    """
    is_new = not (user or handle)
    handle = remote.new_handle() if is_new else handle
    caller = remote.Remote(
        channel=channel,
        visitor=remote.visitor_of(f"grant {grant} of {user.pk}" if user else handle),
        origin=origin_of(request),
        agent=remote.agent_name(agent),
        grant=grant,
        scopes=frozenset(scopes),
        platform=platform,
        handle=handle,
        is_new=is_new,
        country=country,
        **approval,
    )
    remote.bind(request, caller, user)
    request.chosen_country = ""  # type: ignore[attr-defined]
    markets.activate(markets.for_country(country))
    return caller


def remember_guest_order(request: HttpRequest, number: str) -> None:
    """Let this browser open that order from now on, by its pages and by its tools."""
    others = [other for other in request.session.get(GUEST_ORDERS, ()) if other != number]
    request.session[GUEST_ORDERS] = [*others[1 - MAX_GUEST_ORDERS :], number]
