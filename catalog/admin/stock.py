"""Variants, their stock and its ledger."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from catalog.admin import price_history
from catalog.admin.deleting import WarnsBeforeDeleting
from catalog.admin.fixed_prices import EditsFixedPrices, FixedPricesForm
from catalog.models import StockMove, Variant
from catalog.models.products import SCARCEST_FIRST
from catalog.services import stock
from catalog.services.spelling import DERIVED, OPTIONS, respell
from shop import numbers
from shop.admin.base import ShopAdmin, amount, save_edits
from shop.current import get_shop

Reason = StockMove.Reason
WEIGHT = {"grams": "Weight in grams"}
ADJUSTMENTS = {
    Reason.RECEIVED: "Received: add this many",
    Reason.DAMAGED: "Damaged or lost: take this many off",
    Reason.COUNTED: "Counted: there are this many",
}


def stock_link(variant: Variant) -> str:
    url = f"{reverse('admin:catalog_stockmove_add')}?variant={variant.pk}"
    held = variant.stock if variant.tracked else "Not tracked"
    return format_html('{}&nbsp;·&nbsp;<a href="{}">Adjust</a>', held, url)


class VariantForm(FixedPricesForm):
    # Not a box to tick, which a post that leaves it out would untick.
    taxable = forms.TypedChoiceField(
        label="Charge tax",
        choices=[(True, "Yes"), (False, "No")],
        coerce=forms.BooleanField().to_python,
    )

    class Meta:
        labels = WEIGHT

    def clean_backorder(self) -> bool:
        if self.instance.stock < 0 and not self.cleaned_data["backorder"]:
            raise ValidationError("Stock is below zero: receive the backorders first.")
        return self.cleaned_data["backorder"]


class LevelFilter(admin.SimpleListFilter):
    title, parameter_name = "stock", "level"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("low", "Low or sold out"), ("out", "Sold out")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Variant]) -> QuerySet[Variant]:
        most = get_shop().low_stock if self.value() == "low" else 0
        return queryset.filter(tracked=True, stock__lte=most) if self.value() else queryset


@admin.register(Variant)
class VariantAdmin(WarnsBeforeDeleting, EditsFixedPrices):
    form = VariantForm
    list_display = ["product", "__str__", "sku", amount("price"), "in_stock", "sold", "ledger"]
    list_display_links = ["product", "__str__"]
    list_filter = [LevelFilter, "product__published", "tracked", "product__category"]
    ordering = ["-product", "position", "pk"]
    search_fields = ["product__name", "sku", "=barcode"]
    readonly_fields = ["product", *DERIVED, "in_stock", "ledger", "fixed_prices", "past_prices"]
    fieldsets = [
        (None, {"fields": ["product", *OPTIONS, "sku", "barcode", "grams", "position"]}),
        ("Price", {"fields": ["price", "compare_at", "cost", "taxable", "past_prices"]}),
        ("Stock", {"fields": ["in_stock", "ledger", "tracked", "backorder", "ships_on"]}),
        ("As shoppers see it", {"fields": DERIVED, "description": "Correct these in Spellings."}),
    ]

    past_prices = staticmethod(price_history.past_prices)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Variant]:
        return super().get_queryset(request).select_related("product")

    def get_ordering(self, request: HttpRequest) -> Any:
        by_level = LevelFilter.parameter_name in request.GET
        return SCARCEST_FIRST if by_level else super().get_ordering(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # they are added on their product's page

    @admin.display(ordering="stock")
    def in_stock(self, variant: Variant) -> str:
        return stock_link(variant)

    def ledger(self, variant: Variant) -> str:
        url = reverse("admin:catalog_stockmove_changelist")
        return format_html('<a href="{}?variant={}">Moves</a>', url, variant.pk)

    def save_model(self, request: HttpRequest, obj: Variant, form: Any, change: bool) -> None:
        save_edits(obj, form)
        if set(OPTIONS).intersection(form.changed_data):
            respell(Q(pk=obj.pk))


class AdjustmentForm(forms.ModelForm):
    reason = forms.ChoiceField(
        choices=ADJUSTMENTS, widget=forms.RadioSelect({"class": "radiolist"})
    )
    quantity = numbers.IntegerField(min_value=0, max_value=stock.MAX_UNITS)

    class Meta:
        help_texts = {"note": "A delivery note's number, or what happened."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        chosen = str(self["variant"].value())
        if chosen.isdecimal() and (variant := Variant.objects.filter(pk=chosen[:18]).first()):
            self["variant"].help_text = format_html(
                "{}, {}: {} in stock.", variant.product, variant, variant.stock
            )


@admin.register(StockMove)
class StockMoveAdmin(ShopAdmin):
    list_display = ["at", "product", "variant", "change", "reason", "note", "by"]
    list_display_links = None
    list_filter = ["reason", "at"]
    list_select_related = ["variant__product", "by"]
    ordering = ["-pk"]
    search_fields = ["variant__product__name", "variant__sku", "note"]
    raw_id_fields = ["variant"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        context = {"title": "Adjust stock", "show_save_and_continue": False}
        return super().add_view(request, extra_context=context)

    def product(self, move: StockMove) -> str:
        return move.variant.product.name

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.list_display if obj else ["variant", "reason", "quantity", "note"]

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        if obj:
            kwargs["fields"] = []
        else:
            kwargs["form"] = AdjustmentForm
        return super().get_form(request, obj, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: StockMove, form: Any, change: bool) -> None:
        quantity = form.cleaned_data["quantity"]
        if obj.reason == Reason.COUNTED:
            stock.count(obj.variant_id, stock=quantity, note=obj.note, by=request.user)
        else:
            amounts = {obj.variant_id: quantity if obj.reason == Reason.RECEIVED else -quantity}
            stock.move(amounts, reason=obj.reason, note=obj.note, by=request.user)

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        """The ledger is its own log."""

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kw: Any) -> HttpResponse:
        variant = Variant.objects.select_related("product").get(pk=obj.variant_id)
        self.message_user(request, f"{variant.product}, {variant}: {variant.stock} in stock.")
        if "_addanother" in request.POST:
            return redirect("admin:catalog_stockmove_add")
        return redirect("admin:catalog_product_change", variant.product_id)
