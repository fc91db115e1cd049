"""Sales and stock for the whole shop, exact and about as quick at any size.

The background worker keeps a row for each product, and their total. A reader takes those, and
counts again only the products that have changed since. So reading never writes, and without the
worker it is slower but no less right.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet, Sum
from pyroaring import BitMap

from agentia.staff.merchandising.models import ProductSummary, Rules, ShopSummary
from agentia.staff.merchandising.services import sales
from agentia.staff.reports.services.sums import DELETED
from catalog import changes
from catalog.models import Product, Variant
from shop import changelog
from shop.current import get_shop

MAX_IDS = 5_000  # that one query names. Past this, the whole catalogue is counted again
WRITE_BATCH = 1_000


class Amounts(NamedTuple):
    sold: int = 0
    revenue: int = 0
    stock: int = 0
    stock_cost: int = 0
    low_variants: int = 0  # those that are running out or sold out


@dataclass
class Summary:
    rules: Rules
    sales_from: datetime
    totals: Amounts
    saved: ShopSummary | None  # None when every product was counted again
    recounted: dict[int, Amounts]

    def by_units_sold(self, ids: BitMap) -> dict[int, BitMap]:
        """Group those products by the units that each sold, fewest first."""
        saved = _saved_groups(self.saved.version) if self.saved else {}
        unchanged = ids - BitMap(self.recounted)
        groups = _grouped((max(row.sold, 0), pk) for pk, row in self.recounted.items() if pk in ids)
        for sold, products in saved.items():
            groups[sold] |= products & unchanged
        groups[0] |= ids.difference(BitMap(), *groups.values())
        return dict(sorted(groups.items()))


def tracked_variants() -> QuerySet[Variant]:
    return Variant.objects.filter(tracked=True, product__published=True)


def current(rules: Rules) -> Summary:
    """Return the summary as the database has it at this moment."""
    start = sales.window_start(rules)
    saved = ShopSummary.objects.first()
    stale = _outdated(saved, start) if saved else None
    if saved is None or stale is None:
        counted = _count(None, start)
        return Summary(rules, start, _total(counted.values()), None, counted)
    totals = Amounts(*(getattr(saved, name) for name in Amounts._fields))
    if not stale:
        return Summary(rules, start, totals, saved, {})
    old = _total(_stored(stale).values())
    if not ShopSummary.objects.filter(version=saved.version).exists():
        return current(rules)  # the worker wrote between the two reads
    counted = dict.fromkeys(stale, Amounts()) | _count(stale, start)
    totals = _total([totals, (-amount for amount in old), *counted.values()])
    return Summary(rules, start, totals, saved, counted)


def _outdated(saved: ShopSummary, start: datetime) -> set[int] | None:
    """Return the products whose rows no longer hold, or None if all must be counted again."""
    logged = changes.products_after(saved.revision)
    if logged is None or saved.low_stock != get_shop().low_stock:
        return None
    # Midnight, or a new number of weeks, moves sales across the window's start.
    stale = logged | sales.products_sold_between(saved.sales_from, start, limit=MAX_IDS + 1)
    if len(stale) > MAX_IDS:
        return None
    if stale and Product.objects.filter(pk__in=stale).count() < len(stale):
        stale.add(DELETED)
    return stale


def _count(ids: Collection[int] | None, start: datetime) -> dict[int, Amounts]:
    sold, stocked = sales.by_product(ids, start), Q(stock__gt=0)
    variants = tracked_variants() if ids is None else tracked_variants().filter(product__in=ids)
    rows = (
        variants.order_by()
        .values_list("product_id")
        .annotate(
            units=Sum("stock", filter=stocked, default=0),
            at_cost=Sum(F("stock") * F("cost"), filter=stocked, default=0),
            low=Count("pk", filter=Q(stock__lte=get_shop().low_stock)),
        )
    )
    counted = {pk: Amounts(*sold.pop(pk, (0, 0)), *map(int, held)) for pk, *held in rows.iterator()}
    return counted | {pk: Amounts(*amounts) for pk, amounts in sold.items()}


def _stored(ids: Collection[int] | None) -> dict[int, Amounts]:
    rows = ProductSummary.objects.filter(Q() if ids is None else Q(pk__in=ids))
    return {pk: Amounts(*row) for pk, *row in rows.values_list("pk", *Amounts._fields).iterator()}


def _total(rows: Iterable[Iterable[int]]) -> Amounts:
    return Amounts(*map(sum, zip(*rows, strict=True)))


def _grouped(rows: Iterable[tuple[int, int]]) -> dict[int, BitMap]:
    groups: dict[int, BitMap] = defaultdict(BitMap)
    for sold, pk in rows:
        groups[sold].add(pk)
    return groups


@lru_cache(maxsize=1)
def _saved_groups(version: UUID) -> dict[int, BitMap]:
    """Return the products that sold any, by units, in the form that the shelf's filters have."""
    return _grouped(ProductSummary.objects.filter(sold__gt=0).values_list("sold", "pk").iterator())


def save(rules: Rules) -> None:
    """Bring the stored rows up to date. An idle shop's are left untouched."""
    revision, summary = changelog.latest(), current(rules)
    if summary.saved is None:
        _write(summary, revision)
    elif summary.recounted or summary.saved.revision != revision:
        with transaction.atomic():
            if _holds(summary.saved.version):
                _write(summary, revision)


def _holds(version: UUID) -> bool:
    """Lock the shop's row, and return whether no other node has begun a write since `version`."""
    return bool(ShopSummary.objects.select_for_update().filter(version=version))


def _write(summary: Summary, revision: int) -> None:
    """Write the rows that differ, in batches, so that no shopper waits long for the database."""
    version = uuid4()
    basis = {"sales_from": summary.sales_from, "low_stock": get_shop().low_stock}
    ShopSummary.objects.update_or_create(
        pk=1, defaults=basis | {"version": version, "revision": -1}
    )
    stored = _stored(summary.recounted if summary.saved else None)
    wanted = dict.fromkeys(stored, Amounts()) | summary.recounted
    changed = [pk for pk, amounts in wanted.items() if amounts != stored.get(pk, Amounts())]
    for start in range(0, len(changed), WRITE_BATCH):
        batch = changed[start : start + WRITE_BATCH]
        rows = [ProductSummary(pk=pk, **wanted[pk]._asdict()) for pk in batch]
        with transaction.atomic():
            if not _holds(version):
                return
            ProductSummary.objects.bulk_create(
                rows, update_conflicts=True, unique_fields=["pk"], update_fields=Amounts._fields
            )
    ShopSummary.objects.filter(version=version).update(
        revision=revision, **summary.totals._asdict()
    )
