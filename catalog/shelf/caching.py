"""Values that are kept until something that they show changes."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from django.http import HttpRequest
from django.utils.translation import get_language

from catalog.shelf import reads
from catalog.shelf.current import current_view
from catalog.shelf.index import Index
from catalog.shelf.memo import Fragment
from catalog.shelf.pieces import Piece
from catalog.shelf.reads import Answer, Noting, Reads
from catalog.shelf.shelf import View
from shop import changelog, languages, markets
from shop.current import setting

T = TypeVar("T")

CHOICE_FIELDS = ("category", "brand", "color", "size")
EVERYWHERE = None  # stands for the country of an answer that all markets share


def audience() -> Hashable:
    """Return what sets one group of visitors' pages apart from another's. It is in every key."""
    # Django's own word for the language, so that an app's `translation.override` poisons nothing.
    markets.note_use()
    return get_language(), languages.active_prefix(), markets.country_chosen()


def look_up(key: Hashable, ask: Callable[[Index], T]) -> T:
    """Return `ask(index)`, kept until a setting or a field that it read changes.

    `ask` may read the index, settings and other look-ups, and may be called again in a later
    request. A fragment that used the result lasts for as long as the result stays equal. Markets
    share a result unless `ask` read a price or the market, so it must not be handed either.
    """
    answer = _answer(current_view(), (languages.active(), languages.active_prefix(), key), ask)
    reads.note_answer(answer)
    return answer.value


def _answer(view: View, key: Hashable, ask: Callable[[Index], object]) -> Answer:
    with view.shelf.lock:
        index, answers = view.shelf.fresh_index(), view.memo.answers
        answer = answers.get((key, EVERYWHERE)) or answers.get((key, markets.country_chosen()))
        if not answer or answer.index is not index or _is_outdated(answer):
            answer = _ask(index, key, ask)
            if not changelog.thread.uncommitted:
                answers.pop((key, EVERYWHERE), None)
                answers[key, markets.country_chosen() if answer.by_market else EVERYWHERE] = answer
        # For a look-up that encloses this one.
        index.postings.read |= answer.fields
        if answer.by_market:
            markets.note_use()
        return answer


def _ask(index: Index, key: Hashable, ask: Callable[[Index], object]) -> Answer:
    answer, uses = Answer(key, ask, None, index, index.version, set()), markets.uses()
    outer, index.postings.read = index.postings.read, answer.fields
    try:
        with Noting(None):
            answer.value = ask(index)
    finally:
        index.postings.read = outer
    answer.by_market = markets.uses() != uses
    return answer


def _is_outdated(answer: Answer) -> bool:
    index = answer.index
    return index.version != answer.version and index.has_changed(answer.fields, answer.version)


def remembered(key: Hashable, work: Callable[[], T]) -> T:
    """Return `work()`, kept until a setting changes, or something that the visit had read by then.

    That counts what was read before the call, since `work` may have been handed it. The value must
    not depend on the visitor.
    """
    fragment = _fragment(key, work, only=False)
    if reads.thread.reads:
        reads.thread.reads.add(fragment.reads)
    return fragment.value


def remembered_html(key: Hashable, render: Callable[[], T], *, only: bool = False) -> T:
    """Return a part of a page as `remembered` would, without the later parts depending on it.

    With `only`, `render` is handed nothing of the catalogue, so only its own reads count.
    """
    fragment = _fragment(key, render, only=only)
    if reads.thread.reads and reads.thread.making:
        reads.thread.reads.add(fragment.reads)
    return fragment.value


def _fragment(key: Hashable, work: Callable[[], object], *, only: bool) -> Fragment:
    view, visitors = current_view(), audience()
    with view.shelf.lock:
        fragment = view.memo.fragment(visitors, key)
    if fragment and (fragment.checked >= view.clock or _is_still_right(view, fragment)):
        return fragment
    fragment = _make(view, work, only=only)
    if not changelog.thread.uncommitted:
        with view.shelf.lock:
            view.memo.keep(visitors, key, fragment)
    return fragment


def _make(view: View, work: Callable[[], object], *, only: bool) -> Fragment:
    # Outside a visit nothing was noted, so nothing can be ruled out.
    noted = reads.thread.reads or Reads(view.clock, anything=True)
    if only:
        noted = Reads(view.clock, anything=reads.thread.reads is None)
    with Noting(noted, making=True):
        value = work()
    own = Reads(noted.since)
    own.add(noted)
    return Fragment(value, own, checked=own.since)


def _is_still_right(view: View, fragment: Fragment) -> bool:
    read, memo = fragment.reads, view.memo
    if read.anything or read.since < memo.since:
        return False
    if any(memo.has_changed(pk, read.since) for pk in read.products):
        return False
    with view.shelf.lock:
        index, renewed = view.shelf.fresh_index(), set()
        for old in read.answers:
            is_current = old.index is index and not _is_outdated(old)
            new = old if is_current else _answer(view, old.key, old.ask)
            if new is not old and new.value != old.value:
                return False
            renewed.add(new)
        if not changelog.thread.uncommitted:
            read.answers = renewed
    fragment.checked = view.clock
    return True


def remembered_for(piece: Piece, key: Hashable, work: Callable[[], T], given: Hashable = None) -> T:
    """Return `work()`, kept with the piece until that product or a setting changes.

    Each key holds one value, so what a visitor can choose freely goes in `given`: another one
    replaces the value.
    """
    reads.note_products([piece.id])
    key, given = (audience(), key), (_settings_token(), given)
    kept = piece.memo.get(key)
    if kept is None or kept[0] != given:
        with Noting(None):
            kept = piece.memo[key] = (given, work())
    return kept[1]


def choices_revision(request: HttpRequest) -> Hashable:
    """Return a value that changes with the categories, brands, colours, sizes and settings."""

    def ask(index: Index) -> Hashable:
        return tuple(hash(frozenset(index.postings[field])) for field in CHOICE_FIELDS)

    return look_up("choices", ask), _settings_token()


@setting
def _settings_token() -> object:
    return object()
