"""What a commit does to the prices that are fixed in markets: they move in proportion."""

from agentia.staff.merchandising.models import ChangeSet
from catalog.models import Variant
from catalog.services import fixed_prices
from catalog.services.fixed_prices import Stored
from shop import markets

#: A variant's fixed prices before and after, by its id as text.
Moves = dict[str, tuple[Stored, Stored]]


def moves(changeset: ChangeSet, prices: dict[int, int]) -> Moves:
    """Return how fixed prices follow the new prices, which are by variant id.

    A rollback puts back the very figures that it finds replaced, which rounding would not.
    """
    exchanges = {market.pk: markets.exchange_of(market) for market in markets.defined()}
    if changeset.campaign or not exchanges:
        return {}
    undone = changeset.reverts.fixed_prices if changeset.reverts else {}
    fixed = Variant.objects.filter(
        product__in=changeset.changes.values("product_id"), market_prices__isnull=False
    )
    found = {}
    for pk, price, stored in fixed.values_list("pk", "price", "market_prices").iterator():
        if pk not in prices:
            continue
        if str(pk) not in undone:
            moved = (
                stored
                if changeset.reverts
                else fixed_prices.following(stored, price, prices[pk], exchanges)
            )
        else:
            moved = _restored(stored, *undone[str(pk)])
        if moved != stored:
            found[str(pk)] = stored, moved
    return found


def _restored(stored: Stored, before: Stored, after: Stored) -> Stored:
    """Return the prices as they were before a commit, except those that staff have set since."""
    for market_id in map(int, after or ()):
        if fixed_prices.get(stored, market_id) == fixed_prices.get(after, market_id):
            stored = fixed_prices.put(stored, market_id, *fixed_prices.get(before, market_id))
    return stored
