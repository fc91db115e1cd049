"""The files that pages, mail, documents and other sites need, made from stored pictures.

A file is named by its content and never deleted, since mail that was sent and documents that were
issued go on showing it.
"""

import hashlib
import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image, ImageChops, ImageOps

from catalog import drawings
from catalog.look import colors
from catalog.look.models import Look
from catalog.pictures import StoredPicture

FOLDER = "look"
#: In pixels: three times what a page shows, and twice what mail does.
PAGE_LOGO, MAIL_LOGO, PRINT_LOGO = (720, 144), (440, 128), (1400, 400)
ICON, TOUCH_ICON, SHARING, MAIL_PICTURE = (96, 96), (180, 180), (1200, 630), (240, 320)
MAX_ICON_RATIO = 1.6
#: A logo is redrawn once this share of it has less than this contrast with its ground.
MAX_LOST_SHARE, MIN_LOGO_CONTRAST = 0.25, 1.6
NEAR_WHITE, NEAR_CLEAR, MIN_PLATE_RANGE = 240, 16, 64  # of 255
LANCZOS = Image.Resampling.LANCZOS


def make(look: Look) -> dict[str, Any]:
    """Store the files of a look, and return them for `Look.files`."""
    files = {}
    for use, image in _images(look):
        data, ending = encode(image, "JPEG" if use == "sharing" else "PNG")
        name = _store(f"{FOLDER}/{hashlib.sha256(data).hexdigest()[:24]}.{ending}", data)
        files[use] = [name, *image.size]
    return files


def _images(look: Look) -> Iterator[tuple[str, Image.Image]]:
    logo = _cut_out(look.logo) if look.logo else None
    shown = logo and _visible(logo, look.background, look.text)
    if logo and shown:
        yield "logo", _within(shown, PAGE_LOGO)
        # On its ground, since a mail program may darken what lies behind a picture.
        small = _within(shown, MAIL_LOGO)
        yield "mail_logo", _centred(small, small.size, look.background, 1)
        yield "print_logo", _within(_visible(logo, colors.WHITE, colors.DEFAULT.ink), PRINT_LOGO)
    mark = shown if shown and max(shown.size) / min(shown.size) <= MAX_ICON_RATIO else None
    if look.icon:
        mark = _visible(_cut_out(look.icon), look.background, look.text)
    if mark:
        share = 1 if _is_opaque(mark) else 0.8
        yield "icon", _centred(mark, ICON, look.background, share)
        yield "touch_icon", _centred(mark, TOUCH_ICON, look.background, share)
    if look.sharing_picture:
        whole = ImageOps.fit(_open(look.sharing_picture.name), SHARING, LANCZOS)
        yield "sharing", _centred(whole, SHARING, look.background, 1)
    elif shown:
        yield "sharing", _centred(shown, SHARING, look.background, 0.5)


def page_logo(look: Look) -> Image.Image:
    """Return the logo as pages would show it, without storing anything."""
    return next(image for use, image in _images(look) if use == "logo")


def for_mail(source: str, ground: str) -> str:
    """Return the name of a photo's JPEG copy, which every mail program can show."""
    name = f"{FOLDER}/mail/{hashlib.sha256(f'{source} {ground}'.encode()).hexdigest()[:24]}.jpg"
    if default_storage.exists(name):
        return name
    photo = _centred(_open(source), MAIL_PICTURE, colors.WHITE, 1)
    toned = ImageChops.multiply(photo, Image.new("RGB", MAIL_PICTURE, ground))  # as pages do
    return _store(name, encode(toned, "JPEG")[0])


def encode(image: Image.Image, kind: str) -> tuple[bytes, str]:
    """Return the image as a PNG or JPEG file, and that file's ending."""
    file = io.BytesIO()
    image.save(file, kind, quality=88)
    return file.getvalue(), "jpg" if kind == "JPEG" else "png"


def _store(name: str, data: bytes) -> str:
    return name if default_storage.exists(name) else default_storage.save(name, ContentFile(data))


def _open(name: str) -> Image.Image:
    with default_storage.open(name) as file:
        data = file.read()
    if name.endswith(".svg"):  # only the demo's own drawings are stored so
        data = drawings.to_png(data, max(MAIL_PICTURE))
    return Image.open(io.BytesIO(data)).convert("RGBA")


def _is_opaque(image: Image.Image) -> bool:
    return not any(image.getchannel("A").histogram()[:255])


def _has_own_ground(image: Image.Image) -> bool:
    """Tell whether it is a mark on a plate, such as white letters on a black square."""
    darkest, lightest = np.percentile(np.asarray(image.convert("L")), [1, 99])
    return _is_opaque(image) and lightest - darkest > MIN_PLATE_RANGE


def _cut_out(picture: StoredPicture) -> Image.Image:
    """Return a logo without its margins, and without its ground if that is white."""
    image = _open(picture.name)
    pixels = np.asarray(image.convert("RGB"), dtype=np.float32)
    darkest = pixels.min(axis=2, keepdims=True)
    corners = darkest[[0, 0, -1, -1], [0, -1, 0, -1]]
    if _is_opaque(image) and corners.min() >= NEAR_WHITE > darkest.min():
        # An edge is the logo's colour mixed with white. Taking the white out leaves no halo.
        inked = np.percentile(darkest[darkest < NEAR_WHITE], 10)
        alpha = ((NEAR_WHITE - darkest) / (NEAR_WHITE - inked)).clip(0, 1)
        color = (NEAR_WHITE - (NEAR_WHITE - pixels) / alpha.clip(0.01)).clip(0, 255)
        image = Image.fromarray(np.dstack([color, alpha * 255]).round().astype(np.uint8))
    return image.crop(image.getchannel("A").point(lambda a: 255 * (a > NEAR_CLEAR)).getbbox())


def _lost_on(ground: str) -> list[int]:
    """Return 255 for each grey that cannot be made out on that ground, and 0 for the others."""
    greys = (f"#{bytes([grey] * 3).hex()}" for grey in range(256))
    return [255 * (colors.contrast(grey, ground) < MIN_LOGO_CONTRAST) for grey in greys]


def _visible(logo: Image.Image, ground: str, ink: str) -> Image.Image:
    """Return the logo, with ink and ground changing places if much of it would be lost."""
    alpha, greys = logo.getchannel("A"), logo.convert("L")
    lost = greys.point(_lost_on(ground))
    if _has_own_ground(logo) or (
        np.asarray(ImageChops.multiply(lost, alpha)).sum()
        < MAX_LOST_SHARE * np.asarray(alpha).sum()
    ):
        return logo
    redrawn = logo.copy()
    redrawn.paste(ground, mask=greys.point(_lost_on(ink)))
    redrawn.paste(ink, mask=lost)
    redrawn.putalpha(alpha)
    return redrawn


def _within(image: Image.Image, box: tuple[float, float]) -> Image.Image:
    scale = min(box[0] / image.width, box[1] / image.height)
    width, height = (max(1, round(side * scale)) for side in image.size)
    return image.resize((width, height), LANCZOS)


def _centred(image: Image.Image, size: tuple[int, int], ground: str, share: float) -> Image.Image:
    """Return the image in the middle of a plain ground, of which it takes up that share."""
    sheet, inner = (
        Image.new("RGB", size, ground),
        _within(image, (size[0] * share, size[1] * share)),
    )
    sheet.paste(inner, ((size[0] - inner.width) // 2, (size[1] - inner.height) // 2), inner)
    return sheet
