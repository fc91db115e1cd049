"""Linking products as the colours of one design, and parting them."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from catalog import shelf
from catalog.models import Product
from catalog.services import colorways


class ColorwayActions(admin.ModelAdmin):
    """For the product admin, which lists the actions and the read-only field."""

    @admin.display(description="other colours")
    def other_colors(self, product: Product) -> str:
        pieces = shelf.current().pieces([product.pk] if product.pk else [])
        links = [
            (reverse("admin:catalog_product_change", args=[other.id]), colorways.color_of(other))
            for piece in pieces
            for other in colorways.others(piece)
        ]
        return render_to_string("admin/catalog/product/other_colors.html", {"links": links})

    @admin.action(description="Link as colours of one piece", permissions=["change"])
    def link_colors(self, request: HttpRequest, products: QuerySet[Any]) -> None:
        ids = list(products.values_list("pk", flat=True)[: colorways.MAX_CANDIDATES + 1])
        if not 1 < len(ids) <= colorways.MAX_CANDIDATES:
            message = f"Choose from 2 to {colorways.MAX_CANDIDATES} products to link."
            self.message_user(request, message, messages.WARNING)
            return
        count = colorways.link(ids)
        self.message_user(request, f"Linked {count} products as colours of one piece.")

    @admin.action(description="Unlink from other colours", permissions=["change"])
    def unlink_colors(self, request: HttpRequest, products: QuerySet[Any]) -> None:
        colorways.unlink(products)
        self.message_user(request, "These products now show no other colours.")
