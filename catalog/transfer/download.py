"""Fetching a picture from an address that a file gave."""

from django.core.exceptions import ValidationError

from catalog import picture_files
from shop import outbound

SECONDS = 20
MAX_REDIRECTS = 3


def download(url: str) -> bytes:
    """Return the file at an address, or raise `ValidationError` with a reason for staff."""
    limit = picture_files.MAX_FILE_BYTES
    try:
        return outbound.get(
            url,
            headers={"Accept": "image/*"},
            seconds=SECONDS,
            max_bytes=limit,
            redirects=MAX_REDIRECTS,
            http=True,
        ).body
    except outbound.TooLarge as error:
        raise ValidationError(f"The picture is over {limit // 2**20} MB.") from error
    except outbound.OutboundError as error:
        raise ValidationError(str(error)) from error
