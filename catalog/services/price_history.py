"""The history of prices. The change log calls `record`, so no writer of prices has to."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Min, Q, QuerySet
from django.utils import timezone

from catalog import changes
from catalog.bulk import edits
from catalog.bulk.batches import MAX_ROWS, batched, id_batches, short_transaction
from catalog.models import Campaign, CampaignPrice, PastRate, PricePeriod, Product, Variant
from catalog.shelf import Overlay, loading, prior_prices
from catalog.shelf.past_discounts import DiscountHistory
from catalog.shelf.pricing import Basis
from catalog.shelf.prior_prices import WINDOW
from shop.current import get_shop
from shop.models import Market

Source = tuple[int, int | None]  # a variant, and a campaign or None for its own prices


class Terms(NamedTuple):
    """What a source asks from now on."""

    price: int
    compare_at: int | None
    market_prices: dict[str, Any] | None
    starts: datetime
    ends: datetime | None


def record(product_ids: Collection[int]) -> None:
    """Close and open periods until they say what these products cost, now and in campaigns."""
    now = timezone.now()
    for ids in batched(sorted(product_ids), MAX_ROWS):
        wanted, over = dict(_asked(ids, now)), []
        rows = _running(now).filter(variant__product__in=ids)
        for pk, variant, campaign, *kept in rows.values_list(
            "pk", "variant", "campaign_id", *Terms._fields
        ):
            terms = Terms(*kept)
            if wanted.get((variant, campaign)) == terms._replace(starts=max(terms.starts, now)):
                del wanted[variant, campaign]
            else:
                over.append(pk)
        for some in batched(over, MAX_ROWS):
            _close(PricePeriod.objects.filter(pk__in=some), now)
        _open(wanted)


def _running(now: datetime) -> QuerySet[PricePeriod]:
    return PricePeriod.objects.filter(Q(ends=None) | Q(ends__gt=now))


def _asked(product_ids: Collection[int], now: datetime) -> Iterator[tuple[Source, Terms]]:
    variants = Variant.objects.filter(product__in=product_ids, product__published=True)
    for pk, price, compare_at, fixed in edits.live_values(variants, "pk", *Terms._fields[:3]):
        yield (pk, None), Terms(price, compare_at, fixed or None, now, None)
    offers = CampaignPrice.objects.filter(variant__product__in=product_ids, campaign__ends__gt=now)
    for pk, campaign, price, starts, ends in offers.values_list(
        "variant", "campaign", "price", "campaign__starts", "campaign__ends"
    ):
        yield (pk, campaign), Terms(price, None, None, max(starts, now), ends)


def _close(periods: QuerySet[PricePeriod], now: datetime) -> None:
    """End the periods that have begun, and forget those that have not."""
    periods.filter(starts__gt=now).delete()
    periods.update(ends=now)


def _open(wanted: dict[Source, Terms]) -> None:
    # An import opens a period for every variant, and bulk_create would take five times as long.
    if not wanted:
        return
    moments = {at for terms in wanted.values() for at in (terms.starts, terms.ends)}
    at = {moment: connection.ops.adapt_datetimefield_value(moment) for moment in moments}
    rows = [
        (*source, t.price, t.compare_at, edits.for_sql(t.market_prices), at[t.starts], at[t.ends])
        for source, t in wanted.items()
    ]
    with connection.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO catalog_priceperiod (variant_id, campaign_id, price, compare_at,"
            " market_prices, starts, ends, declared) VALUES (%s, %s, %s, %s, %s, %s, %s, false)",
            rows,
        )


def offer_deleted(instance: CampaignPrice, **kwargs: Any) -> None:
    """Look again after a deletion, since the change log hears of one just before it."""
    changes.note_prices([instance.variant.product_id])


def market_saved(instance: Market, **kwargs: Any) -> None:
    """Note a market's conversion if it is new, since raising a rate raises its prices."""
    terms = Market.objects.values("currency", "rate", "rounding").get(pk=instance.pk)
    past = PastRate.objects.filter(market=instance)
    if past.order_by("pk").values(*terms).last() != terms:
        past.create(market=instance, source=get_shop().currency, starts=timezone.now(), **terms)


def end_campaign(campaign_id: int) -> None:
    """Close all of a campaign's periods, which may be too many to compare one by one."""
    now = timezone.now()
    _close(_running(now).filter(campaign_id=campaign_id), now)


def lowest_before(moment: datetime, products: QuerySet[Any]) -> dict[int, int]:
    """Return each variant's lowest price in the 30 days before a moment, which may lie ahead."""
    periods = _running(moment - WINDOW).filter(variant__product__in=products, starts__lt=moment)
    discounts = DiscountHistory(moment)
    if not discounts.periods:
        return dict(periods.values_list("variant").annotate(Min("price")))
    lowest: dict[int, int] = {}
    fields = ("variant", "variant__product", "campaign_id", "price", "compare_at", "starts", "ends")
    for pk, product_id, campaign, price, was, starts, ends in periods.values_list(*fields):
        during = discounts.between(
            max(starts, moment - WINDOW),
            ends or moment,
            product_id=product_id,
            is_reduced=bool(campaign) or (was or 0) > price,
        )
        lowest[pk] = min(price, lowest.get(pk, price), *(each.taken_off(price) for each in during))
    return lowest


def declare(products: QuerySet[Product]) -> int:
    """Take staff's word that reductions older than the history are from the lowest prior price.

    Returns how many variants that concerns. One whose price has changed since is left out, as the
    history speaks for it.
    """
    count, now = 0, timezone.now()
    running = list(
        Campaign.objects.filter(starts__lte=now, ends__gt=now).values_list("pk", flat=True)
    )
    for ids in id_batches(products):
        with short_transaction():
            on_sale = loading.read(ids, running, Overlay())
            items = {
                i.id: i for p in on_sale for i in p.items if prior_prices.is_announced(i.basis)
            }
            periods = defaultdict(list)
            for period in PricePeriod.objects.filter(variant__in=list(items)).order_by("starts"):
                periods[period.variant_id].append(period)
            declared = [
                _declared(items[pk].basis, own[0])
                for pk, own in periods.items()
                if prior_prices.is_unchanged(own, items[pk].basis)
            ]
            count += len(PricePeriod.objects.bulk_create(declared))
            changes.touch(ids, prices=False)
    return count


def _declared(basis: Basis, first: PricePeriod) -> PricePeriod:
    fixed = {str(market): [max(price, was or 0), None] for market, price, was in basis.fixed}
    return PricePeriod(
        variant_id=first.variant_id,
        price=max(basis.regular, basis.compare_at or 0),
        market_prices=fixed or None,
        starts=first.starts - WINDOW,
        ends=first.starts,
        declared=True,
    )
