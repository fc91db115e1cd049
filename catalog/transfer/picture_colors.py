"""The colours of a product's pictures, where its file gives only one or two for each variant."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile
from operator import eq
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from shop.folding import fold


def stated(colors: set[str]) -> str:
    """Return the colour of the variants that name a picture, unless they differ in colour."""
    return "" if len({color.casefold() for color in colors}) > 1 else min(colors)


def inferred(urls: Sequence[str], known: Mapping[str, str], colors: set[str]) -> dict[str, str]:
    """Return the colours of the other views: by their files' names, and else by their order.

    `known` has what the file states. Unless it gives each of several colours a picture, another
    view may show a colour that has none, and nothing is inferred.
    """
    own = {url: color for url, color in known.items() if color}
    if len(set(map(fold, colors))) < 2 or set(map(fold, colors)) - set(map(fold, own.values())):
        return {}
    examples = [(_words(_file_name(url)), color) for url, color in own.items()]
    others = (url for url in urls if url not in known)
    named = {url: color for url in others if (color := _by_name(url, examples))}
    ordered = _by_order(urls, own)
    agree = all(ordered.get(url) == color for url, color in named.items())
    return {url: color for url, color in (ordered if agree else named).items() if url not in known}


def _file_name(url: str) -> str:
    return PurePosixPath(unquote(urlsplit(url).path)).stem


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def _by_name(url: str, examples: list[tuple[list[str], str]]) -> str:
    """Return the one colour that a file's name holds, or whose picture's name starts most alike."""
    words = _words(_file_name(url))
    said = {color for _, color in examples if set(_words(color)) <= set(words)}
    if len(said) == 1:
        return said.pop()
    shared = [(sum(takewhile(bool, map(eq, words, name))), color) for name, color in examples]
    most = max(length for length, _ in shared)
    nearest = {color for length, color in shared if length == most}
    return nearest.pop() if len(nearest) == 1 else ""


def _by_order(urls: Sequence[str], own: Mapping[str, str]) -> dict[str, str]:
    """Give each picture the colour before it, if every variant's picture leads a run of views."""
    leads = [url in own for url in urls]
    if not leads[0] or leads[-1] or any(map(all, pairwise(leads))):
        return {}
    found, color = {}, ""
    for url in urls:
        found[url] = color = own.get(url, color)
    return found
