"""Who is calling: a platform, which may have signed, and perhaps a shopper's linked account."""

from dataclasses import dataclass, replace

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest

from agentia.agents.oauth import bearer, resources
from agentia.agents.ucp import platforms, protocol, signatures
from agentia.agents.ucp.models import Session
from agentia.agents.ucp.platforms import Platform
from agentia.agents.ucp.protocol import ProtocolError
from shop import actors
from shop.actors import Actor
from shop.origin import origin_of
from webmcp import limits


@dataclass
class Caller:
    request: HttpRequest
    platform: Platform
    signed: bool
    access: bearer.Access | None
    #: That of the operation which it has called.
    capability: str

    @property
    def origin(self) -> str:
        return origin_of(self.request)

    @property
    def actor(self) -> Actor:
        """The buyer: an account whose token allows this capability, or else a guest."""
        actor = actors.actor_of(self.request)
        return actor if self.is_linked else replace(actor, user=AnonymousUser())

    @property
    def is_linked(self) -> bool:
        return bool(self.access and protocol.SCOPES.get(self.capability) in self.access.scopes)

    def has(self, capability: str) -> bool:
        return capability in self.platform.capabilities

    def began(self, session: Session) -> bool:
        """Tell whether this is the session's platform, proven as well as it was then."""
        return session.platform == self.platform.url and (self.signed or not session.signed)

    def require_account(self) -> None:
        """Refuse, with a challenge to link an account, unless its token allows this capability."""
        scope = protocol.SCOPES[self.capability]
        if not self.access:
            raise _challenge(self.request, "identity_required", scope)
        if not self.is_linked:
            raise _challenge(self.request, "insufficient_scope", scope, "insufficient_scope")

    def require_membership(self) -> None:
        if settings.MEMBERS_ONLY:
            self.require_account()


def _challenge(request: HttpRequest, code: str, scope: str, error: str = "") -> ProtocolError:
    header = bearer.challenge(request, resources.UCP, scopes=[scope] if scope else [], error=error)
    content = f"Link the shopper's account{f' with the scope {scope}' if scope else ''}."
    return ProtocolError(code, content, headers={"WWW-Authenticate": header})


def identify(request: HttpRequest, profile_url: object, capability: str, *, handle: str) -> Caller:
    """Return the caller, and bind the request to it. Limits count a guest's calls by `handle`."""
    platform = platforms.find(profile_url, network=limits.network(request))
    signed = signatures.is_signed(request, platform, origin_of(request))
    try:
        access = bearer.authenticate(request, resources.UCP, profile=platform.url)
    except bearer.InvalidToken:
        scope = protocol.SCOPES.get(capability, "")
        raise _challenge(request, "identity_required", scope, "invalid_token") from None
    unproven = access.agent if access else f"{platform.host[:60]} (unverified)"
    actors.bind(
        request,
        channel=protocol.CHANNEL,
        agent=platform.host if signed else unproven,
        platform=platform.host if signed else "",
        handle=handle,
        user=access and access.user,
        grant=access.grant if access else "",
        scopes=access.scopes if access else (),
    )
    return Caller(request, platform, signed, access, capability)
