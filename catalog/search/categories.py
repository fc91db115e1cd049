"""What a category holds: its own products, and those of the kinds that nest under its name."""

from pyroaring import BitMap

from catalog.shelf.index import Index
from catalog.vocabulary import kinds


def holders(index: Index, category: str) -> BitMap:
    """Return a category's products. Shirts holds Button-Ups, and Cardigans those in Knitwear."""
    return index.get("category", category) | index.get("kind", kinds.spanned_by(category))
