"""A variant's history of prices, and vouching for reductions that are older than it."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.template.response import TemplateResponse

from catalog.models import Product, Variant
from catalog.services import price_history

MAX_SHOWN = 30


@admin.display(description="history")
def past_prices(variant: Variant) -> str:
    periods = variant.price_periods.order_by("-starts", "-pk")[:MAX_SHOWN]
    return render_to_string("admin/catalog/past_prices.html", {"periods": periods})


@admin.action(description="Vouch for compare-at prices", permissions=["change"])
def vouch_for_reductions(
    modeladmin: Any, request: HttpRequest, chosen: QuerySet[Product]
) -> HttpResponse | None:
    if "vouch" in request.POST:
        count = price_history.declare(chosen)
        modeladmin.message_user(
            request,
            f"{count} variant{pluralize(count, ' now shows its,s now show their')} reduction in "
            "the EU. A price that has changed here goes by the shop's own history.",
        )
        return None
    context = {
        **modeladmin.admin_site.each_context(request),
        "title": "Vouch for compare-at prices",
        "opts": modeladmin.opts,
        "count": chosen.count(),
        "selection": ACTION_CHECKBOX_NAME,
        "ticked": request.POST.getlist(ACTION_CHECKBOX_NAME),
        "across": request.POST.get("select_across", "0"),
    }
    return TemplateResponse(request, "admin/catalog/vouch.html", context)
