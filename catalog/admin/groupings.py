"""Brands, categories and the spellings of everything that filters go by."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import ValidationError
from django.db.models import Func, IntegerField, OuterRef, QuerySet, Subquery, Value
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html

from catalog import changes, shelf
from catalog.models import Category, Product, Spelling, Variant
from catalog.services import groupings
from catalog.services.spelling import spellings_changed
from catalog.vocabulary import colors
from shop.admin.base import LabelledForm, ShopAdmin, TableInline


class GroupingAdmin(ShopAdmin):
    list_display = ["name", "product_count"]
    ordering = ["name"]
    search_fields = ["name"]
    actions = own_transactions = ["merge"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        # A join would read every product, and again to count the rows. This reads only an index.
        own = Product._base_manager.filter(**{str(self.opts.model_name): OuterRef("pk")})
        held = own.values(n=Func(Value(1), function="COUNT", output_field=IntegerField()))
        return super().get_queryset(request).annotate(held=Subquery(held))

    @admin.display(description="products", ordering="held")
    def product_count(self, row: Any) -> str:
        url = f"{reverse('admin:catalog_product_changelist')}?{self.opts.model_name}__id__exact="
        return format_html('<a href="{}{}">{}</a>', url, row.pk, row.held)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.save()
        if change and "name" in form.changed_data:
            groupings.remember_names(obj, [form.initial["name"]])
            changes.touch(settings=True)  # size charts go by these names

    @admin.action(description="Merge into one", permissions=["delete"])
    def merge(self, request: HttpRequest, chosen: QuerySet) -> HttpResponse | None:
        rows = list(chosen.order_by("-held", "name"))
        if len(rows) < 2:
            self.message_user(request, "Choose two or more to merge.", messages.WARNING)
            return None
        if keep := next((row for row in rows if str(row.pk) == request.POST.get("keep")), None):
            groupings.merge(keep=keep, others=rows)
            self.log_change(request, keep, f"Merged {', '.join(map(str, rows))}.")
            self.message_user(request, f"Merged into {keep}. Later imports follow suit.")
            return None
        context = {
            **self.admin_site.each_context(request),
            "title": f"Merge {self.opts.verbose_name_plural}",
            "opts": self.opts,
            "rows": rows,
            "selection": ACTION_CHECKBOX_NAME,
        }
        return TemplateResponse(request, "admin/catalog/merge.html", context)


@admin.register(Category)
class CategoryAdmin(GroupingAdmin):
    list_display = ["name", "product_count", "hs_code", "made_in"]
    fieldsets = [
        (None, {"fields": ["name"]}),
        (
            "Customs",
            {"fields": ["hs_code", "made_in"], "description": "For products without their own."},
        ),
    ]


def _families() -> list[tuple[str, str]]:
    def read() -> list[tuple[str, str]]:
        in_use = Variant.objects.order_by().values_list("color_family", flat=True).distinct()
        names = sorted({*colors.FAMILIES, colors.OTHER, *in_use} - {""})
        return [("", "None"), *((name, name) for name in names)]

    return shelf.remembered("colour families", read)


class SpellingForm(LabelledForm):
    family = forms.ChoiceField(label="Colour family", choices=_families, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and self.instance.kind != Spelling.Kind.COLOR:
            self.fields["family"].widget = forms.HiddenInput()

    def clean(self) -> None:
        given = self.cleaned_data
        scope = {name: given.get(name) for name in ("kind", "brand", "category")}
        if scope["kind"] in ("brand", "category") and (scope["brand"] or scope["category"]):
            raise ValidationError("Only a size or a colour can be limited to a brand or category.")
        others = Spelling.objects.exclude(pk=self.instance.pk)
        if "written" in given and others.filter(written__iexact=given["written"], **scope).exists():
            raise ValidationError("That spelling is listed already. Search for it and edit it.")


class UngroupedFilter(admin.SimpleListFilter):
    title, parameter_name = "what needs a look", "needs"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("family", "Colours without a family")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Spelling]) -> QuerySet[Spelling]:
        unplaced = queryset.filter(kind=Spelling.Kind.COLOR, family__in=("", colors.OTHER))
        return unplaced if self.value() else queryset


@admin.register(Spelling)
class SpellingAdmin(ShopAdmin):
    form = SpellingForm
    list_display = ["written", "kind", "meaning", "family", "brand", "category"]
    list_editable = ["meaning", "family"]
    list_filter = ["kind", UngroupedFilter]
    list_select_related = ["brand", "category"]
    search_fields = ["written", "meaning"]
    Media = TableInline.Media

    def get_changelist_form(self, request: HttpRequest, **kwargs: Any) -> Any:
        return SpellingForm

    def save_model(self, request: HttpRequest, obj: Spelling, form: Any, change: bool) -> None:
        obj.save()
        spellings_changed({obj.written, form.initial.get("written", obj.written)})

    def delete_model(self, request: HttpRequest, obj: Spelling) -> None:
        obj.delete()
        spellings_changed([obj.written])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Spelling]) -> None:
        written = set(queryset.values_list("written", flat=True))
        queryset.delete()
        spellings_changed(written)
