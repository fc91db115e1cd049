"""The page on which the owner chooses the look, and its preview."""

from base64 import b64encode
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from catalog.look import artwork
from catalog.look.current import Appearance, File
from catalog.look.models import COLOR_FIELDS, Look
from catalog.search.finding import find
from catalog.search.query import Query
from shop import languages
from shop.admin.base import ShopAdmin
from shop.admin.previews import framed
from webmcp.errors import Refusal

ROW = 1
PREVIEW, PREVIEWED_PIECES = "admin/look/look/preview.html", 4
PreviewForm = forms.modelform_factory(Look, fields=["logo", *COLOR_FIELDS, "pairing"])


@admin.register(Look)
class LookAdmin(ShopAdmin):
    fieldsets = [
        ("Colours and type", {"fields": [*COLOR_FIELDS, "pairing"]}),
        ("Pictures", {"fields": ["logo", "icon", "sharing_picture"]}),
    ]
    radio_fields = {"pairing": admin.VERTICAL}

    class Media:
        css = {"all": ["look/admin.css"]}
        js = [forms.Script("look/admin.js", type="module")]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_urls(self) -> list[Any]:
        view = self.admin_site.admin_view(self.preview)
        return [path("preview/", view, name="look_look_preview"), *super().get_urls()]

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        """Return the one row, which is stored when it is first saved."""
        return Look.objects.first() or Look(pk=ROW)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name in COLOR_FIELDS:
            kwargs["widget"] = forms.TextInput({"data-color": db_field.verbose_name, "size": 8})
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:look_look_change", ROW)

    def save_model(self, request: HttpRequest, obj: Look, form: Any, change: bool) -> None:
        try:
            obj.files = artwork.make(obj)
        except OSError as error:
            raise Refusal("EXECUTION_ERROR", "The pictures could not be stored.") from error
        obj.save()

    def preview(self, request: HttpRequest) -> HttpResponse:
        """Draw the frame and some pieces in the look that the query describes, or the saved one."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        form = PreviewForm(request.GET or None, instance=self.get_object(request, ""))
        if form.errors:
            return framed(render(request, PREVIEW, {"errors": form.errors}))
        look = Appearance(form.instance)
        look.files = {"logo": _embedded_logo(form.instance)} if form.instance.logo else {}
        with languages.using(languages.main()):
            pieces = find(Query(), limit=PREVIEWED_PIECES).pieces
            context = {"previewed_look": look, "pieces": pieces}
            return framed(render(request, PREVIEW, context))


def _embedded_logo(look: Look) -> File:
    image = artwork.page_logo(look)
    data = b64encode(artwork.encode(image, "PNG")[0]).decode()
    return File("", *image.size, f"data:image/png;base64,{data}")
