"""Amounts in ISO 4217's minor units, which UCP counts in.

The shop counts in the decimals that people use, and for some currencies those are fewer.
"""

from agentia.agents.ucp.protocol import Json
from shop import markets, money

ISO_DECIMALS = {
    **dict.fromkeys("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF".split(), 0),
    **dict.fromkeys("BHD IQD JOD KWD LYD OMR TND".split(), 3),
}


def factor(currency: str) -> int:
    """Return how many of UCP's units make one of the shop's."""
    return 10 ** max(ISO_DECIMALS.get(currency, 2) - money.decimals(currency), 0)


def amount(minor: int, currency: str) -> int:
    return minor * factor(currency)


def price(minor: int) -> Json:
    """Return a price of the market in force."""
    currency = markets.current().currency
    return {"amount": amount(minor, currency), "currency": currency}
