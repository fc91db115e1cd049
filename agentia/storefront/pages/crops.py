"""The upright part of a large picture that phones load in place of the whole."""

import io
from dataclasses import replace

from django.core.files.storage import default_storage
from PIL import Image

from agentia.storefront.pages.content import Content, Point, Section
from catalog import pictures
from catalog.pictures import StoredPicture

PHONE_SHAPE = 4 / 5  # as in shop-sections.css


def with_phone_crops(content: Content, earlier: list[Content]) -> Content:
    """Return the content with its crops, made afresh unless an earlier version has them."""
    known = {
        (section.picture.name, section.focus): section.phone_crop
        for version in earlier
        for section in version.sections
        if section.picture and section.phone_crop
    }

    def cropped(section: Section) -> Section:
        picture = section.picture
        if section.kind != "hero" or not picture or section.phone_picture:
            return section
        crop = known.get((picture.name, section.focus)) or _crop(picture, section.focus)
        return replace(section, phone_crop=crop)

    return replace(content, sections=tuple(map(cropped, content.sections)))


def _start(whole: int, part: int, percent: int) -> int:
    """Return where a part starts that is as nearly centred on a point as the edges allow."""
    return min(max(round(whole * percent / 100 - part / 2), 0), whole - part)


def _crop(picture: StoredPicture, focus: Point) -> StoredPicture | None:
    if picture.name.endswith(".svg"):  # a drawing of the demo's, which weighs the same at any size
        return None
    width = max(1, min(picture.width, round(picture.height * PHONE_SHAPE)))
    height = min(picture.height, round(width / PHONE_SHAPE))
    left, top = _start(picture.width, width, focus.x), _start(picture.height, height, focus.y)
    with default_storage.open(picture.name) as file:
        part = Image.open(file).crop((left, top, left + width, top + height))
    data = io.BytesIO()
    part.save(data, "PNG", compress_level=1)
    return pictures.store(data.getvalue())
