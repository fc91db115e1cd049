"""The prices that a variant has in a market in place of converted ones, in its currency."""

from collections.abc import Mapping

from catalog.models import Variant
from catalog.shelf.pricing import in_proportion
from shop import markets, money
from shop.exchange import Exchange

#: As `Variant.market_prices` holds them: a price and a compare-at price, by the market's id.
Stored = dict[str, list[int | None]] | None


def get(stored: Stored, market_id: int) -> tuple[int | None, int | None]:
    """Return the fixed price and compare-at price in a market, each None where there is none."""
    price, compare_at = (stored or {}).get(str(market_id), (None, None))
    return price, compare_at


def put(stored: Stored, market_id: int, price: int | None, compare_at: int | None) -> Stored:
    """Return the prices with a market's replaced. Without a price, the market's is converted."""
    others = {key: pair for key, pair in (stored or {}).items() if key != str(market_id)}
    return (others | {str(market_id): [price, compare_at]} if price else others) or None


def following(stored: Stored, before: int, after: int, exchanges: Mapping[int, Exchange]) -> Stored:
    """Return the prices moved in the proportion in which the shop's own price moves."""
    for market_id, exchange in exchanges.items():
        price, compare_at = get(stored, market_id)
        if price:
            moved = in_proportion(price, before, after, exchange)
            stored = put(stored, market_id, moved, compare_at)
    return stored


def describe(stored: Stored) -> str:
    """Return the prices in words for staff: "Switzerland CHF 480.00 (was CHF 600.00)"."""
    said = []
    for market in markets.defined():
        price, compare_at = get(stored, market.pk)
        if price:
            was = f" (was {money.display(compare_at, market.currency)})" if compare_at else ""
            said.append(f"{market} {money.display(price, market.currency)}{was}")
    return ", ".join(said) or "none"


def exist_in(market_id: int) -> bool:
    return Variant.objects.filter(market_prices__has_key=str(market_id)).exists()
