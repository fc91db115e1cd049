"""Resizing a picture and storing its copies, whatever it belongs to."""

import json
import logging
import secrets
from base64 import b64decode
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from catalog import capped
from webmcp.errors import Refusal

logger = logging.getLogger(__name__)

FOLDER = "photos"
MAX_FILE_BYTES = 20 * 2**20
#: For a file input. Windows knows no media type for HEIC, hence the endings.
ACCEPTED = "image/jpeg,image/png,image/webp,image/gif,image/avif,image/heic,.heic,.heif"
TOO_LARGE = "The picture needs too much memory. Save it smaller, or as a plain JPEG."


def render(data: bytes) -> dict[int, bytes]:
    """Return a picture's WebP copies by width, narrowest first, or raise `ValidationError`."""
    if len(data) > MAX_FILE_BYTES:
        raise ValidationError(f"The picture is over {MAX_FILE_BYTES // 2**20} MB.")
    try:
        copies = json.loads(capped.run("catalog.resizing.copies", data))
    except capped.Unreadable as error:
        raise ValidationError(str(error)) from error
    except capped.TooLarge as error:
        raise ValidationError(TOO_LARGE) from error
    return {int(width): b64decode(copy) for width, copy in copies.items()}


def save(copies: dict[int, bytes]) -> dict[str, str]:
    """Store all the copies or none, and return their names by width."""
    # A name is never used twice. So browsers may keep a file for ever, and no photo can come to
    # show one that was left half written or is about to be deleted.
    stem = f"{FOLDER}/{secrets.token_hex(12)}"
    names = {str(width): f"{stem}-{width}.webp" for width in copies}
    try:
        for width, data in copies.items():
            default_storage.save(names[str(width)], ContentFile(data))
    except OSError as error:
        logger.exception("A picture could not be stored")
        for name in names.values():
            with suppress(OSError):
                default_storage.delete(name)
        message = f"The picture could not be stored: {error.strerror or 'the storage failed'}."
        raise Refusal("EXECUTION_ERROR", message) from error
    return names
