"""The page that a call came from, and what a tool asks that page to do."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import urljoin, urlsplit

from django.http import HttpRequest, QueryDict
from django.urls import Resolver404, ResolverMatch, get_script_prefix, resolve

from webmcp.errors import Refusal
from webmcp.registry import SITE, Gate, Tool, in_groups
from webmcp.remote import Remote


@dataclass
class Call:
    """The call in progress: who makes it, and the effects that it has asked for."""

    caller: str
    remote: Remote | None = None
    effects: dict[str, Any] = field(default_factory=dict)
    #: What the person has agreed to, in a call that needed consent.
    confirmed: Any = None


_call: ContextVar[Call | None] = ContextVar("webmcp_call", default=None)
_page: ContextVar["Page | None"] = ContextVar("webmcp_page", default=None)


@contextmanager
def _setting(variable: ContextVar[Any], value: Any) -> Iterator[Any]:
    token = variable.set(value)
    try:
        yield value
    finally:
        variable.reset(token)


def calling(caller: str, remote: Remote | None = None) -> AbstractContextManager[Call]:
    """Run the block as one call, which it yields."""
    return _setting(_call, Call(caller, remote))


def opened(page: "Page") -> AbstractContextManager["Page"]:
    """Make `page_of` give this page within the block."""
    return _setting(_page, page)


def current_call() -> Call:
    """Return the call in progress. Only a tool, or what it calls, may ask."""
    call = _call.get()
    assert call is not None, "No tool is running."
    return call


def current_caller() -> str:
    """Return who calls: "browser", "form", "inspector", a server-side name, or "" for no call."""
    call = _call.get()
    return call.caller if call else ""


def current_remote() -> Remote | None:
    """Return who makes the call in progress, if it is a remote one, which has no page."""
    call = _call.get()
    return call.remote if call else None


def address(path: str) -> str:
    """Return a path as the caller can follow it: with the site's address, for a remote one."""
    if not (remote := current_remote()):
        return path
    is_own = path.startswith("/") and not path.startswith("//")
    return remote.origin + path if is_own else urljoin(remote.origin, path)


def navigate(request: HttpRequest, url: str, *, reload: bool = False) -> None:
    """Take the person to a page. With `reload`, by a full load after the result is delivered."""
    current_call().effects["leave" if reload else "navigate"] = url


def show(request: HttpRequest, url: str) -> None:
    """Like `navigate`, unless the page that is open is marked `data-webmcp-stay`."""
    current_call().effects["show"] = url


def announce(request: HttpRequest, html: str) -> None:
    """Tell the person what has happened. Pass rendered, escaped HTML."""
    current_call().effects["announce"] = str(html)


def prompt(request: HttpRequest, html: str) -> None:
    """Open a dialog for something that only the person may type. The call waits for it."""
    current_call().effects["prompt"] = str(html)


@lru_cache(maxsize=512)
def _resolve(path: str, urlconf: str | None) -> ResolverMatch | None:
    try:
        return resolve(path, urlconf)
    except Resolver404:
        return None


def states_of(request: HttpRequest, items: Iterable[Tool]) -> list[tuple[Tool, Refusal | None]]:
    """Return each tool with the reason why it is unavailable. Each gate is asked once."""
    verdicts: dict[Gate, Refusal | None] = {}
    states = []
    for item in items:
        if item.available not in verdicts:
            verdicts[item.available] = item.available(request)
        states.append((item, verdicts[item.available]))
    return states


class Page:
    """The page being rendered or, during a call, the one that the shim says is open."""

    def __init__(self, request: HttpRequest, url: str) -> None:
        self.request = request
        self.path, _, self._query = url[:2000].partition("?")

    @classmethod
    def calling(cls, request: HttpRequest) -> "Page":
        url = request.headers.get("X-WebMCP-Page")
        if url is None:
            try:
                parts = urlsplit(request.headers.get("Referer", "/"))
            except ValueError:
                parts = urlsplit("/")
            url = f"{parts.path}?{parts.query}"
        return cls(request, url)

    @cached_property
    def match(self) -> ResolverMatch | None:
        if self.path == self.request.path and self.request.resolver_match:
            return self.request.resolver_match
        path = "/" + self.path.removeprefix(get_script_prefix()).removeprefix("/")
        return _resolve(path, getattr(self.request, "urlconf", None))

    @property
    def query(self) -> QueryDict:
        return QueryDict(self._query)

    @property
    def groups(self) -> tuple[str, ...]:
        return getattr(self.match and self.match.func, "webmcp_groups", (SITE,))

    def states(self) -> list[tuple[Tool, Refusal | None]]:
        """Return each of the page's tools, with the reason why it is unavailable."""
        return states_of(self.request, in_groups(self.groups))

    def available(self) -> list[Tool]:
        with opened(self):
            return [
                item
                for item, refusal in self.states()
                if refusal is None and (item.listed is None or item.listed(self.request))
            ]


def page_of(request: HttpRequest) -> Page:
    return _page.get() or Page.calling(request)
