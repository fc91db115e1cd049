"""Figures for the whole catalogue, held in each process and read again only where they changed."""

import threading
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from django.db.models import Q
from pyroaring import BitMap

from catalog import changes

MOST_IDS = 5_000  # that one query names. Past this, the whole catalogue is read again
#: A product's id, a field, and one key that the product has in that field.
Entry = tuple[int, str, Any]


def amounts(product_id: int, **values: int) -> Iterator[Entry]:
    """Entries for `Tally.total`. An amount goes in three parts, so that a field has few keys."""
    for field, value in values.items():
        low, middle = value % 2**8, value % 2**16
        for part in (low, middle - low, value - middle):
            if part:
                yield product_id, field, int(part)


class Tally:
    """`postings[field][key]` holds the products that have that key, as in the shelf's index.

    `basis` is whatever the entries depend on besides the database, such as a threshold.
    """

    def __init__(self) -> None:
        self.postings: dict[str, dict[Any, BitMap]] = {}
        self.basis: Any = None
        self._lock = threading.Lock()
        self._revision = -1
        self._doubted: set[int] = set()

    def entries(self, ids: set[int] | None) -> Iterable[Entry]:
        """Those of these products, or of all, as the database has them now."""
        raise NotImplementedError

    def outdated(self, logged: set[int], basis: Any) -> set[int] | None:
        """The products to read again, given those in the change log. None stands for all."""
        return logged if basis == self.basis else None

    @contextmanager
    def current(self, basis: Hashable = None) -> Iterator[Self]:
        """Up to date, and locked. Copy any bitmap that must outlast the block."""
        with self._lock:
            revision, stale = self._logged()
            # What this thread has written, but not yet logged, may still be rolled back.
            unlogged = set(changes.thread.products or ())
            if stale is not None:
                stale = self.outdated(stale | unlogged | self._doubted, basis)
            self._revision, self.basis = -1, basis  # a read that fails halfway is started over
            self._read(None if stale is None or len(stale) > MOST_IDS else stale)
            self._revision, self._doubted = revision, unlogged
            yield self

    def total(self, field: str) -> int:
        return sum(key * len(ids) for key, ids in self.postings[field].items())

    def _logged(self) -> tuple[int, set[int] | None]:
        rows = changes.since(self._revision) if self._revision >= 0 else []
        if (rows[0][0] if rows else 0) != self._revision:  # a first look, or pruned or restored
            return changes.latest(), None
        named = BitMap(int(pk) for _, products, _ in rows for pk in products.split())
        return rows[-1][0] if rows else 0, set(named) if len(named) <= MOST_IDS else None

    def _read(self, ids: set[int] | None) -> None:
        if ids is None:
            self.postings = defaultdict(lambda: defaultdict(BitMap))
        elif ids:
            self._forget(BitMap(ids))
        else:
            return
        for pk, field, key in self.entries(ids):
            self.postings[field][key].add(pk)

    def _forget(self, ids: BitMap) -> None:
        for postings in self.postings.values():
            for key in [key for key, holders in postings.items() if holders.intersect(ids)]:
                postings[key] -= ids
                if not postings[key]:
                    del postings[key]


def among(ids: set[int] | None, field: str = "product") -> Q:
    return Q() if ids is None else Q(**{f"{field}__in": ids})
