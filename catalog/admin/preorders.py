"""The product list's action that opens pre-orders."""

from datetime import date
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils import timezone

from catalog.models import Product, Variant
from catalog.services import preorders

MAX_PRODUCTS = 200


def validate_not_past(day: date) -> None:
    if day < timezone.localdate():
        raise forms.ValidationError("That day has passed.")


class PreorderForm(forms.Form):
    ships_on = forms.DateField(
        validators=[validate_not_past], widget=forms.DateInput({"type": "date"})
    )
    limited = forms.BooleanField(
        required=False,
        label="The stock that I entered is what I expect on that day",
        help_text="Only that many are then sold. Otherwise what is in stock ships at once, and "
        "whatever is sold out can be pre-ordered without limit.",
    )


@admin.action(description="Take pre-orders", permissions=["change"])
def take_preorders(
    site: admin.ModelAdmin, request: HttpRequest, products: QuerySet[Product]
) -> Any:
    ids = list(products.values_list("pk", flat=True)[: MAX_PRODUCTS + 1])
    if len(ids) > MAX_PRODUCTS:
        return site.message_user(request, f"Choose at most {MAX_PRODUCTS}.", messages.ERROR)
    form = PreorderForm(request.POST if "ships_on" in request.POST else None)
    if form.is_valid():
        day, variants = form.cleaned_data["ships_on"], Variant.objects.filter(product__in=ids)
        if form.cleaned_data["limited"]:
            oversold = Q(stock__lt=0)
            preorders.set_date(variants.exclude(oversold), day, backorder=False)
            preorders.set_date(variants.filter(oversold), day)
        else:
            preorders.set_date(variants, day, backorder=True)
        return site.message_user(
            request, f"Pre-orders of {len(ids)} of the products ship on {day}."
        )
    context = site.admin_site.each_context(request) | {"title": "Take pre-orders", "form": form}
    context |= {"opts": site.opts, "ids": ids, "selection": ACTION_CHECKBOX_NAME}
    return TemplateResponse(request, "admin/catalog/preorders.html", context)
