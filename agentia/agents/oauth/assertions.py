"""A client proves who it is by a JWT that it has signed: `private_key_jwt`, RFC 7523."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import jwt
from django.core.cache import cache

from agentia.agents.oauth import clients
from agentia.agents.oauth.models import Client, digest
from webmcp import limits

TYPE = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
#: The header in which the view tells the validator which audiences an assertion may name.
AUDIENCES = "assertion-audiences"
ALGORITHMS = ("RS256", "PS256", "ES256")
MAX_SECONDS, CLOCK_SKEW = 60 * 60, 60
KEYS_KEPT_SECONDS = 60 * 60
UNUSABLE = (jwt.PyJWTError, AttributeError, KeyError, TypeError, ValueError)


def signer(assertion: str, audiences: Sequence[str]) -> Client | None:
    """Return the client that signed an assertion for this shop. Each assertion counts once."""
    try:
        client_id = jwt.decode(assertion, options={"verify_signature": False})["sub"]
        # Only a linked client has a use for a token, so a stranger's makes the shop fetch nothing.
        client = Client.objects.filter(client_id=client_id, links__isnull=False).first()
        if client is None:
            return None
        claims = jwt.decode(
            assertion,
            _key(client, jwt.get_unverified_header(assertion).get("kid")),
            ALGORITHMS,
            audience=audiences,
            issuer=client.client_id,
            leeway=CLOCK_SKEW,
            options={"require": ["exp", "jti"]},
        )
        if claims["exp"] > time.time() + MAX_SECONDS + CLOCK_SKEW:
            return None
    except UNUSABLE:
        return None
    used = f"assertion:{client.pk}:{digest(claims['jti'])}"
    return client if cache.add(used, True, MAX_SECONDS + 2 * CLOCK_SKEW) else None


def _key(client: Client, key_id: str | None) -> Any:
    """Return a client's public key. An unknown id means that it may have changed its keys."""
    name = f"client-keys:{client.pk}:{digest(client.jwks_uri)}"
    keys = _matching(cache.get(name) if client.jwks_uri else client.jwks, key_id)
    if not keys and client.jwks_uri and not limits.exceeded(name, limit=10, seconds=60):
        with suppress(clients.ClientError):
            published, _ = clients.fetch(client.jwks_uri)
            cache.set(name, published, KEYS_KEPT_SECONDS)
            keys = _matching(published, key_id)
    if not keys:
        raise jwt.InvalidKeyError
    return jwt.PyJWK(keys[0]).key


def _matching(key_set: Any, key_id: str | None) -> list[dict[str, Any]]:
    return [key for key in (key_set or {}).get("keys", []) if key_id in (None, key.get("kid"))]
