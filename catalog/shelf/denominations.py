"""A gift card's amount in its variant's name, which must follow the price into other currencies."""

import re

from shop import money
from shop.exchange import Exchange

SIGN = r"(?:[A-Z]{0,3}[$¢-¥₠-⃀]|\b[A-Z]{3}(?![A-Za-z])|(?i:euros?|dollars?|pounds?|francs?|kr)\b)"
AMOUNT = re.compile(rf"(?:{SIGN}\s?)?(\d(?:[\s.,'’]?\d)*)(?:\s?{SIGN})?")


def renamed(name: str, regular: int, price: int, exchange: Exchange) -> str:
    """Return "Silver, €100" as "Silver, CHF 94". It is kept for all languages, hence the code."""
    spellings = {str(regular), _shortest(regular, exchange.source)}
    amount = f"{exchange.currency} {_shortest(price, exchange.currency)}"
    return AMOUNT.sub(lambda at: amount if re.sub(r"\D", "", at[1]) in spellings else at[0], name)


def _shortest(minor: int, currency: str) -> str:
    return re.sub(r"\.0+$", "", money.plain(minor, currency))
