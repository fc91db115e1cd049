"""HTTP message signatures (RFC 9421): checking a platform's, and making the shop's own."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Any

import http_sf
import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from http_message_signatures import (
    ContentDigest,
    HTTPMessageSignaturesException,
    HTTPMessageSigner,
    HTTPMessageVerifier,
    MappingKeyResolver,
    algorithms,
)

from agentia.agents.ucp import platforms
from agentia.agents.ucp.platforms import Platform
from agentia.agents.ucp.protocol import Json, ProtocolError

ALGORITHMS: dict[str, Any] = {
    "P-256": algorithms.ECDSA_P256_SHA256,
    "P-384": algorithms.ECDSA_P384_SHA384,
    "Ed25519": algorithms.ED25519,
}
TARGET = ("@method", "@authority", "@path")
#: A signature must cover each of these that its request has.
COVERED_HEADERS = ("ucp-agent", "signature-agent", "idempotency-key")
TAGS = (None, "web-bot-auth")
MAX_SIGNATURES = 4
MAX_AGE = timedelta(days=1)


@dataclass
class Message:
    method: str
    url: str
    headers: dict[str, str]


class Verifier(HTTPMessageVerifier):
    require_created = False  # UCP leaves replays to the idempotency key
    max_clock_skew = timedelta(minutes=1)


def is_signed(request: HttpRequest, platform: Platform, origin: str) -> bool:
    """Tell whether the platform has signed a request. A signature that is wrong is refused."""
    if not ("Signature" in request.headers or "Signature-Input" in request.headers):
        return False
    headers = {name.lower(): value for name, value in request.headers.items()}
    refusal = None
    for parameters, alone in _signatures(headers):
        message = Message(str(request.method), origin + request.get_full_path(), headers | alone)
        try:
            _verify(message, request.body, parameters, platform)
        except ProtocolError as error:
            refusal = refusal or error
        else:
            return True
    if refusal:
        raise refusal
    return False


def _signatures(headers: Mapping[str, str]) -> Iterator[tuple[Json, dict[str, str]]]:
    """Yield the parameters of each signature that is meant for UCP, and its own two headers."""
    if not headers.keys() >= {"signature", "signature-input"}:
        raise ProtocolError("signature_missing", "Send both Signature and Signature-Input.")
    try:
        fields: dict[str, Any] = {
            name: http_sf.parse(headers[name].encode(), tltype="dictionary")
            for name in ("signature-input", "signature")
        }
        for label, (_, parameters) in list(fields["signature-input"].items())[:MAX_SIGNATURES]:
            if parameters.get("tag") in TAGS:
                alone = {name: http_sf.ser({label: field[label]}) for name, field in fields.items()}
                yield parameters, alone
    except (ValueError, KeyError):
        raise ProtocolError("signature_invalid", "The signature's headers are malformed.") from None


def _verify(message: Message, body: bytes, parameters: Json, platform: Platform) -> None:
    key_id = parameters.get("keyid")
    jwk = _published(platform, key_id) or _published(platforms.refreshed(platform), key_id)
    if jwk is None or (parameters.get("tag") and key_id != thumbprint(jwk)):
        raise ProtocolError("key_not_found", "Your profile has no signing key with that keyid.")
    try:
        algorithm, key = ALGORITHMS[jwk["crv"]], jwt.PyJWK(jwk).key
    except (jwt.PyJWTError, KeyError, TypeError, ValueError):
        content = f"Sign with a key on one of these curves: {', '.join(ALGORITHMS)}."
        raise ProtocolError("algorithm_unsupported", content) from None
    required = [*TARGET, *(name for name in COVERED_HEADERS if name in message.headers)]
    required += ["@query"] if "?" in message.url else []
    if body:
        required += ["content-digest", "content-type"]
        _check_digest(message, body)
    keys = MappingKeyResolver(public_keys={str(key_id): key}, private_keys={})
    try:
        [result] = Verifier(signature_algorithm=algorithm, key_resolver=keys).verify(
            message, max_age=MAX_AGE if "created" in parameters else None
        )
    except HTTPMessageSignaturesException:
        raise ProtocolError("signature_invalid", "The signature is wrong or too old.") from None
    # Web Bot Auth covers one member of Signature-Agent. Any other field must be covered whole.
    covered = {
        "signature-agent" if name.startswith('"signature-agent"') else name.strip('"')
        for name in result.covered_components
    }
    if missing := [name for name in required if name not in covered]:
        raise ProtocolError("signature_invalid", f"The signature must cover {', '.join(missing)}.")


def _published(platform: Platform, key_id: object) -> Json | None:
    for key in platform.keys:
        may_verify = key.get("use", "sig") == "sig" and "verify" in str(
            key.get("key_ops", "verify")
        )
        if key_id and key.get("kid") == key_id and may_verify:
            return key
    return None


def _check_digest(message: Message, body: bytes) -> None:
    try:
        ContentDigest.verify(message.headers.get("content-digest", ""), body)
    except HTTPMessageSignaturesException:
        raise ProtocolError("digest_mismatch", "Content-Digest is not the body's.") from None


def thumbprint(jwk: Json) -> str:
    """Return a key's RFC 7638 thumbprint."""
    members = {name: jwk[name] for name in ("crv", "kty", "x", "y") if name in jwk}
    text = json.dumps(members, separators=(",", ":"))
    return urlsafe_base64_encode(hashlib.sha256(text.encode()).digest())


@cache
def _own_key(secret: str) -> tuple[ec.EllipticCurvePrivateKey, Json]:
    """Derive the shop's key from its secret, so that every node has the same and none is stored."""
    seed = salted_hmac("ucp.signing-key", "", secret, algorithm="sha256").digest()
    key = ec.derive_private_key(int.from_bytes(seed) // 2 + 1, ec.SECP256R1())  # below its order
    jwk = jwt.algorithms.ECAlgorithm.to_jwk(key.public_key(), as_dict=True)
    return key, {"kid": thumbprint(jwk), **jwk, "use": "sig", "alg": "ES256"}


def public_key() -> Json:
    return _own_key(settings.SECRET_KEY)[1]


def sign(url: str, body: bytes, headers: dict[str, str]) -> dict[str, str]:
    """Return a POST's headers, with a signature of its target, its body and all of them."""
    message = Message("POST", url, dict(headers))
    covered = [*TARGET, *(["@query"] if "?" in url else []), *map(str.lower, headers)]
    _sign(message, covered, body)
    return message.headers


def sign_reply(response: HttpResponse) -> HttpResponse:
    """Add a signature of a reply's status and body."""
    # Compressing it would break the digest. These keep GZipMiddleware and proxies from doing so.
    response["Content-Encoding"] = "identity"
    response["Cache-Control"] += ", no-transform"
    _sign(response, ["@status", "content-type"], response.content)
    return response


def _sign(message: Message | HttpResponse, covered: list[str], body: bytes) -> None:
    key, jwk = _own_key(settings.SECRET_KEY)
    HTTPMessageSigner(
        signature_algorithm=algorithms.ECDSA_P256_SHA256,
        key_resolver=MappingKeyResolver(public_keys={}, private_keys={jwk["kid"]: key}),
    ).sign(
        message,
        key_id=jwk["kid"],
        label="sig1",
        include_alg=False,
        covered_component_ids=covered,
        body=body,
    )
