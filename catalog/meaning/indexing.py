"""Embeds the products that have changed, and keeps their vectors in the database."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from sys import intern
from typing import Any, NamedTuple

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import F

from catalog import changes
from catalog.meaning.encoding import ModelUnavailableError, encode
from catalog.meaning.vectors import DIMENSIONS, Words, pack
from catalog.models import ProductVector, VectorSpace, WordVector
from catalog.search.postings import own_text
from catalog.search.words import words
from catalog.shelf import Overlay, Piece, loading
from shop import changelog

BATCH = 500
CHUNK = 10_000  # products for each start of the model
MAX_WORDS = 60_000
MAX_LETTERS = 24


class Said(NamedTuple):
    """A product's words. The two parts count equally, however long the description."""

    heading: tuple[str, ...]
    description: tuple[str, ...]


def _words_of(*texts: str) -> tuple[str, ...]:
    found = dict.fromkeys(words(" ".join(texts)))
    return tuple(intern(w) for w in found if w.isalpha() and 2 < len(w) <= MAX_LETTERS)


def _said(piece: Piece) -> Said:
    return Said(
        _words_of(piece.own_name, piece.gender, piece.category, *piece.colors),
        _words_of(own_text(piece.own_description), *piece.details),
    )


def _batches(items: list[Any], size: int = BATCH) -> list[list[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


@contextmanager
def _writing(space: VectorSpace) -> Iterator[int]:
    """Yield a write's serial. Writers take turns, so that serials commit in order."""
    with transaction.atomic():
        row = VectorSpace.objects.filter(pk=space.pk)
        if not row.update(serial=F("serial") + 1):
            raise ModelUnavailableError("another process is indexing with a different model")
        yield row.values_list("serial", flat=True).get()


def _projection(vectors: np.ndarray) -> np.ndarray:
    """Return the words' mean, followed by the directions in which they differ most."""
    mean = vectors.mean(axis=0)
    centred = vectors - mean
    directions = np.linalg.eigh(centred.T @ centred).eigenvectors.T[::-1][:DIMENSIONS]
    unused = np.zeros((DIMENSIONS - len(directions), len(mean)))
    return np.vstack([mean, directions, unused]).astype("<f4")


def _word_rows(projection: bytes, found: list[str], vectors: np.ndarray) -> list[WordVector]:
    axes = np.frombuffer(projection, "<f4").reshape(DIMENSIONS + 1, -1)
    shortened = (vectors - axes[0]) @ axes[1:].T
    return [WordVector(word=w, values=pack(v)) for w, v in zip(found, shortened, strict=True)]


def _save_words(space: VectorSpace, rows: list[WordVector]) -> None:
    with _writing(space) as serial:
        for row in rows:
            row.serial = serial
        WordVector.objects.bulk_create(rows, BATCH, ignore_conflicts=True)


def _space() -> VectorSpace:
    """Return the configured model's space. A new one replaces any other, and has its words."""
    name = settings.SEARCH_MODEL
    if space := VectorSpace.objects.filter(model_name=name).first():
        return space
    found, vectors = encode()
    projection = _projection(vectors).tobytes()
    rows = _word_rows(projection, found, vectors)
    # From the clock, so that no process takes a new space for the one that it holds.
    values = {"id": time.time_ns() // 1000, "projection": projection}
    with transaction.atomic():
        space, is_new = VectorSpace.objects.get_or_create(model_name=name, defaults=values)
        if is_new:
            VectorSpace.objects.exclude(pk=space.pk).delete()
            WordVector.objects.all().delete()
            ProductVector.objects.all().delete()
            _save_words(space, rows)
    return space


def _learn(space: VectorSpace, known: Words, said: Iterable[Said]) -> Words:
    """Add the words that the model does not have whole, such as "cardigan" or a brand."""
    used = Counter(word for each in said for part in each for word in part)
    room = max(MAX_WORDS - len(known.row_of), 0)
    if new := [word for word, _ in used.most_common() if word not in known.row_of][:room]:
        for batch in _batches(_word_rows(bytes(space.projection), *encode(new))):
            _save_words(space, batch)
            known = known.plus(WordVector.objects.filter(pk__in=[row.word for row in batch]))
    return known


def _embed(space: VectorSpace, known: Words, ids: list[int], said: dict[int, Said]) -> None:
    """Write the vectors that differ, so that a sale or a new price writes nothing."""
    rows = ProductVector.objects.filter(pk__in=ids)
    stored = {pk: bytes(values) for pk, values in rows.values_list("pk", "values")}
    fresh = {pk: pack(np.add(*map(known.vector, said[pk]))) for pk in ids if pk in said}
    if changed := [pk for pk in ids if fresh.get(pk) != stored.get(pk)]:
        with _writing(space) as serial:
            ProductVector.objects.filter(pk__in=changed).delete()
            ProductVector.objects.bulk_create(
                ProductVector(product_id=pk, values=fresh[pk], serial=serial)
                for pk in changed
                if pk in fresh
            )


def catch_up(progress: Callable[[list[Any]], Iterable[Any]] = iter) -> None:
    """Fetch the model if need be, and embed every product that has changed since the last time."""
    space, revision = _space(), changelog.latest()
    ids = changes.products_after(space.revision)
    if ids is None:
        ids = {*loading.candidates().values_list("pk", flat=True)}
        ids.update(ProductVector.objects.values_list("pk", flat=True))
    known = Words().plus(WordVector.objects.all()) if ids else Words()
    for chunk in progress(_batches(sorted(ids), CHUNK)):
        batches = _batches(chunk)
        said = {p.id: _said(p) for batch in batches for p in loading.read(batch, (), Overlay())}
        known = _learn(space, known, said.values())
        for batch in batches:
            _embed(space, known, batch, said)
    VectorSpace.objects.filter(pk=space.pk).update(revision=revision)
