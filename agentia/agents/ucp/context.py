"""The market and the language that a request's `context` asks for."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from agentia.agents.ucp.schemas import Context
from cart import places
from shop import languages, markets
from shop.markets import ActiveMarket
from webmcp.errors import Refusal


def market_paying_in(currency: str) -> ActiveMarket | None:
    known = [markets.home(), *(market for _, market in sorted(markets.abroad().items()))]
    return next((market for market in known if market.currency == currency.upper()), None)


def market_of(context: Context) -> ActiveMarket:
    """Return the country's market, or else the currency's. A hint that is not known is ignored."""
    if context.address_country:
        with suppress(Refusal):
            return markets.for_country(places.country_code(context.address_country))
    return market_paying_in(context.currency) or markets.home()


def language_of(tag: str) -> str:
    """Return the language that a tag such as fr-CH names, if the shop speaks it."""
    code = tag.replace("_", "-").partition("-")[0].lower()
    return code if code in languages.offered() else ""


@contextmanager
def using(context: Context) -> Iterator[None]:
    """Put a context's market and language in force within the block."""
    language = language_of(context.language) or languages.active()
    with markets.using(market_of(context)), languages.using(language):
        yield
