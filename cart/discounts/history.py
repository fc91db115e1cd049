"""Writing automatic discounts into the history of prices, for the EU's 30-day rule."""

from datetime import datetime
from typing import Any

from django.db.models import Q
from django.utils import timezone
from pyroaring import BitMap

from cart import coupons
from cart.discounts import scope
from cart.models import AutomaticDiscount, Coupon
from catalog import changes, shelf
from catalog.models import DiscountPeriod
from catalog.search import categories, membership
from catalog.shelf.index import Index
from shop import markets


def record(*, edited: int | None = None) -> None:
    """Close and open periods until they say what the automatic discounts take off.

    A piece that leaves a discount stays in its period, unless staff have just `edited` that one.
    So a collection that changes all day needs one row, and no prior price is ever too high.
    """
    now = timezone.now()
    running = DiscountPeriod.objects.filter(Q(ends=None) | Q(ends__gt=now))
    live = AutomaticDiscount.objects.filter(coupons.HAS_USES_LEFT, active=True)
    reductions = live.exclude(ends__lte=now).exclude(kind=Coupon.Kind.SHIPPING)
    wanted = reductions.in_bulk()
    for period in running:
        coupon = wanted.get(period.discount_id)
        if coupon and _goes_on(period, coupon, now, exactly=coupon.pk == edited):
            del wanted[coupon.pk]
        elif period.starts > now:
            period.delete()
        else:
            running.filter(pk=period.pk).update(ends=now)
    for coupon in wanted.values():
        covered = _covered(coupon)
        DiscountPeriod.objects.create(
            discount_id=coupon.pk,
            products=None if covered is None else covered.serialize(),
            **_terms(coupon, now),
        )


def _terms(coupon: Coupon, now: datetime) -> dict[str, Any]:
    is_percent = coupon.kind == Coupon.Kind.PERCENT
    return {
        "percent": coupon.percent if is_percent else None,
        "amount": None if is_percent else coupon.amount,
        "starts": max(coupon.starts or now, now),
        **{name: getattr(coupon, name) for name in ("cap", "minimum", "excludes_reduced", "ends")},
    }


def _goes_on(period: DiscountPeriod, coupon: Coupon, now: datetime, *, exactly: bool) -> bool:
    """Tell whether a period still holds, and if so add the pieces that have joined since."""
    terms, before = _terms(coupon, now), period.covered
    kept = {name: getattr(period, name) for name in terms} | {"starts": max(period.starts, now)}
    if kept != terms:
        return False
    covered = _covered(coupon)
    if exactly or before is None or covered is None:
        return covered == before
    if joined := covered - before:
        with changes.changing():
            period.products = (before | covered).serialize()
            period.save(update_fields=["products"])
            changes.touch(joined, prices=False)
    return True


def _covered(coupon: Coupon) -> BitMap | None:
    """Return the products within a discount's limits, or None for the whole shop."""
    if not coupon.is_limited:
        return None
    limits = scope.scope_of(coupon)

    def filed(index: Index) -> BitMap:
        held = (categories.holders(index, name) for name in limits.categories)
        return BitMap.union(BitMap(), index.union("brand", limits.brands), *held)

    with markets.using(markets.home()):
        own = shelf.look_up(("filed", tuple(limits.brands), tuple(limits.categories)), filed)
        return BitMap.union(BitMap(), own, *map(membership.members, limits.collections))
