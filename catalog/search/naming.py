"""Pieces by their names, for callers that have a name and need a productId."""

from pyroaring import BitMap

from catalog import normalize, shelf
from catalog.search.words import terms
from catalog.shelf import Piece

MAX_ALIKE = 50  # names that hold the same words; among more, none is taken to be meant


def exactly_named(name: str) -> Piece | None:
    """The piece with this name, unless another has it too."""
    current = shelf.current()
    with current.lock:
        index = current.index
        holders = [index.get("name", term) for term in terms(name)]
        alike = BitMap.intersection(index.everything, *holders) if holders else BitMap()
    if len(alike) > MAX_ALIKE:
        return None
    key = normalize.name_key(name)
    found = [
        piece
        for piece in current.pieces(alike)
        if key in map(normalize.name_key, (piece.name, piece.own_name))
    ]
    return found[0] if len(found) == 1 else None
