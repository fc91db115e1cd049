"""Uploading a product's photos."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from hashlib import sha256
from typing import Any, NamedTuple

from django import forms
from django.core import signing
from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils import timezone

from catalog import photos, picture_files
from catalog.models import Photo, Product
from catalog.tasks import delete_files

#: How long a form that had an error can still add the photos that were chosen in it.
KEPT = timedelta(days=7)


class StoredUpload(NamedTuple):
    """A chosen photo whose copies are stored, and which no product has yet."""

    name: str
    digest: str
    file: str
    renditions: dict[str, str]
    stored_at: float

    def photo(self, **fields: Any) -> Photo:
        return Photo(file=self.file, renditions=self.renditions, **fields)

    def url(self) -> str:
        return photos.thumbnail_url(self.photo())

    def token(self) -> str:
        """Return what a form that is shown again carries in place of the file."""
        return signing.dumps(self, salt=__name__, compress=True)


@contextmanager
def preparing(uploads: list[Any]) -> Iterator[None]:
    """Resize and store uploads before the view's transaction opens, since that is slow.

    Files that the view does not use are deleted once no form can ask for them any more.
    """
    for upload in uploads:
        upload.outcome = _store(upload)
    try:
        yield
    finally:
        stored = [upload.outcome for upload in uploads if isinstance(upload.outcome, StoredUpload)]
        used = Photo.objects.filter(file__in=[upload.file for upload in stored])
        if used.count() < len(stored):
            names = [name for upload in stored for name in upload.renditions.values()]
            delete_files.using(run_after=timezone.now() + KEPT + timedelta(hours=1)).enqueue(names)


def _store(upload: Any) -> StoredUpload | ValidationError:
    photo, data = Photo(), upload.read(picture_files.MAX_FILE_BYTES + 1)
    try:
        photos.attach(photo, picture_files.render(data))
    except ValidationError as error:
        return ValidationError(f"{upload.name}: {error.messages[0]}")
    digest, now = sha256(data).hexdigest(), time.time()
    return StoredUpload(upload.name, digest, str(photo.file), photo.renditions, now)


def _kept(token: str) -> StoredUpload | ValidationError:
    upload = StoredUpload(*signing.loads(token, salt=__name__))
    if time.time() - upload.stored_at > KEPT.total_seconds():
        return ValidationError(f"{upload.name} was chosen too long ago. Choose it again.")
    return upload


class PhotosInput(forms.FileInput):
    """Takes several files, and lists those that were chosen before the form had an error."""

    allow_multiple_selected = True
    template_name = "admin/catalog/product/photos_input.html"

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[Any]:
        kept = []
        for token in data.getlist(f"{name}_kept"):
            with suppress(signing.BadSignature):
                kept.append(_kept(token))
        return [*kept, *(upload.outcome for upload in files.getlist(name))]

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"kept": _stored(value or [])}


def _stored(outcomes: list[Any]) -> list[StoredUpload]:
    """Return the good ones, each picture once, even if it was chosen again after an error."""
    return list({o.digest: o for o in outcomes if isinstance(o, StoredUpload)}.values())


class PhotosField(forms.FileField):
    """Cleans uploads that `preparing` has seen to a list of `StoredUpload`."""

    widget = PhotosInput(attrs={"accept": picture_files.ACCEPTED})

    def clean(self, data: list[Any], initial: Any = None) -> list[StoredUpload]:
        if problems := [outcome for outcome in data if isinstance(outcome, ValidationError)]:
            raise ValidationError(problems)
        return _stored(data)

    def bound_data(self, data: Any, initial: Any) -> Any:
        return data

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(data)


def add_photos(product: Product, uploads: list[StoredUpload]) -> None:
    last = product.photos.aggregate(last=Max("position", default=0))["last"]
    for position, upload in enumerate(uploads, last + 1):
        upload.photo(product=product, position=min(position, photos.LAST_POSITION)).save()
