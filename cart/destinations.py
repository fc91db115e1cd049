"""The countries that a shopper is offered in the frame, and what its prices include."""

from cart import rates
from cart.tax import exports
from shop import markets
from shop.current import get_shop, setting


@setting
def _offered() -> tuple[str, ...]:
    """Return the shop's, the markets' and the zones' countries, unless all are priced alike."""
    shipped_to = rates.named_countries()
    differ = markets.abroad() or any(exports.for_market(markets.for_country(c)) for c in shipped_to)
    return tuple({markets.home().country, *markets.abroad(), *shipped_to}) if differ else ()


def to_choose_from() -> tuple[str, ...]:
    """Return the countries of the switch. Whoever has chosen another one can always come back."""
    offered, country, own = _offered(), markets.current().country, markets.home().country
    return offered if country == own or country in offered else tuple({*offered, country, own})


def prices_include_tax() -> bool:
    """Return whether all the prices that the market's pages show have tax in them."""
    return get_shop().prices_include_tax and exports.for_market(markets.current()) is None
