"""Fetching a picture from an address that a file gave: public hosts only, within limits."""

import ipaddress
import socket
import time
from urllib.parse import urljoin

import urllib3
from django.core.exceptions import ValidationError

from catalog import picture_files

SECONDS = 20
MAX_REDIRECTS = 3
NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):  # it may be an IPv4 address in a wrapping
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def resolve(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM, flags=socket.AI_ADDRCONFIG)
    return [str(entry[4][0]) for entry in found]


def download(url: str) -> bytes:
    """Return the file at an address, or raise `ValidationError` with a reason for staff."""
    deadline = time.monotonic() + SECONDS
    try:
        for _ in range(MAX_REDIRECTS + 1):
            parts = urllib3.util.parse_url(url)
            with _pool(parts, deadline) as pool:
                headers = {"Host": parts.netloc or "", "User-Agent": "Agentia", "Accept": "image/*"}
                with pool.urlopen(
                    "GET", parts.request_uri, headers=headers, redirect=False, preload_content=False
                ) as response:
                    if not (location := response.get_redirect_location()):
                        return _body(response, deadline)
            url = urljoin(url, location)
    except urllib3.exceptions.TimeoutError as error:
        raise ValidationError("The server did not answer in time.") from error
    except (urllib3.exceptions.HTTPError, OSError, ValueError) as error:
        raise ValidationError("The server cannot be reached.") from error
    raise ValidationError("The address redirects too often.")


def _pool(parts: urllib3.util.Url, deadline: float) -> urllib3.HTTPConnectionPool:
    """Connects to the very address that was checked, so a second look-up cannot differ."""
    if parts.scheme not in ("http", "https") or not parts.host:
        raise ValidationError("The address does not start with http:// or https://.")
    host = parts.host.strip("[]")
    addresses = resolve(host)
    if not all(map(is_public, addresses)):
        raise ValidationError("The address is not public.")
    timeout = urllib3.Timeout(total=max(deadline - time.monotonic(), 0.01))
    if parts.scheme == "http":
        return urllib3.HTTPConnectionPool(addresses[0], parts.port, timeout, retries=False)
    return urllib3.HTTPSConnectionPool(
        addresses[0], parts.port, timeout, retries=False, server_hostname=host, assert_hostname=host
    )


def _body(response: urllib3.BaseHTTPResponse, deadline: float) -> bytes:
    if response.status != 200:
        raise ValidationError(f"The server answered {response.status}.")
    body = bytearray()
    while chunk := response.read1(2**16, decode_content=False):
        body += chunk
        if len(body) > picture_files.MAX_FILE_BYTES:
            raise ValidationError(
                f"The picture is over {picture_files.MAX_FILE_BYTES // 2**20} MB."
            )
        if time.monotonic() > deadline:
            raise urllib3.exceptions.TimeoutError
    return bytes(body)
