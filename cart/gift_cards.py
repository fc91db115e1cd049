"""Gift cards in a bag."""

from cart.models import Bag
from catalog import shelf


def only_cards(bag: Bag) -> bool:
    """Tell whether a bag holds gift cards and nothing else, so that it needs no address."""
    ids = {row["product"] for row in bag.lines}
    return bool(ids) and sum(piece.gift_card for piece in shelf.current().pieces(ids)) == len(ids)
