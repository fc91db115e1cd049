"""A description as sentences, and the phrases to look for in them."""

import html
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
MAX_READ = 20_000  # characters; a description may hold a whole picture

#: A heading in a cell or on a line of its own belongs with the value that follows.
HEADING_END = re.compile(r"</t[dh]>\s*<td\b[^<>]*>|:\s*(?:</?(?:p|br|b|strong)\b[^<>]*>\s*)+", re.I)
BREAK = re.compile(r"</?(?:p|br|li|tr|div|h[1-6])\b[^<>]*>", re.I)
TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
#: A full stop ends a sentence, except in "U.S.A.", "EE. UU.", "max. 30°" and "4.5".
SENTENCE_END = re.compile(
    r"[\n•|!?]|\.(?<!\b[A-Z]\.)(?<!\bEE\.)(?<!\b[Mm]ax\.)(?!(?<=\d\.)\d)|(?<=\.[A-Z])\.(?=\s)"
)
UNACCENTED = re.compile(r"[^\x00-\x7f]")


class Sentence(NamedTuple):
    text: str
    #: Without case, accents or hyphens. Each character is where it is in `text`.
    folded: str


@cache
def _base_letter(letter: str) -> str:
    return "'" if letter == "’" else unicodedata.normalize("NFD", letter)[0].lower()[0]


def fold(text: str) -> str:
    """Return the text without case, accents or hyphens, at the same length."""
    return UNACCENTED.sub(lambda found: _base_letter(found[0]), text).lower().replace("-", " ")


def listed(phrases: str) -> list[str]:
    """Return the entries of a list that is written with commas."""
    return [" ".join(phrase.split()) for phrase in phrases.split(",")]


def word_set(phrases: str) -> frozenset[str]:
    return frozenset(map(fold, listed(phrases)))


def any_of(phrases: str | Iterable[str]) -> str:
    """Return a pattern for the longest of these phrases in folded text."""
    folded = word_set(phrases) if isinstance(phrases, str) else set(map(fold, phrases))
    return f"(?:{'|'.join(map(re.escape, sorted(folded, key=lambda p: (-len(p), p))))})"


class Finder:
    """Finds whole phrases. Most sentences lack their first words, which is quick to see."""

    WORD = re.compile(r"\w+")

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first_word: dict[str, list[str]] = {}
        for phrase in sorted(map(fold, phrases), key=len, reverse=True):
            self._by_first_word.setdefault(self.WORD.findall(phrase)[0], []).append(phrase)

    def find(self, folded: str) -> Iterator[tuple[int, str]]:
        """Yield each phrase that the text holds, with where it starts."""
        if self._by_first_word.keys().isdisjoint(self.WORD.findall(folded)):
            return
        for word in self.WORD.finditer(folded):
            for phrase in self._by_first_word.get(word[0], ()):
                end = word.start() + len(phrase)
                if folded.startswith(phrase, word.start()) and not folded[end : end + 1].isalpha():
                    yield word.start(), phrase
                    break

    def is_in(self, folded: str) -> bool:
        return any(self.find(folded))


ELSEWHERE = Finder(listed(PHRASES["elsewhere"]))
NEGATIONS = word_set(PHRASES["negations"])


def sentences(description: str) -> list[Sentence]:
    """Return the sentences and list items of a description that are about the piece itself."""
    marked = BREAK.sub("\n", HEADING_END.sub(": ", description[:MAX_READ]))
    plain = unicodedata.normalize("NFC", html.unescape(TAG.sub("", marked))).replace("\ufeff", "")
    texts = (" ".join(part.split()).lstrip("-–*· ") for part in SENTENCE_END.split(plain))
    found = (Sentence(text, fold(text)) for text in texts if text)
    return [sentence for sentence in found if not ELSEWHERE.is_in(sentence.folded)]


def under_heading(headings: frozenset[str], said: list[Sentence]) -> Iterator[str]:
    """Yield what follows each of these headings, as in "Care: dry clean"."""
    for text, folded in said:
        heading, colon, _ = folded.partition(":")
        if colon and heading.strip() in headings and (value := text[len(heading) :].strip(": ")):
            yield capitalized(value)


def is_negated(folded: str, start: int) -> bool:
    """Return whether one of the three words before that place is a negation."""
    return not NEGATIONS.isdisjoint(folded[:start].rpartition(",")[2].split()[-3:])


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
