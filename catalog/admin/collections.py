"""Collections."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelectMultiple
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from catalog import shelf
from catalog.admin import collection_rules
from catalog.admin.collection_picks import PickList
from catalog.models import Collection, CollectionPick, Product
from catalog.search import collection_order, membership
from catalog.services import collection_picks, slugs
from shop.admin.base import ShopAdmin

SAMPLE = 12


class CollectionForm(forms.ModelForm):
    new_picks = forms.ModelMultipleChoiceField(
        Product.objects.all(),
        label="Add pieces",
        required=False,
        widget=AutocompleteSelectMultiple(CollectionPick._meta.get_field("product"), admin.site),
        help_text="Search by name or SKU. To add many, tick them in the list of products.",
    )

    class Meta:
        widgets = {"description": forms.Textarea({"rows": 4, "class": "vLargeTextField"})}
        help_texts = {"published": "If unticked, it has no page. Discounts can still use it."}

    def clean_slug(self) -> str:
        return self.cleaned_data["slug"].lower()

    def clean_new_picks(self) -> list[int]:
        """Return the ids in the order that they were sent."""
        known = {str(product.pk): product.pk for product in self.cleaned_data["new_picks"]}
        return [known[text] for text in self["new_picks"].data or () if text in known]


@admin.register(Collection)
class CollectionAdmin(ShopAdmin):
    form = CollectionForm
    inlines = [collection_rules.RuleInline]
    list_display = ["name", "slug", "pieces", "published"]
    list_filter = ["published"]
    search_fields = ["name", "slug"]
    prepopulated_fields = {"slug": ["name"]}
    readonly_fields = ["on_sale"]
    fieldsets = [
        (None, {"fields": ["name", "slug", "published", "description", "picture"]}),
        (
            "Pieces",
            {
                "fields": ["on_sale", "new_picks", "sort_by", "match"],
                "description": "It holds the pieces that you pick, and those that its rules find.",
            },
        ),
    ]

    class Media:
        css = {"all": ["catalog/reorder.css", "catalog/collection-admin.css"]}
        js = [forms.Script(f"catalog/{name}.js", type="module") for name in ("reorder", "rules")]

    @admin.display(description="pieces on sale")
    def pieces(self, collection: Collection) -> str:
        return f"{len(membership.members(collection.pk)):,}"

    @admin.display(description="on sale now")
    def on_sale(self, collection: Collection) -> str:
        if not collection.pk:
            return "Save it to see its pieces."
        context = {
            "count": len(membership.members(collection.pk)),
            "pieces": shelf.current().pieces(collection_order.first(collection.pk, SAMPLE)),
        }
        return render_to_string("admin/catalog/collection/sample.html", context)

    def view_on_site(self, collection: Collection) -> str | None:
        return collection.get_absolute_url() if collection.published else None

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["suggestions"] = collection_rules.suggestions()
        if collection := kwargs.get("obj"):
            context["picks"] = PickList(collection, request.POST).context()
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Collection, form: Any, change: bool) -> None:
        obj.save()
        if change:
            slugs.record_change(obj, former=form.initial["slug"])
        PickList(obj, request.POST).save()
        collection_picks.add(obj, form.cleaned_data["new_picks"])
