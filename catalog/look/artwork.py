"""The files that pages, mail, documents and other sites need, made from stored pictures.

A file is named by its content and never deleted, since mail that was sent and documents that were
issued go on showing it.
"""

import hashlib
import io
from collections.abc import Iterator
from typing import Any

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
#: A logo is redrawn in the text's colour unless this share of it has this contrast.
MIN_VISIBLE_SHARE, MIN_LOGO_CONTRAST = 0.03, 1.8
NEAR_WHITE, NEAR_CLEAR = 240, 16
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


def _cut_out(picture: StoredPicture) -> Image.Image:
    """Return a logo without its margins, and without its ground if that is white."""
    image = _open(picture.name)
    red, green, blue, _ = image.split()
    darkest = ImageChops.darker(red, ImageChops.darker(green, blue))
    corners: list[Any] = [darkest.getpixel((x, y)) for x in (0, -1) for y in (0, -1)]
    if _is_opaque(image) and min(corners) >= NEAR_WHITE:
        image.putalpha(darkest.point(lambda value: min(255, max(0, NEAR_WHITE - value) * 3)))
    return image.crop(image.getchannel("A").point(lambda a: 255 * (a > NEAR_CLEAR)).getbbox())


def _visible(logo: Image.Image, ground: str, ink: str) -> Image.Image:
    """Return the logo, redrawn in the ink if it would be lost on that ground."""
    alpha = logo.getchannel("A")
    greys = logo.convert("L").histogram(alpha.point(lambda a: 255 * (a > 255 - NEAR_CLEAR)))
    seen = sum(
        count
        for grey, count in enumerate(greys)
        if colors.contrast("#" + f"{grey:02x}" * 3, ground) >= MIN_LOGO_CONTRAST
    )
    if _is_opaque(logo) or seen > MIN_VISIBLE_SHARE * sum(greys):
        return logo
    redrawn = Image.new("RGBA", logo.size, ink)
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
