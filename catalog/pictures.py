"""Pictures that belong to no product, such as a page's, resized and stored as photos are."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from django import forms
from django.apps import apps
from django.core import signing
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import models
from PIL import Image

from catalog import picture_files

SIGNER_SALT = "catalog.pictures"
LOST = "That picture is no longer stored. Choose it again."


@dataclass(frozen=True)
class StoredPicture:
    #: The names of its files, by width.
    renditions: dict[str, str]
    width: int
    height: int

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        """The name of the largest file."""
        return self.renditions[max(self.renditions, key=int)]

    @property
    def url(self) -> str:
        return default_storage.url(self.name)

    @property
    def thumbnail_url(self) -> str:
        return default_storage.url(self.renditions[min(self.renditions, key=int)])

    @property
    def srcset(self) -> str:
        widths = sorted(self.renditions, key=int)
        return ", ".join(f"{default_storage.url(self.renditions[w])} {w}w" for w in widths)

    def token(self) -> str:
        """Return what a form carries in place of the file. A picture has one token."""
        value = [sorted(self.renditions.items()), self.width, self.height]
        return signing.Signer(salt=SIGNER_SALT).sign_object(value, compress=True)

    @classmethod
    def from_token(cls, token: str) -> "StoredPicture | None":
        try:
            renditions, width, height = signing.Signer(salt=SIGNER_SALT).unsign_object(token)
        except signing.BadSignature:
            return None
        return cls(dict(renditions), width, height)


def store(data: bytes) -> StoredPicture:
    """Resize and store a picture, or raise `ValidationError`. It takes up to a few seconds."""
    copies = picture_files.render(data)
    return StoredPicture(
        picture_files.save(copies), *Image.open(io.BytesIO(copies[max(copies)])).size
    )


class PictureInput(forms.Widget):
    """Uploads a picture as soon as it is chosen, and holds its token from then on."""

    template_name = "admin/catalog/picture_input.html"

    class Media:
        css = {"all": ["catalog/picture-input.css"]}
        js = [forms.Script("catalog/picture-input.js", type="module")]

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        if not (upload := files.get(name)):
            # A browser sends the empty file input too, as a text of the same name.
            return max(data.getlist(name), default="")
        if not hasattr(upload, "outcome"):  # sent with the form, by a browser without scripts
            try:
                upload.outcome = store(upload.read()).token()
            except ValidationError as error:
                upload.outcome = error
        return upload.outcome

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return name not in data and name not in files

    @property
    def needs_multipart_form(self) -> bool:  # type: ignore[override]
        return True

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        picture = StoredPicture.from_token(value) if isinstance(value, str) else None
        accept = f"{picture_files.ACCEPTED},image/svg+xml"
        return super().get_context(name, value, attrs) | {"picture": picture, "accept": accept}

    def use_required_attribute(self, initial: Any) -> bool:
        return False


class PictureFormField(forms.Field):
    """Cleans to a `StoredPicture`, or None."""

    widget = PictureInput

    def prepare_value(self, value: Any) -> Any:
        return value.token() if isinstance(value, StoredPicture) else value

    def to_python(self, value: Any) -> StoredPicture | None:
        if isinstance(value, ValidationError):
            raise value
        if not value:
            return None
        picture = StoredPicture.from_token(value)
        if not (picture and default_storage.exists(picture.name)):
            raise ValidationError(LOST)
        return picture

    def has_changed(self, initial: Any, data: Any) -> bool:
        return (self.prepare_value(initial) or "") != (data or "")


class PictureField(models.JSONField):
    """A column that holds one `StoredPicture`, or None. Declare it with `null=True, blank=True`."""

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return self.to_python(super().from_db_value(value, expression, connection))

    def to_python(self, value: Any) -> Any:
        return StoredPicture(**value) if isinstance(value, dict) else value

    def get_prep_value(self, value: Any) -> Any:
        return asdict(value) if isinstance(value, StoredPicture) else value

    def value_to_string(self, obj: models.Model) -> Any:
        return self.get_prep_value(self.value_from_object(obj))

    def validate(self, value: Any, model_instance: Any) -> None:
        super().validate(self.get_prep_value(value), model_instance)

    def formfield(self, **kwargs: Any) -> Any:
        kwargs["form_class"] = PictureFormField
        return models.Field.formfield(self, **kwargs)


#: For a model that keeps pictures elsewhere than in a `PictureField`: what lists them all.
holders: dict[type[models.Model], Callable[[], Iterable[StoredPicture]]] = {}


def _fields() -> Iterator[PictureField]:
    for model in apps.get_models():
        yield from (field for field in model._meta.fields if isinstance(field, PictureField))


def names_in_use() -> set[str]:
    """Return the names of the files of every picture that a row holds."""
    found = [picture for pictures in holders.values() for picture in pictures()]
    for field in _fields():
        rows = field.model._base_manager.filter(**{f"{field.name}__isnull": False})
        found += rows.values_list(field.name, flat=True)
    return {name for picture in found if picture for name in picture.renditions.values()}


def may_upload(user: Any) -> bool:
    """Tell whether the user may add or change some row that holds a picture."""
    options = [model._meta for model in {*holders, *(field.model for field in _fields())}]
    return any(
        user.has_perm(f"{opts.app_label}.{verb}_{opts.model_name}")
        for opts in options
        for verb in ("add", "change")
    )
