"""The ways in that take a token. A token is good at the one it was asked for, in this shop."""

from dataclasses import dataclass

from django.http import HttpRequest

from agentia.accounts import staff_scopes
from agentia.agents.oauth import scopes
from shop import languages
from shop.origin import origin_of


@dataclass(frozen=True)
class Resource:
    path: str
    #: What its metadata lists, and what is asked of her when a client names no scope.
    scopes: tuple[str, ...]
    for_staff: bool = False

    def url(self, request: HttpRequest) -> str:
        return issuer(request) + self.path

    def audiences(self, request: HttpRequest) -> set[str]:
        """Return the resources whose tokens are good here."""
        return {self.url(request)} if self.for_staff else {self.url(request), SHOP.url(request)}


#: Every way in for shoppers. A client that names no resource gets this one.
SHOP = Resource("", (*scopes.SCOPES, *scopes.UCP_SCOPES))
MCP = Resource("/mcp", tuple(scopes.SCOPES))
UCP = Resource("/ucp", tuple(scopes.UCP_SCOPES))
STAFF = Resource("/admin/mcp", staff_scopes.DEFAULT, for_staff=True)
BY_PATH = {resource.path: resource for resource in (SHOP, MCP, UCP, STAFF)} | {"/ucp/mcp": UCP}


def issuer(request: HttpRequest) -> str:
    """Return the authorization server's identifier, which is the shop's address."""
    return origin_of(request)


def at_path(path: str) -> Resource | None:
    """Return the resource at a path, which may have a language's prefix and a last slash."""
    return BY_PATH.get(languages.split(path)[1].removesuffix("/"))


def at_url(request: HttpRequest, url: str) -> Resource | None:
    origin = issuer(request).lower()
    return at_path(url[len(origin) :]) if url.lower().startswith(origin) else None
