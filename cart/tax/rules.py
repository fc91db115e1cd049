"""The rule that taxes one item at one destination, from the shop's rates and the law there."""

from collections import defaultdict
from dataclasses import dataclass, replace
from decimal import Decimal

from cart.models import TaxRate
from cart.places import Place, home
from cart.regions import regions_of
from cart.tax.territories import UK, territory_of
from catalog.models import TaxClass
from catalog.services.tax_classes import tax_classes
from shop import markets, money
from shop.current import setting
from shop.folding import fold
from shop.markets import ActiveMarket

Key = tuple[str, str]  # a country, and a region without case or accents
EVERYWHERE: Key = ("", "")

UK_PARCEL_LIMIT = 135_00  # in pence
CHILDRENS_CLOTHING_IS_ZERO_RATED = {UK, "IE"}
STATES_THAT_TAX_SHIPPING = {
    *("AR", "CT", "DC", "GA", "HI", "IN", "KY", "MN", "MS", "NC", "ND", "NE", "NJ"),
    *("NM", "NY", "OH", "PA", "RI", "SC", "SD", "TN", "TX", "VT", "WA", "WI", "WV"),
}
STATES_THAT_EXEMPT_CLOTHING = {"MN", "NJ", "PA", "VT"}
CLOTHING_ALLOWANCES = {"MA": 175_00, "RI": 250_00}  # in US cents, for each item
NEW_YORK_CLOTHING_LIMIT, NEW_YORK_STATE_PERCENT = 110_00, Decimal(4)


@dataclass(frozen=True)
class Rule:
    percent: Decimal = money.NOTHING
    allowance: int = 0  # how much of each item's price is not taxed
    taxes_shipping: bool = False


@setting
def _rates_by_place() -> dict[Key, list[TaxRate]]:
    rates = defaultdict(list)
    for rate in TaxRate.objects.all():
        rates[str(rate.country), fold(rate.region)].append(rate)
    return dict(rates)


def _keys(place: Place) -> list[Key]:
    """Return the places whose rates can apply to this one, the most particular first."""
    territory = territory_of(place)
    keys = [(territory.code, ""), (territory.country, "")]
    # The rate for the shop's own country is its home rate, even for a shop in the Canaries.
    origin, home_key = territory_of(home()), (home().country, "")
    if territory == origin:
        keys.append(home_key)
    elif not territory.areas & origin.areas:
        keys = [key for key in keys if key != home_key]
    return [(place.country, fold(place.region)), *keys] if place.region else keys


def _most_particular(keys: list[Key], everywhere: list[TaxRate]) -> list[TaxRate]:
    """Return the rates at those places, with every rate for a class before any standard one."""
    rates = [rate for key in keys for rate in _rates_by_place().get(key, [])]
    return [
        *(rate for rate in (*rates, *everywhere) if rate.tax_class_id),
        *(rate for rate in rates if not rate.tax_class_id),
    ]


class Destination:
    """The tax rates that can apply at a place, in the order in which they are tried.

    Prices and limits are in the currency of the place's market.
    """

    def __init__(self, place: Place, market: ActiveMarket | None = None) -> None:
        self.market = market or markets.for_country(place.country)
        self.place, self.territory = place, territory_of(place)
        origin = territory_of(home())
        self.is_export = not self.territory.areas & origin.areas
        leaves_vat_area = self.is_export and origin.in_vat_area
        everywhere = [] if leaves_vat_area else _rates_by_place().get(EVERYWHERE, [])
        self.rates = _most_particular(_keys(place), everywhere)
        if origin.in_vat_area and not self.is_export:
            self.rates += _most_particular(_keys(home()), [])
        self.rates += [rate for rate in everywhere if not rate.tax_class_id]
        self.standard = next((rate for rate in self.rates if not rate.tax_class_id), None)

    @property
    def charges_tax(self) -> bool:
        """Whether the shop collects tax on anything that it sends there."""
        return any(rate.percent for rate in self.rates)

    @property
    def parcel_limit(self) -> int | None:
        """The most that an exported parcel may be worth and still be taxed at checkout."""
        if not (self.is_export and self.standard):
            return None
        entered = self.standard.parcel_limit
        by_law = self._by_law(UK_PARCEL_LIMIT, "GBP") if self.territory.country == UK else None
        # What staff entered in another currency only stood in for the law's own figure.
        if entered is None or (by_law and self.market.exchange.source != "GBP"):
            return by_law
        return self.market.convert(entered)

    @property
    def price_limits(self) -> list[int]:
        """The prices at which an item's rate may change."""
        entered = [self.market.convert(r.price_below) for r in self.rates if r.price_below]
        in_new_york = self.place[:2] == ("US", "NY")
        by_law = self._by_law(NEW_YORK_CLOTHING_LIMIT, "USD") if in_new_york else None
        return [*entered, by_law] if by_law else entered

    def _by_law(self, amount: int, currency: str) -> int | None:
        """Return a limit that the law gives in its own currency, if the market has a rate to it."""
        if currency == self.market.currency:
            return amount
        return self.market.convert(amount) if currency == self.market.exchange.source else None

    def rule(self, tax_class_id: int | None, price: Decimal | int) -> Rule:
        """Return the rule for an item of a class, at the price that one is sold for."""
        convert = self.market.convert
        for rate in self.rates:
            cheap_enough = rate.price_below is None or price < convert(rate.price_below)
            if rate.tax_class_id in (None, tax_class_id) and cheap_enough:
                rule = Rule(rate.percent, convert(rate.allowance or 0), self._taxes_shipping(rate))
                tax_class = None if rate.tax_class_id else tax_classes().get(tax_class_id or 0)
                return self._relieved(rule, rate, tax_class.kind, price) if tax_class else rule
        return Rule()

    def _taxes_shipping(self, rate: TaxRate) -> bool:
        if chosen := rate.shipping or (self.standard and self.standard.shipping):
            return chosen == TaxRate.Shipping.TAXED
        return usually_taxes_shipping(self.place)

    def _relieved(self, rule: Rule, rate: TaxRate, kind: str, price: Decimal | int) -> Rule:
        """Return a standard rate's rule less what the law there exempts for clothing."""
        country = str(rate.country) or self.territory.country
        for_children = kind == TaxClass.Kind.CHILDRENS_CLOTHING
        if for_children and country in CHILDRENS_CLOTHING_IS_ZERO_RATED:
            return Rule()
        state = self.place.region.upper() if kind and country == "US" else ""
        if state in STATES_THAT_EXEMPT_CLOTHING:
            return Rule()
        if allowance := self._by_law(CLOTHING_ALLOWANCES.get(state, 0), "USD"):
            return replace(rule, allowance=allowance)
        if state == "NY" and price < (self._by_law(NEW_YORK_CLOTHING_LIMIT, "USD") or 0):
            return replace(rule, percent=max(rule.percent - NEW_YORK_STATE_PERCENT, money.NOTHING))
        return rule


def usually_taxes_shipping(place: Place) -> bool:
    """Return whether shipping takes the goods' rate there, unless a tax rate says otherwise."""
    return place.country != "US" or place.region.upper() in STATES_THAT_TAX_SHIPPING


def lacks_home_region() -> bool:
    """Return whether the shop's country has rates by region, and the shop's own is not known."""
    place = home()
    by_region = any(country == place.country and region for country, region in _rates_by_place())
    known = regions_of(place.country)
    return by_region and bool(known) and place.region not in known


def home_percent(tax_class_id: int | None = None, price: int = 0) -> Decimal:
    """Return the rate at the shop's own address, for an item of a class and a price."""
    return Destination(home()).rule(tax_class_id, price).percent
