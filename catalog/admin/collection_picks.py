"""Picking a collection's pieces by hand: on its own page, and from the list of products."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html

from catalog import photos
from catalog.handles import slug_for_name
from catalog.models import Collection, Product
from catalog.models.collections import RESERVED_SLUGS
from catalog.search import membership
from catalog.services import collection_picks

#: So many picks are listed, and can be dragged. The others follow in the order they were added.
MAX_LISTED = 200


class PickList:
    """The picks on a collection's page, as they are stored or as its form was sent."""

    def __init__(self, collection: Collection, sent: QueryDict) -> None:
        self.collection = collection
        self._order = _ids(sent.getlist("picks"))
        self._opened = _ids(sent.get("picks_opened", "").split())
        self.removed = _ids(sent.getlist("picks_removed"))

    def context(self) -> dict[str, Any]:
        picks = self.collection.picks
        stored = list(picks.values_list("product", flat=True)[:MAX_LISTED])
        shown = dict.fromkeys([*(pk for pk in self._order if pk in stored), *stored])
        products = (
            Product.objects.select_related("brand").prefetch_related("photos").in_bulk(stored)
        )
        return {
            "rows": [(products[pk], _thumbnail_url(products[pk])) for pk in shown],
            "opened": " ".join(map(str, stored)),
            "removed": self.removed,
            "unlisted": picks.count() - len(stored),
        }

    def save(self) -> None:
        """Write only what this person changed, so that what others did meanwhile stays."""
        if self._order != self._opened:
            collection_picks.arrange(self.collection, self._order)
        collection_picks.remove(self.collection, self.removed)


def _ids(texts: list[str]) -> list[int]:
    return [int(text) for text in texts[:MAX_LISTED] if text.isdecimal() and len(text) < 10]


def _thumbnail_url(product: Product) -> str:
    return next((photos.thumbnail_url(photo) for photo in product.photos.all() if photo.file), "")


class PickedFilter(admin.SimpleListFilter):
    title, parameter_name = "collection that it is picked for", "picked"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(pk), each.name) for pk, each in membership.definitions().items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Product]) -> QuerySet[Product]:
        chosen = _ids([self.value() or ""])
        return queryset.filter(picks__collection__in=chosen) if self.value() else queryset


class CollectionChoiceForm(forms.Form):
    collection = forms.ModelChoiceField(Collection.objects.all())


class AddingForm(forms.Form):
    collection = forms.ModelChoiceField(Collection.objects.all(), required=False)
    new_name = forms.CharField(label="Or a new one, named", max_length=120, required=False)

    def clean(self) -> None:
        if bool(self.cleaned_data.get("collection")) == bool(self.cleaned_data.get("new_name")):
            raise forms.ValidationError("Either choose a collection or name a new one.")

    def chosen(self) -> Collection:
        name, rows = self.cleaned_data["new_name"], Collection.objects
        if known := self.cleaned_data["collection"] or rows.filter(name__iexact=name).first():
            return known
        slug = slug_for_name(name, lambda s: s in RESERVED_SLUGS or rows.filter(slug=s).exists())
        return rows.create(name=name, slug=slug)


class PickActions(admin.ModelAdmin):
    """For the product admin, which lists the actions."""

    def has_pick_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("catalog.change_collection")

    @admin.action(description="Add to a collection", permissions=["pick"])
    def add_to_collection(self, request: HttpRequest, products: QuerySet) -> HttpResponse | None:
        may_add = request.user.has_perm("catalog.add_collection")
        form = (AddingForm if may_add else CollectionChoiceForm)(_answer(request))
        if not form.is_valid():
            return self._ask_for_collection(request, products, form, "Add to a collection")
        chosen = form.chosen() if isinstance(form, AddingForm) else form.cleaned_data["collection"]
        count = collection_picks.add(chosen, products.values_list("pk", flat=True))
        self._report(request, "Added {} to {}.", count, chosen)
        return None

    @admin.action(description="Take out of a collection", permissions=["pick"])
    def remove_from_collection(self, request: HttpRequest, products: QuerySet) -> Any:
        form = CollectionChoiceForm(_answer(request))
        if not form.is_valid():
            return self._ask_for_collection(request, products, form, "Take out of a collection")
        chosen = form.cleaned_data["collection"]
        count = collection_picks.remove(
            chosen, Product.objects.filter(pk__in=products.values("pk"))
        )
        self._report(request, "Took {} out of {}.", count, chosen)
        if chosen.rules.exists():
            self.message_user(request, "Pieces that meet its rules stay in it.", messages.WARNING)
        return None

    def _report(self, request: HttpRequest, wording: str, count: int, chosen: Collection) -> None:
        url = reverse("admin:catalog_collection_change", args=[chosen.pk])
        link = format_html('<a href="{}">{}</a>', url, chosen)
        self.message_user(request, format_html(wording, f"{count:,}", link))

    def _ask_for_collection(
        self, request: HttpRequest, products: QuerySet, form: forms.Form, title: str
    ) -> HttpResponse:
        carried = ("action", "select_across", ACTION_CHECKBOX_NAME)
        context = {
            **self.admin_site.each_context(request),
            "title": title,
            "opts": self.opts,
            "form": form,
            "count": products.count(),
            "carried": [(name, value) for name in carried for value in request.POST.getlist(name)],
        }
        return TemplateResponse(request, "admin/catalog/collection/choose.html", context)


def _answer(request: HttpRequest) -> QueryDict | None:
    return request.POST if "collection" in request.POST else None
