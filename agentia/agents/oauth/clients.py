"""Getting to know a client: by its registration (RFC 7591), or by its metadata document."""

import json
import secrets
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.utils import timezone
from oauthlib.oauth2.rfc6749.errors import CustomOAuth2Error

from agentia.agents.oauth.forms import PLAIN_URL, ClientForm
from agentia.agents.oauth.models import Client, digest
from shop import outbound
from shop.actors import Actor
from webmcp import limits

MAX_DOCUMENT_BYTES = 2**14
MAX_ID_LENGTH = 255
MIN_AGE, MAX_AGE = 5 * 60, 24 * 60 * 60
#: How long a client that nobody links is remembered.
UNLINKED_KEPT = timedelta(days=7)
#: An hour's registrations from one network, where a platform may have many users, and in all.
NETWORK_REGISTRATIONS, ALL_REGISTRATIONS = 120, 2000
FETCHES = limits.Limit("client-documents", each=10, crowd=3, seconds=60)


class ClientError(CustomOAuth2Error):
    """What is wrong with a client, for its developer."""

    def __init__(
        self, description: str, error: str = "invalid_client_metadata", status: int = 400
    ) -> None:
        super().__init__(error, description=description, status_code=status)


def register(body: bytes, *, network: str) -> dict[str, Any]:
    """Store a new client, and return what it is told of itself."""
    form = _checked({"token_endpoint_auth_method": "client_secret_basic"} | _parse(body))
    counters = {f"register:{network}": NETWORK_REGISTRATIONS, "register": ALL_REGISTRATIONS}
    if any(limits.exceeded(key, limit=n, seconds=60 * 60) for key, n in counters.items()):
        raise ClientError("Too many registrations. Try in an hour.", "temporarily_unavailable", 429)
    secret = secrets.token_urlsafe(32)
    client = Client.objects.create(
        **_columns(form, secret),
        registration_source=Client.RegistrationSource.DCR,
        kept_until=timezone.now() + UNLINKED_KEPT,
    )
    told = {name: value for name, value in form.cleaned_data.items() if value} | {
        "client_id": client.client_id,
        "client_id_issued_at": int(client.created.timestamp()),
        "response_types": ["code"],
    }
    if form.cleaned_data["token_endpoint_auth_method"].startswith("client_secret"):
        told |= {"client_secret": secret, "client_secret_expires_at": 0}
    return told


def find(actor: Actor, client_id: str) -> Client:
    """Return a client. One whose id is an address is read from there, unless the copy is fresh."""
    client = Client.objects.filter(client_id=client_id).first()
    if client and (not client.publisher or client.cimd_expires_at > timezone.now()):
        return client
    if not PLAIN_URL.fullmatch(client_id):
        raise ClientError("This client_id is not registered. Register again.", "invalid_client")
    segments = urlsplit(client_id).path.split("/")
    if not any(segments) or {".", ".."} & {*segments} or len(client_id) > MAX_ID_LENGTH:
        raise ClientError(
            f"A client_id needs a plain path, and {MAX_ID_LENGTH} characters at most."
        )
    if FETCHES.exceeded(actor):
        raise ClientError("Too many clients. Try in a minute.", "temporarily_unavailable", 429)
    return _read_document(client_id)


def fetch(url: str) -> tuple[dict[str, Any], int]:
    """Return the JSON object at a client's address, and for how many seconds it may be kept."""
    try:
        reply = outbound.get(
            url,
            headers={"Accept": "application/json"},
            max_bytes=MAX_DOCUMENT_BYTES,
            allowed=outbound.allowed_for_agents(),
        )
    except outbound.OutboundError as error:
        raise ClientError(f"The client's document cannot be read. {error}") from error
    return _parse(reply.body), reply.max_age(MIN_AGE, MAX_AGE)


def _read_document(client_id: str) -> Client:
    document, age = fetch(client_id)
    if document.get("client_id") != client_id:
        raise ClientError("The document's client_id is not its own address.")
    form = _checked({"token_endpoint_auth_method": "none"} | document)
    method = form.cleaned_data["token_endpoint_auth_method"]
    if method.startswith("client_secret") or "client_secret" in document:
        raise ClientError("A client with a public document cannot have a secret.")
    columns = _columns(form, secrets.token_urlsafe(32)) | {
        "registration_source": Client.RegistrationSource.CIMD,
        "cimd_expires_at": timezone.now() + timedelta(seconds=age),
        "kept_until": timezone.now() + UNLINKED_KEPT,
    }
    return Client.objects.update_or_create(client_id=client_id, defaults=columns)[0]


def _parse(body: bytes) -> dict[str, Any]:
    try:
        data = json.loads(body, parse_constant=str) if len(body) <= MAX_DOCUMENT_BYTES else None
        # No database stores a null, half a character or an infinite number.
        plain = rb"\u0000" not in json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        plain = False
    if not plain or not isinstance(data, dict):
        raise ClientError(f"It must be a JSON object of up to {MAX_DOCUMENT_BYTES:,} bytes.")
    return {name: value for name, value in data.items() if value is not None}


def _checked(data: dict[str, Any]) -> ClientForm:
    form = ClientForm(data)
    if form.has_error("redirect_uris"):
        raise ClientError(form.problem(), "invalid_redirect_uri")
    if form.errors:
        raise ClientError(form.problem())
    return form


def _columns(form: ClientForm, secret: str) -> dict[str, Any]:
    data = form.cleaned_data
    methods = [data["token_endpoint_auth_method"], *data["token_endpoint_auth_methods_supported"]]
    public = "none" in methods
    return {
        "name": data["client_name"],
        "redirect_uris": " ".join(data["redirect_uris"]),
        "authorization_grant_type": Client.GRANT_AUTHORIZATION_CODE,
        "client_type": Client.CLIENT_PUBLIC if public else Client.CLIENT_CONFIDENTIAL,
        # The library would use the slow password hasher, at any stranger's request.
        "client_secret": "" if methods[0] == "none" else digest(secret),
        "hash_client_secret": False,
        "jwks_uri": data["jwks_uri"],
        "jwks": data["jwks"] or {},
    }
