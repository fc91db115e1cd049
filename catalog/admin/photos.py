"""Uploading, describing and ordering a product's photos."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Max
from django.utils.html import format_html

from catalog import photos
from catalog.admin.base import TableInline
from catalog.models import Photo, Product


def thumbnail(photo: Photo | None) -> str:
    url = photos.thumbnail_url(photo) if photo else ""
    return format_html('<img class="thumbnail" src="{}" alt="" loading="lazy">', url) if url else ""


def state(photo: Photo) -> str:
    if photo.file:
        return ""
    return "Waiting to be fetched." if photo.waiting else photo.problem or "Not fetched."


def prepare(upload: Any) -> None:
    """Resizing is slow, so the view does it before its transaction opens."""
    try:
        upload.copies = photos.render(upload.read(photos.LARGEST_FILE + 1))
    except ValidationError as error:
        upload.problem = f"{upload.name}: {error.messages[0]}"


class PhotosInput(forms.FileInput):
    allow_multiple_selected = True


class PhotosField(forms.FileField):
    """Cleans uploads that `prepare` has seen to their copies."""

    widget = PhotosInput(attrs={"accept": "image/jpeg,image/png,image/webp,image/gif,image/avif"})

    def clean(self, data: list[UploadedFile], initial: Any = None) -> list[dict[int, bytes]]:
        uploads: list[Any] = data or []
        if problems := [upload.problem for upload in uploads if hasattr(upload, "problem")]:
            raise ValidationError(problems)
        return [upload.copies for upload in uploads]


def add_photos(product: Product, uploads: list[dict[int, bytes]]) -> None:
    last = product.photos.aggregate(last=Max("position", default=0))["last"]
    for position, copies in enumerate(uploads, last + 1):
        photo = Photo(product=product, position=min(position, photos.LAST_POSITION))
        photos.attach(photo, copies)
        photo.save()


class PhotoInline(TableInline):
    model = Photo
    fields = ["picture", "position", "alt"]
    readonly_fields = ["picture"]
    verbose_name_plural = "photos, lowest position first"

    def has_add_permission(self, request: Any, obj: Any = None) -> bool:
        return False

    def picture(self, photo: Photo) -> str:
        return thumbnail(photo) or state(photo)
