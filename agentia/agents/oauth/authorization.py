"""A client's request to be linked: checking it, and answering it with her choice."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.db import transaction
from oauth2_provider.oauth2_backends import get_oauthlib_core
from oauthlib.common import add_params_to_uri
from oauthlib.oauth2 import OAuth2Error

from agentia.accounts import staff_scopes
from agentia.agents.oauth import clients, links, scopes
from agentia.agents.oauth.forms import is_safe_redirect
from agentia.agents.oauth.models import Client
from agentia.agents.oauth.resources import Resource
from shop.actors import Actor
from shop.outbound import LOOPBACK

PARAMETERS = "response_type client_id redirect_uri state code_challenge code_challenge_method"
CHALLENGE = re.compile(r"[\w-]{43}", re.ASCII)


class BadAuthorization(Exception):
    """A request cannot be put to her. `back` tells the client why, if its address is known."""

    def __init__(self, reason: str, back: str = "") -> None:
        super().__init__(reason)
        self.back = back


@dataclass(frozen=True)
class Authorization:
    client: Client
    resource: Resource
    issuer: str
    parameters: Mapping[str, str]
    #: The scopes by the client's own names, less those that the resource does not have.
    asked: list[str]

    @property
    def return_host(self) -> str:
        return urlsplit(self.parameters["redirect_uri"]).hostname or ""

    @property
    def is_local(self) -> bool:
        return self.return_host in LOOPBACK

    @property
    def host(self) -> str:
        """The one thing that is known of who asks: who describes it, or who gets the code."""
        return self.client.publisher or self.return_host

    @property
    def offered(self) -> dict[str, Any]:
        """The boxes that she sees, with their words."""
        if self.resource.for_staff:
            return staff_scopes.SCOPES
        asked = scopes.own_names(self.asked)
        return {name: words for name, words in scopes.SCOPES.items() if name in asked}

    @property
    def ticked(self) -> list[str]:
        return list(staff_scopes.DEFAULT if self.resource.for_staff else self.offered)

    def refusal(self, error: str, description: str) -> str:
        """Return the address that tells the client no."""
        told = {"error": error, "error_description": description, "iss": self.issuer}
        state = {"state": self.parameters["state"]} if "state" in self.parameters else {}
        return add_params_to_uri(self.parameters["redirect_uri"], (told | state).items())


def check(actor: Actor, query: Mapping[str, str], resource: Resource, issuer: str) -> Authorization:
    """Return the request that a query makes, or raise `BadAuthorization`."""
    parameters = {name: query[name] for name in PARAMETERS.split() if query.get(name)}
    if not all(value.isprintable() for value in parameters.values()):
        raise BadAuthorization("A parameter holds a control character.")
    try:
        client = clients.find(actor, parameters.get("client_id", ""))
        target = parameters.get("redirect_uri") or client.default_redirect_uri
    except OAuth2Error as error:
        raise BadAuthorization(error.description) from error
    if not is_safe_redirect(target) or not client.redirect_uri_allowed(target):
        raise BadAuthorization("The redirect_uri is not one of this client's.")
    known = (*scopes.SCOPES, *scopes.UCP_SCOPES)
    asked = [name for name in query.get("scope", "").split() if name in known]
    parameters["redirect_uri"] = target
    return Authorization(client, resource, issuer, parameters, asked or list(resource.scopes))


def require_code_flow(authorization: Authorization) -> None:
    """Raise `BadAuthorization` unless the client asks for a code, with PKCE."""
    sent = authorization.parameters
    challenge = sent.get("code_challenge", "")
    if sent.get("response_type") != "code":
        error, reason = "unsupported_response_type", "The response_type must be code."
    elif sent.get("code_challenge_method") != "S256" or not CHALLENGE.fullmatch(challenge):
        error, reason = "invalid_request", "A code_challenge by the method S256 is required."
    else:
        return
    raise BadAuthorization(reason, authorization.refusal(error, reason))


@transaction.atomic
def grant(actor: Actor, authorization: Authorization, granted: Collection[str]) -> str:
    """Link the client, and return the address that gives it its code."""
    client, issuer = authorization.client, authorization.issuer
    offered = authorization.offered
    links.allow(actor.user, client, host=authorization.host, offered=offered, granted=granted)
    # A platform that asked by UCP's names reads its grant by them.
    named = scopes.all_names({*granted}).intersection(authorization.asked)
    headers, _, _ = get_oauthlib_core().server.create_authorization_response(
        f"/?{urlencode(authorization.parameters)}",
        scopes=sorted(named | {*granted} - scopes.own_names(named)),
        credentials={"user": actor.user, "resource": [issuer + authorization.resource.path]},
    )
    return add_params_to_uri(headers["Location"], [("iss", issuer)])
