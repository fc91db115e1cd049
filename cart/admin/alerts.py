"""How many shoppers wait for each sold-out variant."""

from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest

from cart.models import StockAlert
from shop.admin.base import ReadOnlyAdmin


@admin.register(StockAlert)
class StockAlertAdmin(ReadOnlyAdmin):
    """Lists each variant once, by its oldest request, and shows no address."""

    list_display = ["product", "variant", "waiting", "asked_at"]
    list_display_links = None
    view_on_site = False  # that address is the shopper's
    fields = ["variant", "asked_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[StockAlert]:
        confirmed = StockAlert.objects.filter(confirmed=True).select_related("variant__product")
        alike = confirmed.filter(variant=OuterRef("variant"))
        count = alike.values("variant").annotate(count=Count("pk")).values("count")
        oldest = confirmed.filter(pk=Subquery(alike.order_by("pk").values("pk")[:1]))
        return oldest.annotate(waiting=Subquery(count)).order_by("-waiting", "pk")

    def product(self, alert: StockAlert) -> str:
        return alert.variant.product.name

    @admin.display(description="shoppers waiting", ordering="waiting")
    def waiting(self, alert: StockAlert) -> int:
        return vars(alert)["waiting"]
