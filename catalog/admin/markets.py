"""Markets. Their page is here because a market's currency cannot change under its fixed prices."""

from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import FilteredSelectMultiple
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.text import Truncator
from django_countries import countries

from catalog.services import fixed_prices
from shop import markets, money
from shop.admin.base import ShopAdmin
from shop.exchange import step_and_ending
from shop.models import Market

EXAMPLE = Decimal(185)


class MarketForm(forms.ModelForm):
    countries = forms.MultipleChoiceField(
        choices=countries, widget=FilteredSelectMultiple("countries", is_stacked=False)
    )

    class Media:
        css = {"all": ["css/cart-admin.css"]}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["countries"] = list(map(str, self.instance.countries))
        if self.instance.rate:
            self.initial["rate"] = Decimal(f"{self.instance.rate.normalize():f}")
        if "rate" in self.fields:
            own = markets.home().currency
            self.fields["rate"].help_text = f"What 1 {own} is in this currency. Orders keep theirs."

    def clean_currency(self) -> str:
        return self.cleaned_data["currency"].upper()

    def clean_countries(self) -> list[str]:
        chosen = self.cleaned_data["countries"]
        if (own := markets.home().country) in chosen:
            raise ValidationError(
                f"{countries.name(own)} is the shop’s own country, which pays the shop’s prices."
            )
        return chosen

    def clean(self) -> None:
        given = self.cleaned_data
        currency = given.get("currency", self.instance.currency)
        if currency == markets.home().currency and given.get("rate", 1) != 1:
            self.add_error("rate", f"{currency} is the shop’s own currency, so the rate is 1.")
        parts = step_and_ending(given["rounding"], currency) if "rounding" in given else ()
        if any(part % 1 for part in parts):
            self.add_error("rounding", f"{currency} has no decimals. Choose a whole number.")
        if given.get("active"):
            self._refuse_shared(set(given.get("countries", ())))

    def _refuse_shared(self, chosen: set[str]) -> None:
        for other in Market.objects.filter(active=True).exclude(pk=self.instance.pk):
            if shared := chosen.intersection(map(str, other.countries)):
                names = ", ".join(sorted(map(countries.name, shared)))
                self.add_error("countries", f"The market “{other}” already has {names}.")


@admin.register(Market)
class MarketAdmin(ShopAdmin):
    form = MarketForm
    list_display = ["name", "destinations", "currency", "exchange_rate", "example", "active"]
    fields = ["name", "countries", "currency", "rate", "rounding", "active"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["currency"] if obj and fixed_prices.exist_in(obj.pk) else []

    @admin.display(description="countries")
    def destinations(self, market: Market) -> str:
        return Truncator(", ".join(countries.name(code) for code in market.countries)).chars(80)

    @admin.display(description="rate", ordering="rate")
    def exchange_rate(self, market: Market) -> str:
        return f"{market.rate.normalize():f}"

    def example(self, market: Market) -> str:
        price = money.to_minor(EXAMPLE)
        converted = markets.exchange_of(market).price(price)
        return f"{money.display(price)} is {money.display(converted, market.currency)}"
