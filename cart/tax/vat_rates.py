"""Setting up VAT, with the standard rates that the installed `eu-vat-rates-data` knows."""

from collections.abc import Iterable
from decimal import Decimal

from eu_vat_rates_data import get_all_rates, get_standard_rate

from cart.models import TaxRate
from cart.places import home
from cart.tax.territories import UK, territory_of
from catalog import changes
from shop import markets

UK_LIMIT_ADVICE = (
    "UK VAT is collected at checkout only on parcels worth up to £135. Add a market in pounds, or "
    "enter what that is in your currency under the UK rate’s limits. Until then, every parcel to "
    "the UK is taxed."
)


def missing_eu_countries() -> list[str]:
    """Return the codes of the EU's countries for which the shop has no standard rate."""
    return _without_rate(code for code, rate in get_all_rates().items() if rate["eu_member"])


def add_standard_rates(countries: Iterable[str]) -> list[TaxRate]:
    """Give each country its standard VAT rate, unless it has one, and return the new rates."""
    with changes.changing():
        changes.touch(settings=True)
        return TaxRate.objects.bulk_create(
            TaxRate(country=code, percent=Decimal(str(get_standard_rate(code))))
            for code in _without_rate(countries)
        )


def lacks_uk_parcel_limit() -> bool:
    """Return whether the shop taxes exports to the UK without knowing what £135 is to it."""
    if "GBP" in (markets.home().currency, markets.for_country(UK).currency):
        return False
    if UK in territory_of(home()).areas:
        return False
    rates = TaxRate.objects.filter(country=UK, tax_class=None, percent__gt=0)
    return rates.filter(parcel_limit=None).exists()


def _without_rate(countries: Iterable[str]) -> list[str]:
    standard = TaxRate.objects.filter(region="", tax_class=None)
    return sorted(set(countries) - set(standard.values_list("country", flat=True)))
