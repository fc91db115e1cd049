"""The shelf as the running request sees it, and caches that end when what they hold changes."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone

from catalog import changes
from catalog.models import Shop
from catalog.shelf.shelf import Shelf

T = TypeVar("T")


class View(NamedTuple):
    """The caches as they were at a check of the log. Anything read later is at least that new."""

    shelf: Shelf
    settings: dict[Hashable, Any]
    memo: LRUCache[Hashable, Any]
    commits: int


class _Thread(threading.local):
    view: View | None = None


_live, _thread = Shelf(), _Thread()


def _look(shelf: Shelf) -> View:
    with shelf.lock:
        return View(shelf, shelf.settings, shelf.memo, changes.thread.commits)


def _checked() -> View:
    if not connection.in_atomic_block:
        _settle()
    _live.catch_up()
    return _look(_live)


def _settle() -> None:
    changes.thread.uncommitted = False
    if changes.thread.doubted:
        _live.doubt(changes.thread.doubted)
        changes.thread.doubted.clear()


def _view() -> View:
    view = _thread.view
    if view is None:
        return _checked()
    if view.commits != changes.thread.commits:  # a request sees its own changes
        view = _thread.view = _checked()
    return view


@contextmanager
def visit() -> Iterator[None]:
    """Check the log once for all that follows, in the shop's time zone.

    Outside a visit, every use of the shelf checks again.
    """
    outer = _thread.view
    _settle()
    _thread.view = _checked()
    try:
        with timezone.override(shop().time_zone):
            yield
    finally:
        _thread.view = outer
        _settle()


@contextmanager
def showing(preview: Shelf) -> Iterator[None]:
    outer, _thread.view = _thread.view, _look(preview)
    try:
        yield
    finally:
        _thread.view = outer


def current() -> Shelf:
    return _view().shelf


def remembered(key: Hashable, work: Callable[[], T]) -> T:
    """`work()`, kept until anything in the catalogue changes. It must not depend on the visitor."""
    view = _view()
    with view.shelf.lock:
        if key in view.memo:
            return view.memo[key]
    value = work()
    with view.shelf.lock:
        if view.memo.getsizeof(value) <= view.memo.maxsize:
            view.memo[key] = value
    return value


def setting(read: Callable[[], T]) -> Callable[[], T]:
    """Keep a function's value until a model watched with `settings=True` changes."""

    @wraps(read)
    def cached() -> T:
        settings = _view().settings
        if read in settings:
            return settings[read]
        value = read()
        if not (changes.thread.uncommitted and _thread.view):
            settings[read] = value
        return value

    return cached


@setting
def shop() -> Shop:
    """Shared between requests: to edit the shop, fetch it afresh."""
    return Shop.objects.first() or Shop()


def choices_revision(request: HttpRequest) -> Hashable:
    """Equal for as long as the categories, brands, colours, sizes and settings stay the same."""

    def read() -> Hashable:
        shelf = current()
        with shelf.lock:
            fields = ("category", "brand", "color", "size")
            return tuple(hash(frozenset(shelf.index.postings[field])) for field in fields)

    return remembered("choices", read), _settings_token()


@setting
def _settings_token() -> object:
    return object()
