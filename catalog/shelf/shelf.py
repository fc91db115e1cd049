"""One process's copy of the catalogue, and how it catches up with the change log."""

import threading
import time
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any, NamedTuple

from cachetools import LRUCache
from django.utils import timezone
from pyroaring import BitMap

from catalog.handles import is_slug
from catalog.models import Campaign, Product
from catalog.shelf import loading, pricing, reads
from catalog.shelf.index import Index
from catalog.shelf.memo import Memo
from catalog.shelf.pieces import Overlay, Piece
from catalog.shelf.pricing import Pricing
from shop import changelog, markets
from shop.changelog import Entry
from shop.models import Shop

# The index and the pieces at hand share one allowance of memory.
ALLOWANCE, INDEXED_BYTES, PIECE_BYTES = 56_000_000, 600, 5_000
MIN_CACHED_PRODUCTS = 2_000
#: All countries but the shop's own share this many copies of pieces at their prices.
MAX_PIECES_ABROAD = 1_500
BATCH = 500
#: A server's request indexes up to this many changed products itself. More go to the backlog.
MAX_INDEXED_IN_REQUEST = 250
BACKLOG_BATCH = 100
#: Visits wait for a backlog of up to so many products, until it is so many seconds old.
MAX_AWAITED, MAX_WAIT_SECONDS = 2_000, 0.75
#: Listing the products of a campaign with more prices than this would hold up a request.
MAX_LISTED_PRICES = 20_000
MAX_NOTED_CHANGES = 20_000


class View(NamedTuple):
    """A shelf, with its memo and its clock as they were at a check of the log."""

    shelf: "Shelf"
    memo: Memo
    clock: int


class _Thread(threading.local):
    def __init__(self) -> None:
        #: Products that were read while a change was uncommitted, and must be read again.
        self.doubted: set[int] = set()


_thread = _Thread()


class Shelf:
    """The index of all products on sale, and the pieces last used.

    A changed product's piece is dropped at once, so a piece is never out of date. Its place in the
    index is renewed before the index is next used, unless it is in the backlog.
    """

    def __init__(self, overlay: Overlay | None = None, *, lock: Any = None) -> None:
        self.overlay = overlay or Overlay()
        #: Held while the index or a cache is read or changed.
        self.lock = lock or threading.RLock()
        #: Goes up with every change that the shelf learns of.
        self.clock = 0
        #: Set while a thread calls `work_off_backlog`. Without one, there is never a backlog.
        self.on_backlog: threading.Event | None = None
        self.memo = Memo(self.clock)
        self._index: Index | None = None  # built when first needed
        self._stale: set[int] = set()
        self._backlog = BitMap()
        self._all_in_backlog = False
        self._backlog_began = 0.0
        self._worked_off = threading.Condition(self.lock)
        self._campaigns: list[Campaign] | None = None
        self._running: list[Campaign] = []
        self._next_turn: datetime | None = None
        #: Those beside the main one. With none, no translation is read.
        self._languages: set[str] = set()
        self._pieces: LRUCache[int, Piece] = LRUCache(_room(0))
        #: By product and country: the piece that was copied, and the copy.
        self._abroad: LRUCache[tuple[int, str], tuple[Piece, Piece]] = LRUCache(MAX_PIECES_ABROAD)
        #: Only a hint: a slug may have moved to another product since.
        self._ids: LRUCache[str, int] = LRUCache(_room(0))

    def view(self) -> View:
        return View(self, self.memo, self.clock)

    def follow(self, entries: list[Entry] | None) -> View:
        """Mark what the change log names as out of date."""
        if entries is None:
            self._campaigns, self._running = None, []
            self._outdate_all()
        for entry in entries or ():
            self._outdate(entry.products)
            if entry.settings:
                self._campaigns = None
        if self._campaigns is None:
            self._follow_languages()
        self._follow_campaigns()
        return self.view()

    def visit(self, view: View) -> AbstractContextManager[None]:
        """Begin a visit. It waits a moment for a short backlog, so that its filters are right."""
        if self._backlog:
            with self._worked_off:
                self._worked_off.wait_for(
                    lambda: not 0 < len(self._backlog) <= MAX_AWAITED,
                    timeout=self._backlog_began + MAX_WAIT_SECONDS - time.monotonic(),
                )
        return reads.visit(view.clock)

    def settle(self) -> None:
        if _thread.doubted:
            with self.lock:
                self._outdate(_thread.doubted)
            _thread.doubted.clear()

    def note_change(self, field: str) -> None:
        """End the look-ups that read a field whose data is kept outside the index."""
        with self.lock:
            self.clock += 1
            if self._index:
                self._index.note_change(field)

    def _outdate(self, ids: Collection[int]) -> None:
        self.clock += 1
        if len(self.memo.changed_at) + len(ids) > MAX_NOTED_CHANGES:
            self._forget_fragments()
        else:
            self.memo.changed_at.update(dict.fromkeys(ids, self.clock))
        for pk in ids:
            if pk in self._pieces:
                del self._pieces[pk]
        if self._index is None:
            return
        if self.on_backlog and len(self._stale) + len(ids) > MAX_INDEXED_IN_REQUEST:
            if not self._backlog:
                self._backlog_began = time.monotonic()
            self._backlog.update(ids)
            self.on_backlog.set()
        else:
            self._stale.update(ids)

    def _outdate_all(self) -> None:
        self._forget_fragments()
        self._stale.clear()
        self._pieces = LRUCache(self._pieces.maxsize)
        if self.on_backlog and self._index:
            self._all_in_backlog = True
            self.on_backlog.set()
        else:
            self._index, self._backlog, self._all_in_backlog = None, BitMap(), False

    def _forget_fragments(self) -> None:
        self.clock += 1
        self.memo = Memo(self.clock)

    def _follow_languages(self) -> None:
        """Read every piece again when a language is turned on or off."""
        main, others = Shop.objects.values_list("main_language", "other_languages").first() or (
            "",
            (),
        )
        if (languages := set(others) - {main}) != self._languages:
            self._languages = languages
            self._outdate_all()

    def _follow_campaigns(self) -> None:
        """Start and end campaigns, when a check of the log finds that their moment has passed."""
        if self._campaigns is not None and not (
            self._next_turn and timezone.now() >= self._next_turn
        ):
            return
        now = timezone.now()
        campaigns = list(Campaign.objects.filter(ends__gt=now))
        running = [campaign for campaign in campaigns if campaign.starts <= now]
        for campaign in set(running) ^ set(self._running):
            if campaign.prices.all()[MAX_LISTED_PRICES:].exists():
                self._outdate_all()
            else:
                self._outdate(campaign.product_ids())
        self._forget_fragments()  # any of them may show a setting or a campaign's banner
        self._campaigns, self._running = campaigns, running
        self._next_turn = min(
            (c.starts if c.starts > now else c.ends for c in campaigns), default=None
        )

    @property
    def campaigns(self) -> list[Campaign]:
        """Return the campaigns that are running."""
        return [*filter(None, [self.overlay.campaign]), *self._running]

    @property
    def is_behind(self) -> bool:
        """Return whether the index still holds some products as they were before a large change."""
        return self._all_in_backlog or bool(self._backlog)

    @property
    def index(self) -> Index:
        """Return the index, to be used with `lock` held.

        A fragment that uses this ends with any change. `look_up` is more sparing.
        """
        reads.note_anything()
        return self.fresh_index()

    def fresh_index(self) -> Index:
        """Return the index with every change in it that is not in the backlog."""
        with self.lock:
            index = self._built_index()
            if self._stale:
                ids = list(self._stale)
                for start in range(0, len(ids), BATCH):
                    batch = ids[start : start + BATCH]
                    index.replace(batch, self._fetch(batch).values())
                self._stale.clear()
            return index

    def _built_index(self) -> Index:
        if self._index is None:
            self._index = self._build()
        return self._index

    def _build(self) -> Index:
        index, ids = Index(), published_ids()
        self._make_room(len(ids))
        for start in range(0, len(ids), BATCH):
            batch = ids[start : start + BATCH]
            found = self._read(batch)
            index.replace(batch, found.values())
            if len(ids) - start <= self._pieces.maxsize:
                self._keep(found)
        return index

    def work_off_backlog(self) -> None:
        """Index one batch of the backlog. The database is read without the lock."""
        with self.lock:
            since, index = self.clock, self.fresh_index()
            needs_list, batch = self._all_in_backlog, list(self._backlog[:BACKLOG_BATCH])
        if needs_list:
            self._list_backlog(index, since)
            return
        found = self._read(batch)
        with self.lock:
            # What changed meanwhile may have been read too early, and stays for the next batch.
            done = [pk for pk in batch if not self.memo.has_changed(pk, since)]
            index.replace(done, [found[pk] for pk in done if pk in found])
            self._backlog -= BitMap(done)
            self._worked_off.notify_all()
            self.clock += 1
            if (room := _room(len(index.everything))) < self._pieces.maxsize // 2:
                self._pieces = LRUCache(room)
            if len(self._pieces) + len(done) <= self._pieces.maxsize:
                self._keep({pk: found[pk] for pk in done if pk in found and pk not in self._pieces})

    def _list_backlog(self, index: Index, since: int) -> None:
        published = BitMap(published_ids())
        with self.lock:
            self._backlog |= published | index.everything
            self._all_in_backlog = self.memo.since > since

    def _make_room(self, products: int) -> None:
        self._pieces, self._ids = LRUCache(_room(products)), LRUCache(_room(products))

    def _keep(self, found: dict[int, Piece]) -> None:
        self._pieces.update(found)
        self._ids.update((piece.slug, pk) for pk, piece in found.items())

    def _read(self, ids: Collection[int]) -> dict[int, Piece]:
        if changelog.thread.uncommitted:  # what is read now may yet be rolled back
            _thread.doubted.update(ids)
        running = [campaign.pk for campaign in self._running]
        with reads.Noting(None):
            found = {piece.id: piece for piece in loading.read(ids, running, self.overlay)}
            if self._languages and found:
                loading.add_translations(found.values(), self._languages)
        return found

    def _fetch(self, ids: list[int]) -> dict[int, Piece]:
        """Return the pieces by id, reading together those that are not at hand."""
        found = {pk: self._pieces[pk] for pk in ids if pk in self._pieces}
        if missing := [pk for pk in ids if pk not in found]:
            fresh = self._read(missing)
            self._keep(fresh)
            found |= fresh
        return found

    def pieces(self, ids: Iterable[int]) -> list[Piece]:
        """Return those of the products that are on sale, in order, at the market's prices."""
        wanted, country, priced_by = list(ids), markets.current().country, pricing.current()
        at_home = country == markets.home().country
        reads.note_products(wanted)
        with self.lock:
            indexed = self._built_index().everything
            found = self._fetch(
                [pk for pk in wanted if pk in indexed or pk in self._stale or self.is_behind]
            )
            chosen = (found[pk] for pk in wanted if pk in found)
            if at_home:
                return [self._at_home(piece, priced_by) for piece in chosen]
            return [self._in_country(piece, country, priced_by) for piece in chosen]

    def passing(self, ids: list[int]) -> list[Piece]:
        """Return pieces as `pieces` does, for a pass over the catalogue that displaces none."""
        found, priced_by = self._read(ids), pricing.current()
        return [found[pk].priced(priced_by) for pk in ids if pk in found]

    def _at_home(self, piece: Piece, priced_by: Pricing) -> Piece:
        if piece.pricing is not priced_by:
            piece = self._pieces[piece.id] = piece.priced(priced_by)
        return piece

    def _in_country(self, piece: Piece, country: str, priced_by: Pricing) -> Piece:
        """Return a copy, so that what is remembered for a country takes no room with the piece."""
        copied, copy = self._abroad.get((piece.id, country), (None, piece))
        if copied is not piece or copy.pricing is not priced_by:
            copy = piece.priced(priced_by)
            self._abroad[piece.id, country] = piece, copy
        return copy

    def named(self, slugs: Collection[str]) -> dict[str, Piece]:
        """Return the pieces on sale that the slugs name, as they stand or in lower case."""
        with self.lock:
            self._built_index()  # building it fills the hints
            hinted = self.pieces([self._ids[slug] for slug in slugs if slug in self._ids])
        known = {piece.slug: piece for piece in hinted}
        if unknown := [slug for slug in slugs if slug not in known and is_slug(slug)]:
            products = Product.objects.filter(slug__in={*unknown, *map(str.lower, unknown)})
            with reads.Noting(None):
                ids = list(products.values_list("pk", flat=True))
            known |= {piece.slug: piece for piece in self.pieces(ids)}
            if not known.keys() >= set(unknown):
                reads.note_anything()  # any product may yet take the slug
        return {slug: p for slug in slugs if (p := known.get(slug) or known.get(slug.lower()))}

    def piece(self, slug: str) -> Piece | None:
        return self.named([slug]).get(slug)

    def preview(self, overlay: Overlay) -> "Shelf":
        """Return a private copy with staged changes laid over it, for `showing`."""
        other = Shelf(overlay)
        with self.lock:
            other._index = self.fresh_index().copy()
            other._all_in_backlog, other._languages = self.is_behind, self._languages
            other._running = [found for found in self._running if found != overlay.withdrawn]
        other._stale.update(overlay.product_ids)
        return other


def _room(products: int) -> int:
    """Return how many pieces to keep at hand, beside an index of so many products."""
    return max((ALLOWANCE - products * INDEXED_BYTES) // PIECE_BYTES, MIN_CACHED_PRODUCTS)


def published_ids() -> list[int]:
    """Return the ids oldest last, since the pieces that lead the listing are the ones to keep."""
    published = loading.candidates().order_by("-pk")
    with reads.Noting(None):
        return list(published.values_list("pk", flat=True))
