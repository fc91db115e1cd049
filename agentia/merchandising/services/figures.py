"""What the catalogue and the orders say about each piece, and which band that puts it in."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from agentia.merchandising.models import Rules
from catalog.models import Campaign, Product, Variant
from orders.models import Order, OrderLine
from webmcp.errors import Refusal

BANDS = SLOW, STEADY, STRONG = ("slow", "steady", "strong")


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


def _recent_lines(rules: Rules) -> QuerySet[OrderLine]:
    since = timezone.now() - timedelta(weeks=rules.weeks)
    lines = OrderLine.objects.filter(order__placed_at__gte=since)
    return lines.exclude(order__status=Order.Status.CANCELLED)


def _units(lines: QuerySet[OrderLine]) -> dict[int, int]:
    return dict(lines.order_by().values_list("product_id").annotate(units=Sum("quantity")))


def band_of(sold: int, rules: Rules) -> str:
    return STRONG if sold >= rules.strong_from else SLOW if sold <= rules.slow_up_to else STEADY


def band_rule(rules: Rules) -> str:
    return (
        f"Units sold in the last {rules.weeks} weeks, cancelled orders apart: slow up to "
        f"{rules.slow_up_to}, strong from {rules.strong_from}, steady between."
    )


def read(ids: Iterable[int], rules: Rules) -> dict[int, Figures]:
    """Those of the products that exist, in the order given."""
    ids = list(ids)
    sold = _units(_recent_lines(rules).filter(product__in=ids))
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
        band = band_of(units, rules)
        found[pk] = Figures(pk, slug, name, featured, skus[pk], units, rules.weeks, band)
    return {pk: found[pk] for pk in ids if pk in found}


def piece(slug: str, rules: Rules) -> Figures:
    named = Product.objects.filter(slug__in={slug, slug.lower()}).values_list("pk", flat=True)
    for figures in read(named, rules).values():
        if figures.skus:
            return figures
    message = "There is no such piece. Call list_products for its productId."
    raise Refusal("PRODUCT_NOT_FOUND", message, field="product_id")


def _on_sale() -> QuerySet[Product]:
    return Product.objects.filter(
        Exists(Variant.objects.filter(product=OuterRef("pk"))), published=True
    )


def tags_in(text: str) -> set[str]:
    return {tag.strip().casefold() for tag in text.split(",")} - {""}


def all_tags() -> list[str]:
    return sorted(tags_in(",".join(_on_sale().values_list("tags", flat=True).distinct())))


def select(
    rules: Rules,
    *,
    seller: str = "",
    tag: str = "",
    brand: str = "",
    category: str = "",
    query: str = "",
) -> list[int]:
    """The ids of the pieces on sale that match every filter, those that sold least first."""
    filters = {"brand__name": brand, "category__name": category}
    products = _on_sale().filter(**{key: value for key, value in filters.items() if value})
    products = products.filter(
        *(Q(name__icontains=word) | Q(slug__icontains=word) for word in query.split())
    )
    sold = _units(_recent_lines(rules))
    ids = [
        pk
        for pk, tags in products.order_by("pk").values_list("pk", "tags")
        if (not tag or tag in tags_in(tags))
        and (not seller or band_of(sold.get(pk, 0), rules) == seller)
    ]
    return sorted(ids, key=lambda pk: sold.get(pk, 0))


def summary(rules: Rules) -> dict[str, Any]:
    lines = _recent_lines(rules)
    sold = _units(lines)
    bands = dict.fromkeys(BANDS, 0)
    for pk in _on_sale().values_list("pk", flat=True):
        bands[band_of(sold.get(pk, 0), rules)] += 1
    held = Variant.objects.filter(product__published=True, tracked=True, stock__gt=0).aggregate(
        units=Sum("stock", default=0), at_cost=Sum(F("stock") * F("cost"), default=0)
    )
    takings = lines.aggregate(net=Sum(F("unit_price") * F("quantity") - F("discount"), default=0))
    return {
        "pieces": sum(bands.values()),
        "bands": bands,
        "stock": held["units"],
        "stock_cost": int(held["at_cost"]),
        "sold": sum(sold.values()),
        "revenue": int(takings["net"]),
    }


def campaigns() -> QuerySet[Any]:
    """Latest first, each with how many `pieces` it prices."""
    counted = Campaign.objects.annotate(pieces=Count("prices__variant__product", distinct=True))
    return counted.order_by("-ends", "-pk")


def phase_of(campaign: Campaign) -> str:
    now = timezone.now()
    return "scheduled" if now < campaign.starts else "running" if now < campaign.ends else "ended"
