"""The shop's public address, which absolute links, tokens and signatures share."""

from django.conf import settings
from django.http import HttpRequest


def origin_of(request: HttpRequest) -> str:
    """Return the shop's address. Until one is set, it is whichever allowed host was called."""
    return settings.SITE_URL or f"{request.scheme}://{request.get_host()}"
