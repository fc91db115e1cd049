"""How near a phrase is to each product in meaning, by the optional model.

The model gives every word a vector, once. A phrase's or a product's vector is the sum of its
words', so a web process never runs the model. NumPy is imported only when there is one.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from django.conf import settings
from pyroaring import BitMap

from catalog.models import VectorSpace
from catalog.shelf.current import current, live

if TYPE_CHECKING:
    from catalog.meaning.vectors import Vectors

#: What a look-up that used the vectors has read, so that it ends when they change.
FIELD = "meaning"

_vectors: "Vectors | None" = None


def refresh() -> None:
    """Take in the vectors that were written since this process last looked."""
    global _vectors
    if not settings.SEARCH_MODEL:
        return
    spaces = VectorSpace.objects.filter(model_name=settings.SEARCH_MODEL, revision__gte=0)
    stamp = spaces.values_list("pk", "serial").first()
    if stamp == (_vectors and _vectors.stamp):
        return
    from catalog.meaning.vectors import Vectors

    _vectors = Vectors.read(stamp, _vectors) if stamp else None
    live.note_change(FIELD)


def scores(text: str, among: BitMap) -> dict[int, float] | None:
    """Return the nearest of the products with their cosines, the nearest first.

    The result is None without a model, until it is ready, and when it knows none of the words.
    """
    vectors = _current()
    return vectors.nearest(text, among) if vectors else None


def is_word(word: str) -> bool:
    """Return whether the model knows a word as it is spelled."""
    vectors = _current()
    return bool(vectors and word in vectors.words.row_of)


def closest(word: str, choices: Iterable[str]) -> str:
    """Return the choice that means nearly what a word does, or ""."""
    vectors = _current()
    return vectors.words.closest(word, choices) if vectors else ""


def _current() -> "Vectors | None":
    if not settings.SEARCH_MODEL:
        return None
    if not live.on_backlog:  # a server's thread does this, so that no request has to
        refresh()
    current().fresh_index().get(FIELD, None)
    return _vectors
