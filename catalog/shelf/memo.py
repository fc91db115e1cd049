"""The fragments and answers that a shelf remembers, and when each product last changed."""

import sys
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache

from catalog.shelf.reads import Answer, Reads

MAX_BYTES = 40_000_000
MAX_VARIED_BYTES = 5_000_000
NOTES_BYTES, OTHER_BYTES = 1_200, 8_000  # about what its key and reads take, and what is no text
MAX_ANSWERS = 1_000


class Varied(tuple[Hashable, ...]):
    """A part of a key that visitors vary without end, such as a listing's filters.

    What is kept under one is seldom asked for twice, and so only pushes out its like.
    """

    __slots__ = ()


@dataclass(slots=True)
class Fragment:
    """A remembered value, and what was read to make it."""

    value: Any
    reads: Reads
    #: The shelf's clock when the value was last known to be right.
    checked: int


def weight(fragment: Fragment) -> int:
    value = fragment.value
    return NOTES_BYTES + (sys.getsizeof(value) if isinstance(value, str) else OTHER_BYTES)


class Memo:
    """Lasts until a setting or a large part of the catalogue changes.

    It is then replaced, never emptied, so that a request that began earlier cannot fill it.
    """

    def __init__(self, since: int) -> None:
        #: The shelf's clock at the start. Of changes up to then, nothing is known here.
        self.since = since
        self.changed_at: dict[int, int] = {}
        self._lasting: LRUCache[Hashable, Fragment] = LRUCache(MAX_BYTES, weight)
        self._varied: LRUCache[Hashable, Fragment] = LRUCache(MAX_VARIED_BYTES, weight)
        self.answers: LRUCache[Hashable, Answer] = LRUCache(MAX_ANSWERS)

    def fragment(self, audience: Hashable, key: Hashable) -> Fragment | None:
        return self._fragments(key).get((audience, key))

    def keep(self, audience: Hashable, key: Hashable, fragment: Fragment) -> None:
        if weight(fragment) <= (fragments := self._fragments(key)).maxsize:
            fragments[audience, key] = fragment

    def _fragments(self, key: Hashable) -> LRUCache[Hashable, Fragment]:
        is_varied = isinstance(key, tuple) and Varied in map(type, key)
        return self._varied if is_varied else self._lasting

    def has_changed(self, product_id: int, since: int) -> bool:
        """Return whether the product may have changed since the shelf's clock showed `since`."""
        return self.changed_at.get(product_id, self.since) > since
