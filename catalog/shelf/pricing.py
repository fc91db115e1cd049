"""What a variant costs in a market. Pieces, the index and the bag take their prices from here."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple, Protocol

from shop import consumer_law, markets, money
from shop.current import setting
from shop.exchange import Exchange, scale
from shop.markets import ActiveMarket

Prices = tuple[int, int | None]  # a price, and the higher one that it is reduced from
Fixed = tuple[int, int, int | None]  # a market's id, its price and its compare-at price
Rates = tuple[tuple[int, Exchange], ...]  # markets' ids, each with a conversion that it had
Earlier = tuple["Basis", Rates, tuple["Discount", ...]]
#: The prices of the 30 days before a reduction: for each market that has had fixed prices, by its
#: id, and first of all for the others.
Prior = tuple[tuple[int | None, tuple[Earlier, ...]], ...]


class Basis(NamedTuple):
    """All that a variant's price depends on, whatever the market. Many variants share one."""

    regular: int
    offer: int | None  # a running campaign's price
    compare_at: int | None
    tax_class_id: int | None
    taxable: bool
    fixed: tuple[Fixed, ...]
    prior: Prior = ()  # only where a reduction is announced

    def fixed_in(self, market_id: int | None) -> Fixed | None:
        return next((fixed for fixed in self.fixed if fixed[0] == market_id), None)


class Discount(NamedTuple):
    """The terms that an automatic discount had. Its amounts are in the shop's currency."""

    percent: Decimal | None
    amount: int | None
    cap: int | None
    minimum: int

    def taken_off(self, price: int, convert: Callable[[int], int] = int) -> int:
        """Return what a piece of that price cost alone in a bag."""
        if price < convert(self.minimum):
            return price
        off = money.percent_of(price, self.percent) if self.percent else convert(self.amount or 0)
        return price - min(off, price, price if self.cap is None else convert(self.cap))


class ExportTax(Hashable, Protocol):
    """Says how much of the shop's own tax comes off its prices for a country."""

    def included(self, basis: Basis) -> Decimal:
        """Return the percentage of tax that the shop's price includes."""

    def comes_off(self, basis: Basis, price: int) -> bool:
        """Return whether a parcel of this one item, listed at that price, is exported untaxed."""


@dataclass(frozen=True, slots=True, eq=False)
class Pricing:
    """One way of pricing the catalogue. It reads no setting, so its answers never change."""

    exchange: Exchange | None = None  # None for prices as they are stored
    market_id: int | None = None
    export_tax: ExportTax | None = None
    #: Whether a reduction is from the lowest price of the 30 days before it, whatever was typed.
    from_lowest: bool = False

    def prices(self, basis: Basis) -> Prices:
        """Return what pages show: the price that one alone has in the bag."""
        return _shown(self, basis)

    def listed(self, basis: Basis) -> Prices:
        """Return the prices with the shop's tax left in them."""
        return self._with_was(basis, money.NOTHING)

    def net(self, basis: Basis) -> Prices:
        """Return the prices of an export that carries no tax."""
        included = self.export_tax.included(basis) if self.export_tax else money.NOTHING
        return self._with_was(basis, included)

    def lowest(self, basis: Basis) -> int:
        """Return the lowest of the prior prices, with or without tax as pages show the price."""
        tax = self.export_tax
        is_net = tax and tax.comes_off(basis, self.price(basis, money.NOTHING))
        return self._lowest_before(basis, tax.included(basis) if tax and is_net else money.NOTHING)

    def _with_was(self, basis: Basis, tax_off: Decimal) -> Prices:
        price, was = self.price(basis, tax_off), self._full_price(basis, tax_off)
        if self.from_lowest and was > price:
            was = self._lowest_before(basis, tax_off)
        return price, was if was > price else None

    def price(self, basis: Basis, tax_off: Decimal) -> int:
        """Return the price to pay. A campaign moves a fixed price by the same proportion."""
        fixed = basis.fixed_in(self.market_id)
        if not (fixed and self.exchange):
            return self._converted(basis.offer or basis.regular, tax_off)
        price = self.exchange.chargeable(fixed[1])
        return in_proportion(price, basis.regular, basis.offer or basis.regular, self.exchange)

    def _full_price(self, basis: Basis, tax_off: Decimal) -> int:
        if (fixed := basis.fixed_in(self.market_id)) and self.exchange:
            return self.exchange.chargeable(max(fixed[1], fixed[2] or 0))
        return self._converted(max(basis.regular, basis.compare_at or 0), tax_off)

    def _lowest_before(self, basis: Basis, tax_off: Decimal) -> int:
        """Return the lowest prior price, at the rate of its day or at today's if that is lower."""
        by_market = dict(basis.prior)
        before = by_market.get(self.market_id, by_market.get(None, ()))
        prices = (
            by._discounted(by.price(past, tax_off), discounts)
            for past, rates, discounts in before
            for by in self._at(rates)
        )
        return min(prices, default=0)

    def _discounted(self, price: int, discounts: tuple[Discount, ...]) -> int:
        convert = self.exchange.convert if self.exchange else int
        return min((each.taken_off(price, convert) for each in discounts), default=price)

    def _at(self, rates: Rates) -> Iterator["Pricing"]:
        yield self
        for market_id, then in rates:
            if self.exchange and (market_id, then.currency) == (
                self.market_id,
                self.exchange.currency,
            ):
                yield replace(self, exchange=then)

    def _converted(self, amount: int, tax_off: Decimal) -> int:
        if tax_off:
            amount = money.rounded(amount * 100 / (100 + tax_off))
        return self.exchange.price(amount) if self.exchange else amount


AS_STORED = Pricing()


def in_proportion(fixed: int, before: int, after: int, exchange: Exchange) -> int:
    """Return a fixed price moved as the shop's own price moves. Rounding never turns a cut up."""
    if before in (0, after):
        return fixed
    moved = exchange.round_up(scale(fixed, after, before) or 1)
    return min(moved, fixed) if after < before else moved


def percent_off(price: int, was: int | None) -> int:
    return round(100 * (was - price) / was) if was else 0


@lru_cache(maxsize=16_384)
def _shown(pricing: Pricing, basis: Basis) -> Prices:
    listed, export_tax = pricing.listed(basis), pricing.export_tax
    return pricing.net(basis) if export_tax and export_tax.comes_off(basis, listed[0]) else listed


#: Equal terms give the same object, so countries that are priced alike share what is kept for it.
_pricing = lru_cache(maxsize=256)(Pricing)
_export_tax_for: Callable[[ActiveMarket], ExportTax | None] = lambda market: None  # noqa: E731


def take_export_tax_from(source: Callable[[ActiveMarket], ExportTax | None]) -> None:
    """Name the function that knows the tax rates, which belong to an app above this one."""
    global _export_tax_for
    _export_tax_for = source


@setting
def _by_country() -> dict[str, Pricing]:
    return {}


def for_market(market: ActiveMarket) -> Pricing:
    exchange, export_tax = market.exchange if market.id else None, _export_tax_for(market)
    from_lowest = consumer_law.eu_rules_apply(market.country)
    if not (exchange or export_tax or from_lowest):
        return AS_STORED
    return _pricing(exchange, market.id, export_tax, from_lowest)


def current() -> Pricing:
    """Return the pricing of the market in force."""
    market, known = markets.current(), _by_country()
    if market.country not in known:
        known[market.country] = for_market(market)
    return known[market.country]
