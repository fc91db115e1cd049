"""The net prices that pages show to a buyer abroad, so that the bag charges what she saw."""

from decimal import Decimal
from typing import NamedTuple

from cart.places import default_for, home
from cart.tax.rules import Destination
from catalog.services.tax_classes import tax_classes
from catalog.shelf.pricing import Basis
from shop import money
from shop.current import get_shop
from shop.markets import ActiveMarket
from shop.models import Shop

#: A tax class, a price, and the percentage from that price up. The highest prices come first.
Percents = tuple[tuple[int | None, int, Decimal], ...]


class ExportTax(NamedTuple):
    """A copy of the rates that decide a country's prices, which outlasts a change to them."""

    at_home: Percents
    #: Where the shop collects the destination's tax: its rates, and the limit on a taxed parcel.
    abroad: Percents = ()
    parcel_limit: int | None = None

    def included(self, basis: Basis) -> Decimal:
        return _percent(self.at_home, basis, basis.offer or basis.regular)

    def comes_off(self, basis: Basis, price: int) -> bool:
        if not self.abroad:
            return True
        percent = _percent(self.abroad, basis, price)
        value = price - money.rounded(price * percent / (100 + percent))
        return self.parcel_limit is not None and value > self.parcel_limit


def _percent(percents: Percents, basis: Basis, price: int) -> Decimal:
    fitting = (
        percent
        for tax_class_id, start, percent in percents
        if tax_class_id == basis.tax_class_id and price >= start
    )
    return next(fitting, money.NOTHING) if basis.taxable else money.NOTHING


def _percents(destination: Destination) -> Percents:
    starts = sorted({0, *destination.price_limits}, reverse=True)
    return tuple(
        (tax_class_id, start, destination.rule(tax_class_id, start).percent)
        for tax_class_id in (None, *tax_classes())
        for start in starts
    )


def at(destination: Destination) -> ExportTax | None:
    """Return how the shop's tax comes off its prices for a destination, if it ever does."""
    shop = get_shop()
    is_net = shop.prices_include_tax and shop.export_prices == Shop.ExportPrices.NET
    if not (is_net and destination.is_export):
        return None
    at_home = _percents(Destination(home()))
    if not destination.charges_tax:
        return ExportTax(at_home)
    return ExportTax(at_home, _percents(destination), destination.parcel_limit)


def is_net_throughout(market: ActiveMarket) -> bool:
    """Return whether all of a country's pages show net prices, whatever an item costs."""
    export_tax = for_market(market)
    return export_tax is not None and not export_tax.abroad


def for_market(market: ActiveMarket) -> ExportTax | None:
    """Return the same for a market's pages, where only the country is known."""
    return at(Destination(default_for(market), market))
