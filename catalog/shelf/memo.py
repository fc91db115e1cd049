"""The fragments and answers that a shelf remembers, and when each product last changed."""

import sys
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache

from catalog.shelf.reads import Answer, Reads

MAX_BYTES = 40_000_000
#: Whole listings are large and seldom asked for twice, so they only push out one another.
LARGE_BYTES, MAX_LARGE_BYTES = 32_000, 5_000_000
NOTES_BYTES, OTHER_BYTES = 1_200, 8_000  # about what its key and reads take, and what is no text
MAX_ANSWERS = 3_000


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
        self._small: LRUCache[Hashable, Fragment] = LRUCache(MAX_BYTES, weight)
        self._large: LRUCache[Hashable, Fragment] = LRUCache(MAX_LARGE_BYTES, weight)
        self.answers: LRUCache[Hashable, Answer] = LRUCache(MAX_ANSWERS)

    def fragment(self, key: Hashable) -> Fragment | None:
        return self._small.get(key) or self._large.get(key)

    def keep(self, key: Hashable, fragment: Fragment) -> None:
        self._small.pop(key, None)
        self._large.pop(key, None)
        if (size := weight(fragment)) <= MAX_LARGE_BYTES:
            (self._large if size > LARGE_BYTES else self._small)[key] = fragment

    def has_changed(self, product_id: int, since: int) -> bool:
        """Return whether the product may have changed since the shelf's clock showed `since`."""
        return self.changed_at.get(product_id, self.since) > since
