"""The site that a passkey belongs to: WebAuthn's relying party."""

from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _


class Party(NamedTuple):
    #: The domain that passkeys are made for.
    id: str
    #: Where the page that asks for one is open.
    origin: str

    @property
    def by_name(self) -> str:
        """The same shop's origin at localhost, if this one is a loopback address."""
        parts = urlsplit(self.origin)
        if self.id not in ("127.0.0.1", "::1"):
            return ""
        return f"{parts.scheme}://localhost" + (f":{parts.port}" if parts.port else "")

    @property
    def problem(self) -> str:
        """Why no browser offers passkeys at this origin, or an empty string."""
        if self.by_name:
            message = _("Passkeys do not work at a numeric address. Open the shop at %(url)s.")
            return message % {"url": self.by_name}
        local = self.id.rpartition(".")[2] == "localhost"
        if _is_numeric(self.id) or not (local or self.origin.startswith("https://")):
            return _("Passkeys work only at the shop’s own https address.")
        return ""


def _is_numeric(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def party_of(request: HttpRequest) -> Party:
    """Return the request's relying party. The shop's subdomains share its passkeys."""
    origin = f"{request.scheme}://{request.get_host()}"
    host, own = urlsplit(origin).hostname or "", urlsplit(settings.SITE_URL).hostname
    return Party(own if own and host.endswith(f".{own}") else host, origin)
