"""Finds the vocabulary's phrases in a run of words, however they are inflected, split or joined."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from catalog.vocabulary.entries import Entry, read, tokens

MAX_PHRASE_WORDS = 5
UMLAUTS = (("ae", "a"), ("oe", "o"), ("ue", "u"))


class Sense(NamedTuple):
    entry: Entry
    language: str
    weak: bool = False  # it means this only where nothing says otherwise
    inflected: bool = False


class Span(NamedTuple):
    start: int
    end: int
    senses: tuple[Sense, ...]


@cache
def _endings() -> dict[str, list[tuple[str, str, str]]]:
    """Return the language, typed ending and listed ending of each rule, by its last letter."""
    rules = defaultdict(list)
    for language, written in read("inflections").items():
        for typed, _, base in (rule.partition(">") for rule in written.split()):
            rules[typed[-1]].append((language, typed, base))
    return dict(rules)


@lru_cache(maxsize=4096)
def base_forms(word: str) -> tuple[tuple[str, str], ...]:
    """Return the forms that a word may be an inflection of, each with its language."""
    respelled = word
    for written, letter in UMLAUTS:
        respelled = respelled.replace(written, letter)
    forms = [(respelled, "de")] if respelled != word else []
    for language, typed, base in _endings().get(word[-1], ()):
        if word.endswith(typed) and len(word) - len(typed) >= (2 if language == "en" else 3):
            forms.append(
                ((respelled if language == "de" else word)[: -len(typed)] + base, language)
            )
    return tuple(forms)


class Lexicon:
    """Phrases are kept without their spaces, so that "trench coat" and "trenchcoat" are one."""

    def __init__(self, phrases: Iterable[tuple[str, Sense]]) -> None:
        self.senses: dict[str, tuple[Sense, ...]] = {}
        self._beginnings: set[str] = set()
        for phrase, sense in phrases:
            if words := tokens(phrase):
                key = "".join(words)
                self.senses[key] = (*self.senses.get(key, ()), sense)
                self._beginnings.update("".join(words[:n]) for n in range(1, len(words)))

    def at(self, words: Sequence[str], start: int) -> Span | None:
        """Return the longest phrase that starts at a word."""
        best = None
        # What has been read so far, and its language once an inflection has settled that.
        paths = [("", "")]
        for end, word in enumerate(words[start : start + MAX_PHRASE_WORDS], start + 1):
            paths = [
                (so_far + form, language or own)
                for so_far, language in paths
                for form, own in ((word, ""), *base_forms(word))
                if not (language and own and language != own)
            ]
            senses = [
                sense._replace(inflected=True) if language else sense
                for key, language in paths
                for sense in self.senses.get(key, ())
                if language in ("", sense.language)
            ]
            if senses:
                best = Span(start, end, tuple(senses))
            paths = [path for path in paths if path[0] in self._beginnings]
            if end == start + 1 and len(word) > 2 and (word, "") not in paths:
                paths.append((word, ""))  # it may be half of a word that was typed as two
            if not paths:
                break
        return best

    def scan(self, words: Sequence[str]) -> Iterator[Span]:
        """Yield the phrases in a text from left to right, without overlaps."""
        position = 0
        while position < len(words):
            span = self.at(words, position)
            position = span.end if span else position + 1
            if span:
                yield span


def senses_of(entries: Iterable[Entry]) -> Iterator[tuple[str, Sense]]:
    """Yield the entries' words in every language, and their weak ones, for a `Lexicon`."""
    for entry in entries:
        weak = entry["weak"]
        yield from ((phrase, Sense(entry, "en", weak=True)) for phrase in weak)
        for language, phrase in entry.phrases():
            if language != "en" or phrase not in weak:
                yield phrase, Sense(entry, language)
