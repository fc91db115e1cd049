"""Which consumer law a sale falls under: what either the shop's or the buyer's country asks."""

from shop.current import get_shop

#: The member states, their parts that have a country code, and the rest of the EEA.
EU = frozenset({
    "AT", "BE", "BG", "CY", "CZ", "DE", "DK", "EE", "ES", "FI", "FR", "GR", "HR", "HU",
    "IE", "IT", "LT", "LU", "LV", "MT", "NL", "PL", "PT", "RO", "SE", "SI", "SK",
    "AX", "GF", "GP", "MF", "MQ", "RE", "YT",
    "IS", "LI", "NO",
})  # fmt: skip
EU_AND_UK = EU | {"GB"}


def _falls_under(countries: frozenset[str], buyer: str) -> bool:
    return str(buyer) in countries or str(get_shop().country) in countries


def eu_rules_apply(country: str) -> bool:
    """Tell whether a buyer there is owed the 30-day lowest price and the guarantee notice."""
    return _falls_under(EU, country)


def distance_rules_apply(country: str) -> bool:
    """Tell whether a buyer there may withdraw, and orders by a button that says that she pays."""
    return _falls_under(EU_AND_UK, country)
