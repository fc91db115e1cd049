"""For the ways in: whom a request's token acts for, and how to ask for one."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from agentia.accounts.models import User
from agentia.agents.oauth import resources
from agentia.agents.oauth.models import Link, digest
from agentia.agents.oauth.resources import Resource
from agentia.agents.oauth.scopes import all_names, own_names

METADATA_PATH = "/.well-known/oauth-protected-resource"
DESCRIPTIONS = {
    "invalid_token": "Link an account: the access token is missing, expired or ended.",
    "insufficient_scope": "Link the account again, and allow this.",
}


class InvalidToken(Exception):
    """The token is unknown, expired, ended, or for another resource or platform."""


@dataclass(frozen=True)
class Access:
    user: User
    scopes: frozenset[str]
    #: The client's verified host, or else its own name, marked as such.
    agent: str
    #: Stands for the link in the log of calls and in limits.
    grant: str


def token_of(request: HttpRequest) -> str | None:
    """Return the token in the request's `Authorization: Bearer`, or None without that header."""
    scheme, _, token = request.headers.get("Authorization", "").strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def authenticate(request: HttpRequest, resource: Resource, *, profile: str = "") -> Access | None:
    """Return what the request's bearer token grants, or None if it has none. Takes one query.

    `profile` is that of a UCP caller. The first that uses a link is the only one that can.
    """
    if (token := token_of(request)) is None:
        return None
    found = Link.objects.filter(
        client__accesstoken__token_checksum=digest(token),
        client__accesstoken__user=F("user"),
        client__accesstoken__expires__gt=timezone.now(),
    ).annotate(scope=F("client__accesstoken__scope"), audience=F("client__accesstoken__resource"))
    link = found.select_related("user").first()
    if (
        link is None
        or not link.is_current()
        or resource.audiences(request).isdisjoint(link.audience)
        or (resource.for_staff and not link.user.is_staff)
        or (profile and not _claim(link, profile))
    ):
        raise InvalidToken
    granted = all_names(own_names(link.scope.split()) & {*link.scopes})
    return Access(link.user, granted, link.agent, link.grant)


def _claim(link: Link, profile: str) -> bool:
    """Tie a link to a profile, unless it has one, and tell whether it is tied to this one."""
    if link.profile:
        return link.profile == profile
    return bool(Link.objects.filter(pk=link.pk, profile__in=["", profile]).update(profile=profile))


def challenge(
    request: HttpRequest, resource: Resource, *, scopes: Iterable[str] = (), error: str = ""
) -> str:
    """Return a `WWW-Authenticate` value. Without `scopes`, it asks for the resource's own."""
    origin = resources.issuer(request)
    # A client checks that the metadata names the address that it called, or one above it.
    path = request.path if resources.at_path(request.path) == resource else ""
    parameters = {
        "realm": origin,
        **({"error": error, "error_description": DESCRIPTIONS[error]} if error else {}),
        "scope": " ".join(sorted(scopes) or resource.scopes),
        "resource_metadata": origin + METADATA_PATH + (path or resource.path),
    }
    return "Bearer " + ", ".join(f'{name}="{value}"' for name, value in parameters.items())
