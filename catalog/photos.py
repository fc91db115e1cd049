"""Any picture becomes WebP in several widths, upright, in sRGB and with no metadata."""

import hashlib
import io
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image, ImageCms, ImageOps

from catalog.models import Photo

WIDTHS = (360, 720, 1200, 2000)
TALLEST = 3000
LARGEST_FILE = 20 * 2**20
MOST_PIXELS = 50_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
QUALITY = 82
LAST_POSITION = 2**15 - 1


def render(data: bytes) -> dict[int, bytes]:
    """The copies by width, narrowest first. None is wider than the original."""
    image = _open(data)
    copies = {}
    for width in sorted({min(width, image.width) for width in WIDTHS}):
        size = (width, max(1, round(image.height * width / image.width)))
        copy, file = image.resize(size, Image.Resampling.LANCZOS), io.BytesIO()
        copy.info = {}
        copy.save(file, "WEBP", quality=QUALITY)
        copies[width] = file.getvalue()
    return copies


def _open(data: bytes) -> Image.Image:
    if len(data) > LARGEST_FILE:
        raise ValidationError(f"The picture is over {LARGEST_FILE // 2**20} MB.")
    try:
        opened = Image.open(io.BytesIO(data), formats=FORMATS)
        if opened.width * opened.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(opened)
        image.thumbnail((WIDTHS[-1], TALLEST))
    except Image.DecompressionBombError as error:
        raise ValidationError(f"The picture is over {MOST_PIXELS // 10**6} megapixels.") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise ValidationError("That is not a whole JPEG, PNG, WebP, GIF or AVIF file.") from error
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if profile := image.info.get("icc_profile"):  # dropping it unapplied would shift the colours
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = (
                ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
                or image
            )
    return image.convert(mode)


def attach(photo: Photo, copies: dict[int, bytes]) -> None:
    """Store the copies and point the photo at them. The caller saves it."""
    names = {}
    for width, data in copies.items():
        # Named by content, so that browsers may keep them for ever.
        name = f"photos/{hashlib.sha256(data).hexdigest()[:24]}-{width}.webp"
        stored = default_storage.exists(name)
        names[str(width)] = name if stored else default_storage.save(name, ContentFile(data))
    photo.file, photo.renditions = names[str(max(copies))], names
    photo.waiting, photo.problem = False, ""


def thumbnail_url(photo: Photo) -> str:
    name = photo.renditions[min(photo.renditions, key=int)] if photo.renditions else photo.file.name
    return default_storage.url(name) if name else ""
