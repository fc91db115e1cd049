"""The calling platform's profile: fetched, cached, and matched with the shop's capabilities."""

import hashlib
import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.core.cache import cache

from agentia.agents.ucp import protocol
from agentia.agents.ucp.protocol import Json, ProtocolError
from shop import outbound
from webmcp import limits

MAX_URL_LENGTH = 500
MAX_KEYS = 20
MIN_SECONDS, MAX_SECONDS = 60, 3600  # for which a profile is kept, whatever its server asks
FAILURE_SECONDS = 10
#: Fetches a minute for one network's callers, and for everyone. Cached profiles cost none.
FETCHES_EACH, FETCHES_IN_ALL = 60, 600
URL = re.compile(rf"[!#-\[\]-~]{{1,{MAX_URL_LENGTH}}}")
DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Platform:
    #: The address of its profile, which is its identity.
    url: str
    #: Those that both sides have.
    capabilities: frozenset[str]
    webhook_url: str
    keys: list[Json]

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""


def find(url: object, *, network: str) -> Platform:
    """Return the platform whose profile is at an address."""
    if not (isinstance(url, str) and _host(url)):
        content = "Name your profile's HTTPS address in UCP-Agent, or in meta over MCP."
        raise ProtocolError("invalid_profile_url", content)
    known = cache.get(_key(url)) or _fetch_and_keep(url, network)
    if "error" in known:
        raise ProtocolError(*known["error"])
    return Platform(url, **known)


def refreshed(platform: Platform) -> Platform:
    """Fetch a profile again, as it may have a new key. Once a minute at most for its host."""
    if cache.add(_key(f"refresh {platform.host}"), True, MIN_SECONDS):
        try:
            known, seconds = _fetch(platform.url)
        except ProtocolError:
            return platform
        cache.set(_key(platform.url), known, seconds)
        return Platform(platform.url, **known)
    return platform


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return parts.hostname or "" if URL.fullmatch(url) and "@" not in parts.netloc else ""


def _key(text: str) -> str:
    return f"ucp-profile:{hashlib.sha256(text.encode()).hexdigest()}"


def _fetch_and_keep(url: str, network: str) -> Json:
    budgets = ((f"ucp-profiles:{network}", FETCHES_EACH), ("ucp-profiles", FETCHES_IN_ALL))
    if any(limits.exceeded(key, limit=most, seconds=60) for key, most in budgets):
        raise protocol.too_many()
    try:
        known, seconds = _fetch(url)
    except ProtocolError as refusal:
        known, seconds = {"error": (refusal.code, refusal.content)}, FAILURE_SECONDS
    cache.set(_key(url), known, seconds)
    return known


def _fetch(url: str) -> tuple[Json, int]:
    """Return what the shop needs of a profile, and for how many seconds that holds."""
    try:
        reply = outbound.get(
            url, headers={"Accept": "application/json"}, allowed=outbound.allowed_for_agents()
        )
    except outbound.OutboundError as failed:
        codes = {outbound.Forbidden: "invalid_profile_url", outbound.TooLarge: "profile_malformed"}
        code = codes.get(type(failed), "profile_unreachable")
        raise ProtocolError(code, f"Your profile could not be fetched. {failed}") from None
    try:
        known = _negotiate(json.loads(reply.body))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        content = "Your profile must be JSON with ucp.version, and lists under ucp.capabilities."
        raise ProtocolError("profile_malformed", content) from None
    return known, reply.max_age(MIN_SECONDS, MAX_SECONDS)


def _negotiate(profile: Any) -> Json:
    if not DATE.fullmatch(version := profile["ucp"]["version"]):
        raise ValueError
    if version != protocol.VERSION:
        content = f"Version {version} is not supported. This shop speaks {protocol.VERSION}."
        raise ProtocolError("version_unsupported", content)
    offered = profile["ucp"].get("capabilities") or {}
    shared = {
        name: entry
        for name in protocol.CAPABILITIES
        for entry in offered.get(name, ())
        if entry["version"] == protocol.VERSION
    }
    agreed = frozenset(
        name for name in shared if shared.keys() & (protocol.CAPABILITIES[name] or {name})
    )
    webhook = (shared.get(protocol.ORDER, {}).get("config") or {}).get("webhook_url") or ""
    if webhook and not _host(webhook):
        content = f"Your webhook_url must be an address of up to {MAX_URL_LENGTH} characters."
        raise ProtocolError("profile_malformed", content)
    keys = [key for key in profile.get("keys") or () if isinstance(key, dict)][:MAX_KEYS]
    return {"capabilities": agreed, "webhook_url": webhook, "keys": keys}
