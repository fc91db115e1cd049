"""The languages that the shop speaks, and which of them is in use.

A language's prefix, such as /it/, is Django's script prefix while the language is in use. So
`reverse` and `{% url %}` keep the language, and `request.path_info` is the path without it.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.conf import settings
from django.urls import set_script_prefix
from django.utils import translation

from shop.current import get_shop, setting

#: Each language by its code, named in its own words.
NAMES: dict[str, str] = dict(settings.LANGUAGES)
STAFF_LANGUAGE = "en"


class _Thread(threading.local):
    """What `_using` has told Django, whose own copy takes several times as long to read."""

    code = STAFF_LANGUAGE
    prefix = "/"


_thread = _Thread()


@setting
def offered() -> tuple[str, ...]:
    """Return the codes of the languages that are turned on, the main one first."""
    shop = get_shop()
    others = [code for code in NAMES if code in shop.other_languages]
    return tuple(dict.fromkeys([shop.main_language, *others]))


def main() -> str:
    return offered()[0]


def active() -> str:
    """Return the code of the language in use. Outside a request or `using`, that is English."""
    return _thread.code


def active_prefix() -> str:
    """Return how the paths of the language in use start."""
    return _thread.prefix


def prefix(code: str) -> str:
    """Return how a language's paths start: "/it/", or "/" for the main one and any that is off."""
    return f"/{code}/" if code in offered()[1:] else "/"


def local_path(path: str) -> str:
    """Return a path that has no prefix, such as "/products/", in the language in use."""
    return _thread.prefix + path[1:]


def split(path: str) -> tuple[str, str]:
    """Return the language that a path is in, and the path without its prefix."""
    code = path[1:3]
    if path[3:4] == "/" and code in offered()[1:]:
        return code, path[3:]
    return main(), path


def path_in(code: str, path: str) -> str:
    """Return the same page in a language. The path may have any prefix, and a query."""
    # A second slash would make it another site's address.
    return prefix(code) + split(path)[1].lstrip("/\\")


def using(code: str) -> AbstractContextManager[None]:
    """Write words, figures and links in a language within the block. No code means the main one."""
    code = code if code in NAMES else main()
    return _using(code, prefix(code))


def for_staff() -> AbstractContextManager[None]:
    """Write in English, with links that have no prefix, within the block."""
    return _using(STAFF_LANGUAGE, "/")


@contextmanager
def _using(code: str, start: str) -> Iterator[None]:
    outer = _thread.code, _thread.prefix
    _activate(code, start)
    try:
        yield
    finally:
        _activate(*outer)


def _activate(code: str, start: str) -> None:
    if (code, start) != (_thread.code, _thread.prefix):
        _thread.code, _thread.prefix = code, start
        translation.activate(code)
        set_script_prefix(start)
