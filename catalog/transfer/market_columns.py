"""Shopify's columns for a market's fixed prices: "Price / Switzerland" and its compare-at price."""

from typing import Any, NamedTuple

from catalog.services import fixed_prices
from catalog.transfer.cells import Cells
from catalog.transfer.tables import Row
from shop import markets, money
from shop.models import Market

FIELD = "market_prices"
UNKNOWN = (
    "A “Price / …” column is read once the shop has a market of that name. "
    "Add it under Markets, and import the file again."
)


class Given(NamedTuple):
    """What a row says about one market. A price of None takes the fixed price away."""

    market_id: int
    amounts: dict[str, int | None]  # "price" and "compare_at", where the file has their columns


def _fields(market: Market) -> dict[str, str]:
    return {name: f"{name}_in_{market.pk}" for name in ("price", "compare_at")}


def columns() -> dict[str, list[str]]:
    """Return the heading of each field, for every market that the shop has."""
    return {
        field: [f"{heading} / {market.name}"]
        for market in markets.defined()
        for field, heading in zip(
            _fields(market).values(), ("Price", "Compare At Price"), strict=True
        )
    }


class Reader:
    def __init__(self, cells: Cells) -> None:
        self.cells, self._by_market = cells, dict[int, dict[str, str]]()
        for market in markets.defined():
            if present := {name: f for name, f in _fields(market).items() if cells.has(f)}:
                self._by_market[market.pk] = present
                cells.currencies.update(dict.fromkeys(present.values(), market.currency))
        #: The fields that the file has.
        self.fields = [field for present in self._by_market.values() for field in present.values()]

    def read(self, row: Row) -> dict[str, list[Given]]:
        """Return what the row says, as a variant's field, for `merged` to complete."""
        given = [Given(pk, self._amounts(row, fields)) for pk, fields in self._by_market.items()]
        return {FIELD: given} if given else {}

    def _amounts(self, row: Row, fields: dict[str, str]) -> dict[str, int | None]:
        amounts = {name: self.cells.amount(row, field) for name, field in fields.items()}
        if amounts.get("price") == 0:
            message = "A price of zero is left out, so the shop’s price is converted."
            self.cells.adjusted(row.number, fields["price"], message)
        elif amounts.get("compare_at") and amounts.get("price", 1) is None:
            message = "It has no fixed price beside it, so it is left out."
            self.cells.adjusted(row.number, fields["compare_at"], message)
        return amounts

    def note_unknown(self) -> None:
        """Say what to do about prices for a market that the shop lacks. Call it after the rows."""
        if any(heading.lower().startswith("price /") for heading in self.cells.table.unread()):
            self.cells.notes.append(UNKNOWN)


def merged(fields: dict[str, Any], stored: fixed_prices.Stored) -> dict[str, fixed_prices.Stored]:
    """Return a variant's fixed prices with those of a row laid over them, if it gave any."""
    for market_id, amounts in fields.get(FIELD, ()):
        price, compare_at = fixed_prices.get(stored, market_id)
        pair = {"price": price, "compare_at": compare_at} | amounts
        stored = fixed_prices.put(stored, market_id, **pair)
    return {FIELD: stored} if FIELD in fields else {}


def cells_of(stored: fixed_prices.Stored, defined: list[Market]) -> dict[str, Any]:
    """Return an exported variant's cells, by field."""
    return {
        field: money.to_major(minor, market.currency)
        for market in (defined if stored else ())
        for field, minor in zip(
            _fields(market).values(), fixed_prices.get(stored, market.pk), strict=True
        )
        if minor is not None
    }
