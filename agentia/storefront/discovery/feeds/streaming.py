"""Sending a feed a batch at a time, each batch as the pages show it at that moment."""

import threading
from collections.abc import Callable, Generator, Iterable

from django.utils.text import compress_sequence

from agentia.storefront.discovery import offers
from agentia.storefront.discovery.offers import Offer
from catalog import shelf
from catalog.bulk.batches import batched
from catalog.shelf import Piece
from shop import languages, markets
from shop.current import visit

Row = Callable[[str, Piece, Offer], str]
Stream = Generator[bytes, None, None]

BATCH = 200
#: A feed holds a thread until it has been read, so a process sends only a few at once.
_seats = threading.BoundedSemaphore(2)


class Busy(Exception):
    """The process is sending as many feeds as it will."""


def stream(origin: str, row: Row, *, head: str = "", tail: str = "", gzip: bool = False) -> Stream:
    """Return a feed in the language and the market in force, or raise `Busy`."""
    parts = _parts(origin, row, head, tail, languages.active(), markets.current())
    seated = _seated(compress_sequence(parts) if gzip else parts)
    next(seated)  # takes the seat, which closing the response then gives back
    return seated


def _seated(parts: Iterable[bytes]) -> Stream:
    if not _seats.acquire(blocking=False):
        raise Busy
    try:
        yield b""
        yield from parts
    finally:
        _seats.release()


def _parts(
    origin: str, row: Row, head: str, tail: str, language: str, market: markets.ActiveMarket
) -> Stream:
    yield head.encode()
    for ids in batched(shelf.published_ids(), BATCH):
        with visit(), languages.using(language), markets.using(market):
            rows = [
                row(origin, piece, offer)
                for piece in shelf.current().passing(list(ids))
                for offer in offers.of(origin, piece, piece.items)
            ]
        yield "".join(rows).encode()
    yield tail.encode()
