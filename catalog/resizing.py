"""Any picture becomes WebP in several widths, upright, in sRGB and with no metadata.

This runs under `catalog.capped`, so it holds the full-size picture once and never copies it.
"""

import io
import json
import math
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress

import pi_heif
from PIL import AvifImagePlugin, ExifTags, Image, ImageCms, ImageOps

from catalog import drawings
from catalog.capped import Unreadable

WIDTHS = (360, 720, 1200, 2000)
TALLEST = 3000
#: In whole megapixels, by format. The decoders of WebP and AVIF hold the picture several times.
MAX_MEGAPIXELS = {"JPEG": 50, "PNG": 50, "GIF": 50, "HEIF": 50, "AVIF": 25, "WEBP": 18}
QUALITY = 82
STRIP_PIXELS = 2**20
SIDEWAYS = (5, 6, 7, 8)  # the orientations that swap width and height
LANCZOS = Image.Resampling.LANCZOS
# Decoders report a lack of memory as they do a damaged file.
DAMAGED = "That is not a whole JPEG, PNG, HEIC, WebP, GIF or AVIF file, or it has too many pixels."


def copies(data: bytes) -> bytes:
    """Return JSON of the copies in base64, by width. None is wider than the original."""
    image, found = _open(drawings.to_png(data) if drawings.is_svg(data) else data), {}
    for width in sorted({min(width, image.width) for width in WIDTHS}):
        size = (width, max(1, round(image.height * width / image.width)))
        copy, file = image.resize(size, LANCZOS), io.BytesIO()
        copy.info = {}
        copy.save(file, "WEBP", quality=QUALITY)
        found[width] = b64encode(file.getvalue()).decode()
    return json.dumps(found).encode()


def _open(data: bytes) -> Image.Image:
    # Each thread's stack counts against the cap, and a large machine would start dozens.
    AvifImagePlugin.DEFAULT_MAX_THREADS = 1
    pi_heif.register_heif_opener(decode_threads=1)
    try:
        opened = Image.open(io.BytesIO(data), formats=list(MAX_MEGAPIXELS))
        limit = MAX_MEGAPIXELS.get(str(opened.format), MAX_MEGAPIXELS["JPEG"])  # or phones' MPO
        if opened.width * opened.height // 10**6 > limit:
            raise Unreadable(f"The picture is over {limit} megapixels. Save it smaller.")
        image = _shrunk(opened, data)
    except Image.DecompressionBombError as error:
        raise Unreadable("The picture has too many pixels. Save it smaller.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise Unreadable(DAMAGED) from error
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if profile := image.info.get("icc_profile"):  # dropping it unapplied would shift the colours
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = (
                ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
                or image
            )
    return image.convert(mode)


def _shrunk(opened: Image.Image, data: bytes) -> Image.Image:
    """Return the picture upright and within the largest size, scaled a strip at a time."""
    orientation = opened.getexif().get(ExifTags.Base.Orientation, 1)
    box = (TALLEST, WIDTHS[-1]) if orientation in SIDEWAYS else (WIDTHS[-1], TALLEST)
    scale = min(1, box[0] / opened.width, box[1] / opened.height)
    width, height = (max(1, round(side * scale)) for side in opened.size)
    opened.draft(None, (width, height))  # a JPEG can be decoded at a fraction of its size
    rows = _decode(opened, data)
    small = Image.new(_eight_bit(rows(0, 1)).mode, (width, height))
    ratio = opened.height / height
    step = max(1, int(STRIP_PIXELS / opened.width / ratio))
    reach = math.ceil(3 * ratio)  # the rows that the filter reads beyond a strip's edge
    for top in range(0, height, step):
        bottom = min(top + step, height)
        start, end = top * ratio, min(bottom * ratio, opened.height)
        first, last = max(0, int(start) - reach), min(opened.height, math.ceil(end) + reach)
        strip = _eight_bit(rows(first, last))
        part = (0, start - first, opened.width, end - first)
        small.paste(strip.resize((width, bottom - top), LANCZOS, part), (0, top))
    small.info = {"icc_profile": opened.info.get("icc_profile")}
    small.getexif()[ExifTags.Base.Orientation] = orientation
    opened.close()
    return ImageOps.exif_transpose(small)


def _decode(opened: Image.Image, data: bytes) -> Callable[[int, int], Image.Image]:
    """Return a function that gives the picture's rows from one number up to another."""
    if opened.format != "HEIF":
        opened.load()
        return lambda first, last: opened.crop((0, first, opened.width, last))
    heif = pi_heif.open_heif(data, remove_stride=False)  # Pillow's plug-in would copy it whole
    pixels, mode, stride = heif.data, heif.mode, heif.stride
    return lambda first, last: Image.frombytes(
        mode, (heif.size[0], last - first), pixels[first * stride :], "raw", mode, stride
    )


def _eight_bit(image: Image.Image) -> Image.Image:
    """Return the image in a mode that can be scaled smoothly and saved."""
    if image.mode.startswith("I"):  # Pillow's own conversion takes all above 255 for white
        clear = image.info.get("transparency")
        image = image.point(lambda value: value / 257 + 0.5).convert("L")
        image.info = {} if clear is None else {"transparency": round(clear / 257)}
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")
