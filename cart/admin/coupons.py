from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from cart import coupons, models, reach
from cart.discounts import combining, history, scope
from shop import consumer_law
from shop.admin.base import ReadOnlyAdmin, ShopAdmin, save_edits

AppliesTo = models.Coupon.AppliesTo
LIMITS = ("brands", "categories", "collections")
TERMS = ("kind", "percent", "amount", "cap", "minimum", "starts", "ends")
USES = ("max_uses", "max_uses_each", "uses", "active")
PIECES = {
    "fields": ["applies_to", *LIMITS, "excludes_reduced"],
    "description": "The minimum and “at most” count only the pieces that it covers. For one "
    "brand’s bags alone, make a collection with both rules.",
}


class DiscountForm(forms.ModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "applies_to" in self.fields:
            self.fields["applies_to"].required = False

    def clean(self) -> dict[str, Any]:
        """Choosing a limit is enough to narrow a discount. Widening one must be asked for."""
        super().clean()
        data, was_limited = self.cleaned_data, self.instance.is_limited
        data["applies_to"] = data.get("applies_to") or self.instance.applies_to
        is_limited = data["applies_to"] == AppliesTo.CHOSEN
        if not any(data.get(name) for name in LIMITS):
            if is_limited and data.get("active"):
                message = "Choose a brand, a category or a collection, or else the whole shop."
                self.add_error("applies_to", message)
        elif was_limited and not is_limited:
            message = "For the whole shop, also remove the brands, categories and collections."
            self.add_error("applies_to", message)
        elif not is_limited:
            data["applies_to"] = AppliesTo.CHOSEN
            self.changed_data.append("applies_to")
        return data


class DiscountAdmin(ShopAdmin):
    form = DiscountForm
    readonly_fields = ["uses"]
    autocomplete_fields = LIMITS
    radio_fields = {"applies_to": admin.VERTICAL}

    def offer(self, coupon: models.Coupon) -> str:
        if coupon.is_limited and not any(scope.scope_of(coupon)):
            return "Covers nothing: what it was limited to has been deleted"
        return coupons.describe(coupon)

    def save_model(self, request: HttpRequest, obj: models.Coupon, form: Any, change: bool) -> None:
        save_edits(obj, form)  # orders count uses meanwhile


@admin.register(models.Coupon)
class CouponAdmin(DiscountAdmin):
    list_display = ["code", "offer", "uses", "max_uses", "public", "active"]
    list_filter = ["active", "public", "kind"]
    search_fields = ["code"]
    fieldsets: ClassVar[Any] = [
        (None, {"fields": ["code", *TERMS, *USES, "public"], "description": combining.RULE}),
        ("Pieces", PIECES),
    ]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).exclude(code="")


@admin.register(models.AutomaticDiscount)
class AutomaticDiscountAdmin(DiscountAdmin):
    list_display = ["name", "offer", "starts", "uses", "max_uses", "active"]
    list_filter = ["active", "kind"]
    search_fields = ["name"]
    fieldsets: ClassVar[Any] = [
        (None, {"fields": ["name", *TERMS, *USES], "description": combining.RULE}),
        ("Pieces", PIECES),
    ]

    def changeform_view(
        self, request: HttpRequest, object_id: Any = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        response = super().changeform_view(request, object_id, *args, **kwargs)
        if request.method == "POST":  # its limits are saved last, and seen once they are committed
            history.record(edited=int(object_id) if str(object_id).isdecimal() else None)
        return response

    def save_model(self, request: HttpRequest, obj: models.Coupon, form: Any, change: bool) -> None:
        if not obj.starts:  # the 30 days before it are counted from here
            obj.starts = timezone.now().replace(microsecond=0)
            form.changed_data.append("starts")
        super().save_model(request, obj, form, change)
        is_reduction = obj.kind != obj.Kind.SHIPPING
        if not change and is_reduction and any(map(consumer_law.eu_rules_apply, reach.countries())):
            message = (
                "In the EU this announces a price reduction. Product pages measure it from each "
                "piece’s lowest price of the 30 days before, so keep percentages out of its name. "
                "For 30 days after it, other reductions are measured from its prices."
            )
            self.message_user(request, message, messages.WARNING)


@admin.register(models.CouponUse)
class CouponUseAdmin(ReadOnlyAdmin):
    list_display = ["order_number", "coupon"]
    search_fields = ["=order_number", "=coupon__code"]
