"""What the catalogue and the orders say about each piece, and which band that puts it in."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet
from django.utils import timezone

from agentia.staff.merchandising.models import Rules
from agentia.staff.merchandising.services import sales, selection
from agentia.staff.merchandising.services.summary import Summary
from agentia.staff.reports.services import reorder
from cart.tax.rules import home_percent
from catalog import shelf
from catalog.models import Campaign, Product, Variant
from shop import money
from shop.current import get_shop
from webmcp.errors import Refusal


class Sku(NamedTuple):
    id: int
    label: str
    price: int
    cost: int | None
    stock: int | None  # None when there is no limit
    tax_percent: Decimal  # inside its price, at the shop's own address


class Offer(NamedTuple):
    """What running campaigns do to a piece."""

    prices: set[int]
    featured: bool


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
        if not self.sold or stock is None:
            return None
        return reorder.weeks_of_cover(stock, self.sold, self.weeks)


def _skus(ids: list[int]) -> dict[int, dict[int, Sku]]:
    skus: dict[int, dict[int, Sku]] = defaultdict(dict)
    included, rate_of = get_shop().prices_include_tax, cache(home_percent)
    rows = Variant.objects.filter(product__in=ids).values_list(
        *("product_id", "pk", "price", "cost", "stock", "tracked", "backorder", "taxable"),
        *("product__tax_class", "option1", "option2", "option3"),
    )
    for product, pk, price, cost, stock, tracked, backorder, taxable, tax_class, *options in rows:
        limit = stock if tracked and not backorder else None
        rate = rate_of(tax_class, price) if included and taxable else money.NOTHING
        skus[product][pk] = Sku(pk, " / ".join(filter(None, options)), price, cost, limit, rate)
    return skus


def read(ids: Iterable[int], rules: Rules) -> dict[int, Figures]:
    """Return the figures of those products that exist, in the order given."""
    ids = list(ids)
    sold = sales.by_product(ids, sales.window_start(rules))
    skus = _skus(ids)
    found = {}
    products = Product.objects.filter(pk__in=ids)
    for pk, slug, name, featured in products.values_list("pk", "slug", "name", "featured"):
        units = max(sold[pk][0], 0) if pk in sold else 0
        band = sales.band_of(units, rules)
        found[pk] = Figures(pk, slug, name, featured, skus[pk], units, rules.weeks, band)
    return {pk: found[pk] for pk in ids if pk in found}


def piece(slug: str, rules: Rules) -> Figures:
    named = Product.objects.filter(slug__in={slug, slug.lower()}).values_list("pk", flat=True)
    for figures in read(named, rules).values():
        if figures.skus:
            return figures
    advice = "Call list_products for its productId."
    raise Refusal("PRODUCT_NOT_FOUND", "There is no such piece.", field="product_id", advice=advice)


def offers(pieces: Collection[Figures]) -> dict[int, Offer]:
    """Return how shoppers see each piece now, where that differs from its regular values."""
    shown = {live.id: live for live in shelf.current().pieces(piece.id for piece in pieces)}
    found = {}
    for piece in pieces:
        live = shown.get(piece.id)
        items = [item for item in (live.items if live else ()) if item.id in piece.skus]
        prices = {item.price for item in items if item.price != piece.skus[item.id].price}
        found[piece.id] = Offer(prices, bool(live and live.featured and not piece.featured))
    return found


def band_sizes(summary: Summary) -> dict[str, int]:
    bands = dict.fromkeys(sales.BANDS, 0)
    for sold, ids in summary.by_units_sold(selection.on_sale()).items():
        bands[sales.band_of(sold, summary.rules)] += len(ids)
    return bands


def campaigns() -> QuerySet[Any]:
    """Return the campaigns, latest first, each with how many `pieces` it prices."""
    counted = Campaign.objects.annotate(pieces=Count("prices__variant__product", distinct=True))
    return counted.order_by("-ends", "-pk")


def phase_of(campaign: Campaign) -> str:
    now = timezone.now()
    return "scheduled" if now < campaign.starts else "running" if now < campaign.ends else "ended"
