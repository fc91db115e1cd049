"""What the catalogue and the orders say about each piece, and which band that puts it in."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet
from django.utils import timezone

from agentia.backoffice import holdings
from agentia.merchandising.models import Rules
from agentia.merchandising.services import sales, selection
from catalog.models import Campaign, Product, Variant
from webmcp.errors import Refusal


class Sku(NamedTuple):
    id: int
    label: str
    price: int
    cost: int | None
    stock: int | None  # None when there is no limit


@dataclass(slots=True)
class Figures:
    id: int
    slug: str
    name: str
    featured: bool
    skus: dict[int, Sku]
    sold: int  # in the last `weeks`
    weeks: int
    band: str

    @property
    def prices(self) -> set[int]:
        return {sku.price for sku in self.skus.values()}

    @property
    def costs(self) -> set[int]:
        """Those that are known."""
        return {sku.cost for sku in self.skus.values() if sku.cost is not None}

    @property
    def stock(self) -> int | None:
        counts = [sku.stock for sku in self.skus.values()]
        return None if None in counts else sum(filter(None, counts))

    @property
    def usual(self) -> int:
        """The sales to reckon from. No sales count as one, or no cut could ever show an effect."""
        return max(self.sold, 1)

    @property
    def weeks_of_cover(self) -> int | None:
        """How long the stock lasts at the recent pace; None with no sales or no limit."""
        stock = self.stock
        return round(stock * self.weeks / self.sold) if self.sold and stock is not None else None


def read(ids: Iterable[int], rules: Rules) -> dict[int, Figures]:
    """Those of the products that exist, in the order given."""
    ids = list(ids)
    sold = sales.units(ids, rules)
    skus: dict[int, dict[int, Sku]] = defaultdict(dict)
    for product, pk, price, cost, stock, tracked, backorder, *options in Variant.objects.filter(
        product__in=ids
    ).values_list(
        *("product_id", "pk", "price", "cost", "stock", "tracked", "backorder"),
        *("option1", "option2", "option3"),
    ):
        limit = stock if tracked and not backorder else None
        skus[product][pk] = Sku(pk, " / ".join(filter(None, options)), price, cost, limit)
    found = {}
    products = Product.objects.filter(pk__in=ids)
    for pk, slug, name, featured in products.values_list("pk", "slug", "name", "featured"):
        units = sold.get(pk, 0)
        band = sales.band_of(units, rules)
        found[pk] = Figures(pk, slug, name, featured, skus[pk], units, rules.weeks, band)
    return {pk: found[pk] for pk in ids if pk in found}


def piece(slug: str, rules: Rules) -> Figures:
    named = Product.objects.filter(slug__in={slug, slug.lower()}).values_list("pk", flat=True)
    for figures in read(named, rules).values():
        if figures.skus:
            return figures
    message = "There is no such piece. Call list_products for its productId."
    raise Refusal("PRODUCT_NOT_FOUND", message, field="product_id")


def summary(rules: Rules) -> dict[str, Any]:
    bands = dict.fromkeys(sales.BANDS, 0)
    for sold, ids in sales.ranked(selection.on_sale(), rules).items():
        bands[sales.band_of(sold, rules)] += len(ids)
    held, takings = holdings.totals(), sales.takings(rules)
    return {
        "pieces": sum(bands.values()),
        "bands": bands,
        "stock": held.units,
        "stock_cost": held.at_cost,
        "sold": takings.units,
        "revenue": takings.revenue,
    }


def campaigns() -> QuerySet[Any]:
    """Latest first, each with how many `pieces` it prices."""
    counted = Campaign.objects.annotate(pieces=Count("prices__variant__product", distinct=True))
    return counted.order_by("-ends", "-pk")


def phase_of(campaign: Campaign) -> str:
    now = timezone.now()
    return "scheduled" if now < campaign.starts else "running" if now < campaign.ends else "ended"
