"""Text as search terms: no case, accents, plurals or filler."""

import html
import re
import unicodedata
from collections.abc import Set
from functools import lru_cache
from itertools import pairwise

import snowballstemmer

# Indic and Thai scripts write vowels as signs, which are no letters to a regular expression.
LETTERS = r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e])+"
WORD = re.compile(LETTERS.replace("_]", "_]+"))
ELIDED = re.compile(r"\b(?:[cdjlmnst]|qu|dell|all)['’](\w{2,})", re.IGNORECASE)
TAG = re.compile(r"<[^<>]*>")
JOINED = re.compile(
    r"\b(?:(t)(?:ee)?[\s-]?(shirts?)|(v)[\s-](necks?)|(a)-(line)|(pull|slip)-(ons?))\b"
)
MARKS = re.compile(r"[\u0300-\u036f]|['’]s\b|['’]")
FILLER = frozenset(
    WORD.findall(
        "a an and any are at can do does find for from get have how i in is it looking me my need "
        "of on or please s show some something that the to want what with you your"
    )
)


def fold(text: str) -> str:
    text = MARKS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return JOINED.sub(lambda match: "".join(filter(None, match.groups())), text)


@lru_cache(maxsize=10_000)
def stem(word: str) -> str:
    return snowballstemmer.stemmer("english").stemWord(word)  # a stemmer is not thread-safe


def words(text: str) -> list[str]:
    return [word for word in WORD.findall(fold(text)) if word not in FILLER]


def terms(text: str) -> list[str]:
    return list(map(stem, words(text)))


def text_of(markup: str) -> str:
    return " ".join(html.unescape(TAG.sub(" ", markup)).split())


def indexed_terms(text: str, pairs: Set[tuple[str, str]] = frozenset()) -> set[str]:
    """Return the terms that find a text, and those of `pairs` that stand side by side in it.

    "L’Été" is found with its article and without.
    """
    own = terms(text)
    adjacent = map(" ".join, pairs & set(pairwise(own)))
    return {*own, *adjacent, *terms(" ".join(ELIDED.findall(text)))}
