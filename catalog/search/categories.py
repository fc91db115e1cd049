"""What a category holds: its own products, and those of the kinds that nest under its name."""

from pyroaring import BitMap

from catalog.shelf import Piece
from catalog.shelf.index import Index
from catalog.vocabulary import kinds


def holders(index: Index, category: str) -> BitMap:
    """Return a category's products. Shirts holds Button-Ups, and Cardigans those in Knitwear."""
    return index.get("category", category) | index.get("kind", kinds.spanned_by(category))


def holds(category: str, piece: Piece) -> bool:
    """Return whether `holders` has the piece as it is now, even while the index lags."""
    spanned, own = kinds.spanned_by(category), [piece.kind, *kinds.tagged(piece.tags)]
    return piece.category == category or any(spanned in kinds.lineage(kind) for kind in own)
