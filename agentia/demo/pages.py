"""The demo's home page and sample page, which between them have every kind of section."""

import hashlib
from collections.abc import Mapping
from functools import cache
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from agentia.demo.flats import draw
from agentia.demo.flats.scenes import Laid, compose
from agentia.demo.sources import data
from agentia.storefront.pages import editing
from agentia.storefront.pages.content import Content, Pick, Point, Section
from agentia.storefront.pages.models import Page
from catalog.models import Product
from catalog.pictures import StoredPicture


@cache
def _scene(root: str, name: str) -> StoredPicture:
    scene, pieces = data("pages")["scene"][name], {p["slug"]: p for p in data("pieces")["piece"]}
    garments = [
        Laid(draw(pieces[slug]["cut"], pieces[slug]["hex"], view), *place)
        for slug, view, *place in scene["garments"]
    ]
    width, height = scene["size"]
    svg = compose(width, height, scene["ground"], garments).encode()
    file = f"flats/{name}-{hashlib.sha256(svg).hexdigest()[:8]}.svg"
    if not default_storage.exists(file):
        default_storage.save(file, ContentFile(svg))
    return StoredPicture({str(width): file}, width, height)


def pictures() -> dict[str, StoredPicture]:
    """Return the scenes by name. A text names one in braces."""
    root = str(getattr(default_storage, "location", ""))
    return {name: _scene(root, name) for name in data("pages")["scene"]}


def _section(spec: dict[str, Any], products: Mapping[str, int]) -> Section:
    drawn = pictures()
    read: dict[str, Any] = {n: drawn[spec[n]] for n in ("picture", "phone_picture") if n in spec}
    read["text"] = spec.get("text", "").format(**drawn)
    read["focus"] = Point(*spec.get("focus", ()))
    read["picks"] = tuple(
        Pick(products[slug], Point(*mark) if mark else None)
        for slug, *mark in spec.get("picks", ())
    )
    return Section(**spec | read)


def load() -> None:
    products = dict(Product.objects.values_list("slug", "pk"))
    editing.create_home()
    for spec in data("pages")["page"]:
        content = Content(
            title=spec.get("title", ""),
            slug=spec["slug"],
            sections=tuple(_section(section, products) for section in spec["section"]),
            text_pictures=tuple(pictures()[name] for name in spec.get("text_pictures", ())),
        )
        page = Page.objects.filter(slug=content.slug).first() or Page()
        editing.save(page, content, revision=page.revision, live=True)
