"""Requests to addresses that others gave: public hosts only, within limits of size and time."""

import ipaddress
import re
import socket
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPException
from urllib.parse import urljoin

import urllib3
from django.conf import settings
from urllib3.connection import HTTPConnection, HTTPSConnection

SECONDS = 5
MAX_BYTES = 2**18
LOOPBACK = ("localhost", "127.0.0.1", "::1")
NAT64 = ipaddress.ip_network("64:ff9b::/96")
MAX_AGE = re.compile(r'max-age="?([0-9]{1,9})', re.IGNORECASE)


class OutboundError(Exception):
    """A request was refused or failed. Its text is a sentence for staff or a developer."""


class Forbidden(OutboundError):
    """The address is one that the shop does not call, so trying again will not help."""


class TooLarge(OutboundError):
    pass


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]  # in any letter case
    body: bytes

    def max_age(self, shortest: int, longest: int) -> int:
        """Return for how many seconds the reply may be kept: its `max-age`, within these bounds."""
        asked = MAX_AGE.search(self.headers.get("Cache-Control", ""))
        return min(max(int(asked[1]) if asked else 0, shortest), longest)


def allowed_for_agents() -> Collection[str]:
    """Return the private hosts that an agent's address may name: loopback, in the demo alone."""
    return LOOPBACK if settings.DEMO else ()


def get(
    url: str,
    *,
    headers: Mapping[str, str] | None = None,
    seconds: float = SECONDS,
    max_bytes: int = MAX_BYTES,
    redirects: int = 0,
    http: bool = False,
    allowed: Collection[str] = (),
) -> Reply:
    """Return a server's 200 reply, or raise `OutboundError`.

    The address must be public, and HTTPS unless `http` is set. Hosts in `allowed`, as `host` or
    `host:port`, need be neither. `seconds` covers all redirects together.
    """
    deadline = time.monotonic() + seconds
    for _ in range(redirects + 1):
        with _exchange("GET", url, None, headers, deadline, http, allowed) as response:
            if redirects and (location := response.get_redirect_location()):
                url = urljoin(url, location)
                continue
            if response.status != 200:
                raise OutboundError(f"The server answered {response.status}.")
            if len(body := _read(response, max_bytes + 1)) > max_bytes:
                raise TooLarge(f"The answer is over {max_bytes:,} bytes.")
            return Reply(response.status, response.headers, body)
    raise OutboundError("The address redirects too often.")


def post(
    url: str,
    body: bytes,
    *,
    headers: Mapping[str, str] | None = None,
    seconds: float = SECONDS,
    max_bytes: int = 2**10,
    allowed: Collection[str] = (),
) -> Reply:
    """Send a body, and return the reply of any status with its first `max_bytes`.

    The address is guarded as in `get`, and no redirect is followed.
    """
    deadline = time.monotonic() + seconds
    with _exchange("POST", url, body, headers, deadline, False, allowed) as response:
        return Reply(response.status, response.headers, _read(response, max_bytes))


def check(url: str, *, allowed: Collection[str] = ()) -> None:
    """Raise `OutboundError` unless `post` would call this address. Nothing is sent."""
    _target(url, False, allowed)


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):  # it may be an IPv4 address in a wrapping
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def resolve(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM, flags=socket.AI_ADDRCONFIG)
    return [str(entry[4][0]) for entry in found]


def _target(url: str, http: bool, allowed: Collection[str]) -> tuple[urllib3.util.Url, str, str]:
    """Return an address's parts, its host, and the IP address that passed the check."""
    try:
        parts = urllib3.util.parse_url(url)
    except ValueError as error:
        raise Forbidden("That is not an address.") from error
    host = (parts.host or "").strip("[]")
    exempt = host in allowed or parts.netloc in allowed
    schemes = ["http", "https"] if http or exempt else ["https"]
    if parts.scheme not in schemes or not host:
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        raise Forbidden(f"The address does not start with {starts}.")
    try:
        addresses = resolve(host)
    except (OSError, ValueError) as error:
        raise OutboundError("The server cannot be reached.") from error
    if not exempt and not all(map(is_public, addresses)):
        raise Forbidden("The address is not public.")
    return parts, host, addresses[0]


@contextmanager
def _exchange(
    method: str,
    url: str,
    body: bytes | None,
    headers: Mapping[str, str] | None,
    deadline: float,
    http: bool,
    allowed: Collection[str],
) -> Iterator[urllib3.BaseHTTPResponse]:
    """Connect to the very address that was checked, so that a second look-up cannot differ."""
    parts, host, address = _target(url, http, allowed)
    left = max(deadline - time.monotonic(), 0.01)
    connection = (
        HTTPConnection(address, parts.port or 80, timeout=left)
        if parts.scheme == "http"
        else HTTPSConnection(address, parts.port or 443, timeout=left, server_hostname=host)
    )
    sent = {"User-Agent": "Agentia", **(headers or {}), "Host": parts.netloc or ""}
    try:
        with closing(connection), _cut_at(deadline, connection):
            connection.request(
                method, parts.request_uri, body, sent, preload_content=False, decode_content=False
            )
            with connection.getresponse() as response:
                yield response
    except (urllib3.exceptions.HTTPError, HTTPException, OSError, ValueError) as error:
        if time.monotonic() < deadline:
            raise OutboundError("The server cannot be reached.") from error
        raise OutboundError("The server did not answer in time.") from error


@contextmanager
def _cut_at(deadline: float, connection: HTTPConnection) -> Iterator[None]:
    """Connect, and hang up at the deadline: a socket's own timeout restarts with every byte."""
    connection.connect()
    wire, cut = connection.sock, threading.Event()

    def hang_up() -> None:
        cut.set()
        with suppress(OSError):
            socket.socket.shutdown(wire, socket.SHUT_RDWR)

    timer = threading.Timer(deadline - time.monotonic(), hang_up)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
    if cut.is_set():  # what was read may look whole, and is not
        raise TimeoutError


def _read(response: urllib3.BaseHTTPResponse, limit: int) -> bytes:
    body = bytearray()
    while len(body) < limit and (chunk := response.read1(2**16, decode_content=False)):
        body += chunk
    return bytes(body[:limit])
