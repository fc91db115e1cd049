"""The part of a variant's page that fixes its price in each market."""

from typing import Any

from django import forms
from django.http import HttpRequest

from catalog import changes
from catalog.models import Variant
from catalog.services import fixed_prices
from shop import markets
from shop.admin.base import ShopAdmin
from shop.models import Market
from shop.money import AmountField

ALSO = "fix_alike"
DESCRIPTION = (
    "A fixed price is paid as it stands: it follows no rate, and loses no tax on export. "
    "Campaigns and the desk’s price changes move it in proportion. Leave it empty to convert."
)


def _names(market: Market) -> tuple[str, str]:
    return f"price_in_{market.pk}", f"compare_at_in_{market.pk}"


def _fields(market: Market) -> dict[str, forms.Field]:
    labels = f"{market}, {market.currency}", f"Compare-at price, {market.currency}"
    return {
        name: AmountField(required=False, currency=market.currency, label=label)
        for name, label in zip(_names(market), labels, strict=True)
    }


class FixedPricesForm(forms.ModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.markets = [market for market in markets.defined() if _names(market)[0] in self.fields]
        for market in self.markets:
            stored = fixed_prices.get(self.instance.market_prices, market.pk)
            self.initial.update(zip(_names(market), stored, strict=True))

    def clean(self) -> None:
        super().clean()
        for price, compare_at in map(_names, self.markets):
            if self.cleaned_data.get(price) == 0:
                self.add_error(price, "Enter a price above zero, or leave it empty to convert.")
            elif self.cleaned_data.get(compare_at) and self.cleaned_data.get(price, 1) is None:
                self.add_error(compare_at, "A compare-at price needs a fixed price beside it.")

    def save_fixed_prices(self) -> None:
        """Write the markets that were edited, or all of them to the variants that cost the same."""
        variant, to_all = self.instance, self.cleaned_data.get(ALSO)
        edited = [m for m in self.markets if to_all or set(_names(m)) & set(self.changed_data)]
        if not edited:
            return
        alike = {"product": variant.product_id, "price": variant.price}
        rows = Variant.objects.filter(**(alike if to_all else {"pk": variant.pk}))
        held = list(rows.order_by("pk").select_for_update(no_key=True))
        for row in held:
            for market in edited:
                price, compare_at = (self.cleaned_data[name] for name in _names(market))
                row.market_prices = fixed_prices.put(
                    row.market_prices, market.pk, price, compare_at
                )
        Variant.objects.bulk_update(held, ["market_prices"])
        changes.touch([variant.product_id])


class EditsFixedPrices(ShopAdmin):
    """For the admin of variants, whose form is a `FixedPricesForm`."""

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        fieldsets = list(super().get_fieldsets(request, obj))
        if not markets.defined():
            return fieldsets
        editable = [*map(_names, markets.defined()), ALSO]
        fields = editable if self.has_change_permission(request, obj) else ["fixed_prices"]
        part = ("Fixed prices in markets", {"fields": fields, "description": DESCRIPTION})
        return [*fieldsets[:2], part, *fieldsets[2:]]

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        fields = {name: field for m in markets.defined() for name, field in _fields(m).items()}
        if fields and self.has_change_permission(request, obj):
            label = "Give these prices to the product’s other variants that cost the same"
            fields[ALSO] = forms.BooleanField(required=False, label=label)
            kwargs["form"] = type(self.form.__name__, (self.form,), fields)
        return super().get_form(request, obj, *args, **kwargs)

    def fixed_prices(self, variant: Variant) -> str:
        return fixed_prices.describe(variant.market_prices)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        form.save_fixed_prices()
