"""Counting how often something happens in a window of time, in Django's default cache."""

import hashlib
import time
from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple, Protocol

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest

from webmcp.remote import remote_of
from webmcp.visitor import visitor_id

IPV6_PREFIX = 56  # what a provider commonly gives to one subscriber
PLATFORM_CROWDS = 10  # how many networks' worth of proven agents' shoppers one network may bring


class Client(Protocol):
    """Whom a limit counts for."""

    @property
    def visitor(self) -> str: ...

    @property
    def network(self) -> str: ...

    @property
    def platform(self) -> str: ...


class Source(NamedTuple):
    #: Empty for a remote caller with neither token nor handle, who counts only in the crowd.
    visitor: str
    network: str
    platform: str = ""


def client_of(request: HttpRequest) -> Client:
    """Return the visitor and the network that a request comes from."""
    if remote := remote_of(request):
        visitor = remote.grant or ("" if remote.is_new else remote.visitor)
        return Source(visitor, network(request), remote.platform)
    return Source(visitor_id(request), network(request))


def network(request: HttpRequest) -> str:
    """Return a digest of the visitor's IPv4 address or IPv6 prefix, which a crowd may share."""
    return _network_digest(request.META.get("REMOTE_ADDR", ""))


@lru_cache(maxsize=4096)
def _network_digest(address: str) -> str:
    if ":" in address and isinstance(parsed := ip_address(address), IPv6Address):
        address = str(parsed.ipv4_mapped or ip_network((int(parsed), IPV6_PREFIX), strict=False))
    return hashlib.sha256(f"{settings.SECRET_KEY} network {address}".encode()).hexdigest()[:32]


def _window(key: str, seconds: int) -> str:
    return f"rate:{key}:{seconds}:{int(time.time() // seconds)}"


def count(key: str, *, seconds: int) -> int:
    """Return how many events `exceeded` has counted in this window."""
    return cache.get(_window(key, seconds), 0)


def exceeded(key: str, *, limit: int, seconds: int) -> bool:
    """Count one event, and tell whether it is past the limit. A limit of 0 is no limit."""
    if not limit:
        return False
    key = _window(key, seconds)
    try:
        return cache.incr(key) > limit
    except ValueError:  # the window's first event, unless another request has just counted one
        return not cache.add(key, 1, seconds * 2) and cache.incr(key) > limit


class Limit:
    """So many events in a window for one visitor, and `crowd` times as many for a network.

    A new cookie or handle is free, hence the network's ceiling. What a visitor is refused does not
    count towards it, so one busy visitor cannot shut out the others behind the same address.
    A proven platform brings many shoppers from few addresses, so it is a crowd of its own, which
    strangers at its addresses cannot use up. An identity is cheap too, so these have a ceiling.
    """

    def __init__(self, name: str, *, each: int, crowd: int, seconds: int) -> None:
        self.name, self.each, self.crowd, self.seconds = name, each, crowd, seconds

    def _counters(self, client: Client) -> list[tuple[str, int]]:
        own = [(f"{self.name}:visitor:{client.visitor}", self.each)] if client.visitor else []
        crowd = self.each * self.crowd
        if not client.platform:
            return [*own, (f"{self.name}:network:{client.network}", crowd)]
        platform = hashlib.sha256(client.platform.encode()).hexdigest()[:16]
        return [
            *own,
            (f"{self.name}:platform:{platform}:{client.network}", crowd * PLATFORM_CROWDS // 2),
            (f"{self.name}:platforms:{client.network}", crowd * PLATFORM_CROWDS),
        ]

    def exceeded(self, client: Client) -> bool:
        """Count one event, and tell whether it is past either limit."""
        return bool(self.each) and any(
            exceeded(key, limit=limit, seconds=self.seconds)
            for key, limit in self._counters(client)
        )

    def reached(self, client: Client) -> bool:
        """Tell whether one more event would be past either limit, without counting it."""
        return bool(self.each) and any(
            count(key, seconds=self.seconds) >= limit for key, limit in self._counters(client)
        )
