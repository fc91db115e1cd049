"""The table in which a product's photos are described and put in order."""

from functools import cached_property
from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.html import format_html

from catalog import photos
from catalog.models import Photo
from catalog.services import photo_colors
from shop.admin.base import LabelledForm, LabelledFormSet, TableInline


def thumbnail(photo: Photo | None) -> str:
    url = photos.thumbnail_url(photo) if photo else ""
    return format_html('<img class="thumbnail" src="{}" alt="" loading="lazy">', url) if url else ""


def state(photo: Photo) -> str:
    if photo.file:
        return ""
    return "Waiting to be fetched." if photo.waiting else photo.problem or "Not fetched."


class PhotoForm(LabelledForm):
    color = forms.ChoiceField(label="Colour", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        colors = kwargs.pop("colors", None)  # a table of photos reads them once for all its rows
        super().__init__(*args, **kwargs)
        if colors is None:
            colors = photo_colors.offered(self.instance.product)
        names = dict.fromkeys(filter(None, [*colors, self.instance.color]))
        fields: dict[str, Any] = self.fields
        if "color" in fields:
            fields["color"].choices = [("", "Every colour"), *zip(names, names, strict=True)]
        if "position" in fields:
            fields["position"].widget.attrs["data-position"] = True


class PhotoRows(LabelledFormSet):
    @cached_property
    def _colors(self) -> list[str]:
        return photo_colors.offered(self.instance) if self.instance.pk else []

    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        return super().get_form_kwargs(index) | {"colors": self._colors}


class PhotoInline(TableInline):
    model = Photo
    form = PhotoForm
    formset = PhotoRows
    fields = ["picture", "position", "color", "alt"]
    readonly_fields = ["picture"]
    verbose_name_plural = "photos, in their order"

    class Media:
        css = {"all": ["catalog/reorder.css"]}
        js = [forms.Script(f"catalog/{n}.js", type="module") for n in ("reorder", "photo-rows")]

    def has_add_permission(self, request: Any, obj: Any = None) -> bool:
        return False

    def picture(self, photo: Photo) -> str:
        label = {"label": photo.alt or "this photo"}
        handle = render_to_string("admin/catalog/drag_handle.html", label)
        return format_html("{}{}", handle, thumbnail(photo) or state(photo))
