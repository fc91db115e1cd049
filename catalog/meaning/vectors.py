"""One process's copy of the stored vectors, and the arithmetic on them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from django.db.models import QuerySet
from pyroaring import BitMap

from catalog.models import ProductVector, WordVector
from catalog.search.words import words

DIMENSIONS = 192
SCALE = 255  # no part of a unit vector of this many dimensions comes near a half
MAX_SCORED, MAX_RETURNED = 1_000, 200
MIN_PART = 4  # letters in each half of a compound
MIN_LIKENESS = 0.5  # a cosine; below it, the nearest word is as often wrong as right


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def pack(vector: np.ndarray) -> bytes:
    return np.rint(unit(vector) * SCALE).clip(-127, 127).astype(np.int8).tobytes()


def _no_rows() -> np.ndarray:
    return np.empty((0, DIMENSIONS), np.int8)


def _unpack(rows: QuerySet[Any]) -> tuple[list[Any], np.ndarray]:
    keys, packed = [], bytearray()
    for key, values in rows.values_list("pk", "values").iterator():
        keys.append(key)
        packed += values
    return keys, np.frombuffer(packed, np.int8).reshape(-1, DIMENSIONS)


@dataclass(frozen=True)
class Words:
    row_of: dict[str, int] = field(default_factory=dict)
    matrix: np.ndarray = field(default_factory=_no_rows)

    def plus(self, rows: QuerySet[WordVector]) -> "Words":
        added, matrix = _unpack(rows)
        if not added:
            return self
        row_of = self.row_of | {word: n for n, word in enumerate(added, len(self.matrix))}
        return Words(row_of, np.concatenate([self.matrix, matrix]))

    def vector(self, said: Iterable[str]) -> np.ndarray:
        """Return the words' sum at unit length, or zeros if none of them is known."""
        rows = [self.row_of[word] for word in said if word in self.row_of]
        return unit(self.matrix[rows].sum(axis=0, dtype=np.float32))

    def closest(self, word: str, choices: Iterable[str]) -> str:
        known = [choice for choice in choices if choice in self.row_of]
        if word not in self.row_of or not known:
            return ""
        rows = unit(self.matrix[[self.row_of[choice] for choice in known]].astype(np.float32))
        cosines = np.vecdot(rows, self.vector([word]))
        return known[cosines.argmax()] if cosines.max() >= MIN_LIKENESS else ""

    def known_as(self, word: str) -> list[str]:
        """Return the word, its singular or its halves: "loungewear" is "lounge" and "wear"."""
        return next(
            (each for each in _readings(word) if all(map(self.row_of.__contains__, each))), []
        )


def _readings(word: str) -> Iterator[list[str]]:
    yield [word]
    yield [word.removesuffix("s")]
    for cut in range(len(word) - MIN_PART, MIN_PART - 1, -1):
        yield [word[:cut], word[cut:]]


@dataclass(frozen=True)
class Vectors:
    """Replaced, never changed, so that requests read it without a lock."""

    stamp: tuple[int, int]  # the space's id and serial
    words: Words = field(default_factory=Words)
    ids: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint32))  # in order
    matrix: np.ndarray = field(default_factory=_no_rows)
    held: BitMap = field(default_factory=BitMap)

    @classmethod
    def read(cls, stamp: tuple[int, int], old: "Vectors | None") -> "Vectors":
        """Read what was written after `old`, or everything if that is of another space."""
        if not old or old.stamp[0] != stamp[0] or old.stamp > stamp:
            old = cls((stamp[0], -1))
        newer = {"serial__gt": old.stamp[1], "serial__lte": stamp[1]}
        added, rows = _unpack(ProductVector.objects.filter(**newer))
        held = old.held | BitMap(added)
        ids = np.array(held.to_array(), np.uint32)
        matrix = np.empty((len(ids), DIMENSIONS), np.int8)
        matrix[ids.searchsorted(old.ids)] = old.matrix
        matrix[ids.searchsorted(added)] = rows
        return cls(stamp, old.words.plus(WordVector.objects.filter(**newer)), ids, matrix, held)

    def nearest(self, text: str, among: BitMap) -> dict[int, float] | None:
        """Of more than MAX_SCORED products, an even spread is scored, so the cost is bounded."""
        said = {part for word in words(text) for part in self.words.known_as(word)}
        if not said:
            return None
        ids = np.array((among & self.held).to_array(), np.uint32)
        if len(ids) > MAX_SCORED:
            ids = ids[np.arange(MAX_SCORED) * len(ids) // MAX_SCORED]
        rows = self.matrix.take(self.ids.searchsorted(ids), axis=0).astype(np.float32)
        cosines = np.vecdot(rows, self.words.vector(said) / SCALE)  # `@` would wake BLAS's threads
        best = np.argsort(-cosines)[:MAX_RETURNED]
        return dict(zip(ids[best].tolist(), cosines[best].tolist(), strict=True))
