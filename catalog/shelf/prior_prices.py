"""What a reduced variant cost in the 30 days before its reduction, from its history of prices."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from django.utils import timezone

from catalog.models import PastRate, PricePeriod
from catalog.shelf.past_discounts import DiscountHistory
from catalog.shelf.pricing import Basis, Earlier, Fixed, Prior, Rates
from shop.exchange import Exchange

WINDOW = timedelta(days=30)
#: A compare-at price that follows a cut by more than this announces no reduction of its own.
GRACE = timedelta(days=1)


class Span(NamedTuple):
    """A time in which none of a variant's prices changed."""

    starts: datetime
    ends: datetime
    basis: Basis


_exchange = lru_cache(maxsize=1024)(Exchange)


class RateHistory:
    """The markets' past conversions, read when first needed."""

    def __init__(self) -> None:
        self._known: dict[tuple[datetime, datetime], Rates] = {}

    @cached_property
    def _rows(self) -> list[Any]:
        fields = ("market", "starts", "source", "currency", "rate", "rounding")
        return list(PastRate.objects.order_by("-pk").values_list(*fields))

    def between(self, starts: datetime, ends: datetime) -> Rates:
        if (starts, ends) not in self._known:
            found, covered = [], set()
            for market_id, since, *terms in self._rows:
                if since < ends and market_id not in covered:
                    found.append((market_id, _exchange(*terms)))
                    if since <= starts:
                        covered.add(market_id)
            self._known[starts, ends] = tuple(dict.fromkeys(found))
        return self._known[starts, ends]


class Past(NamedTuple):
    """What bore on a product's prices, beside its own history."""

    product_id: int
    rates: RateHistory
    discounts: DiscountHistory

    def of(self, span: Span, market_id: int | None) -> Earlier:
        starts, ends, basis = span
        discounts = self.discounts.between(
            starts, ends, product_id=self.product_id, is_reduced=_claims(basis, market_id)
        )
        return _in_market(basis, market_id), self.rates.between(starts, ends), discounts


def fixed_prices(by_market: dict[str, list[Any]] | None) -> tuple[Fixed, ...]:
    return (
        tuple((int(key), price, was) for key, (price, was) in by_market.items())
        if by_market
        else ()
    )


def _in_market(basis: Basis, market_id: int | None) -> Basis:
    """Return only what decides the price in a market, so that equal prices compare equal."""
    price = basis.offer or basis.regular
    if fixed := basis.fixed_in(market_id):
        regular, offer = (basis.regular, price) if price != basis.regular else (0, None)
        return Basis(regular, offer, None, None, True, ((fixed[0], fixed[1], None),))
    return Basis(price, None, None, None, True, ())


def _claims(basis: Basis, market_id: int | None) -> bool:
    """Tell whether a campaign or a compare-at price announces a reduction in a market."""
    price = basis.offer or basis.regular
    if fixed := basis.fixed_in(market_id):
        return price < basis.regular or (fixed[2] or 0) > fixed[1]
    return price < max(basis.regular, basis.compare_at or 0)


def is_announced(basis: Basis) -> bool:
    """Tell whether the variant is said to be reduced in any market."""
    if not (basis.offer or basis.compare_at or basis.fixed):
        return False
    return any(_claims(basis, market) for market in (None, *(fixed[0] for fixed in basis.fixed)))


def _spans(periods: list[Any], now: datetime) -> Iterator[Span]:
    """Lay the campaigns over a variant's own periods, oldest first."""
    offers = [period for period in periods if period.campaign_id]
    for own in (period for period in periods if not period.campaign_id):
        last, fixed = own.ends or now, fixed_prices(own.market_prices)
        turns = {at for o in offers for at in (o.starts, o.ends) if own.starts < at < last}
        for starts, ends in pairwise([own.starts, *sorted(turns), last]):
            offer = min((o.price for o in offers if o.starts <= starts < o.ends), default=None)
            yield Span(starts, ends, Basis(own.price, offer, own.compare_at, None, True, fixed))


def _before(spans: list[Span], market_id: int | None, past: Past) -> tuple[Earlier, ...]:
    """Return the prices of the 30 days before the last span's price began."""
    prices = [_in_market(span.basis, market_id) for span in spans]
    began = announced = len(spans) - 1
    while began and prices[began - 1] == prices[-1]:
        began -= 1
    while announced > began and _claims(spans[announced - 1].basis, market_id):
        announced -= 1
    since = spans[began].starts
    if spans[announced].starts - since > GRACE:
        return ()
    return _from(since - WINDOW, spans[:began], market_id, past)


def _from(
    first: datetime, spans: list[Span], market_id: int | None, past: Past
) -> tuple[Earlier, ...]:
    earlier = (
        past.of(span._replace(starts=max(span.starts, first)), market_id)
        for span in spans
        if span.ends > first
    )
    return tuple(dict.fromkeys(earlier))


def is_unchanged(periods: list[Any], basis: Basis) -> bool:
    """Tell whether a variant has had today's prices ever since its history began."""
    today = basis._replace(tax_class_id=None, taxable=True, prior=())
    spans = list(_spans(periods, timezone.now()))
    return bool(spans) and all(span.basis == today for span in spans)


def read(
    bases: Mapping[int, Basis], *, discount: tuple[int, datetime] | None = None
) -> dict[int, Prior]:
    """Return the prior prices of variants, given what each costs now.

    A price that the history does not have yet, as in a preview or a job being folded, begins now.
    With a `discount`'s id and start, they are all its prices from 30 days before that until now.
    """
    now, periods = timezone.now(), defaultdict(list)
    rows = PricePeriod.objects.filter(variant__in=list(bases), starts__lte=now)
    fields = ("variant_id", "campaign_id", "price", "compare_at", "market_prices", "starts", "ends")
    for row in rows.order_by("starts", "pk").values_list(*fields, "variant__product", named=True):
        periods[row.variant_id].append(row)
    found, rates, discounts = {}, RateHistory(), DiscountHistory(now, discount)
    for pk, basis in bases.items():
        past = Past(periods[pk][0].variant__product if periods[pk] else 0, rates, discounts)
        spans = [*_spans(periods[pk], now), Span(now, now, basis)]
        market_ids = sorted({fixed[0] for span in spans for fixed in span.basis.fixed})
        prior = tuple(
            (
                market,
                _from(discount[1] - WINDOW, spans, market, past)
                if discount
                else _before(spans, market, past),
            )
            for market in (None, *market_ids)
        )
        found[pk] = prior if any(before for _, before in prior) else ()
    return found
