"""Reads a vocabulary file."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

LANGUAGES = ("en", "it", "de", "fr", "es")
WORD = re.compile(r"[^\W_]+")
MARKS = re.compile(r"[\u0300-\u036f]|['’]s\b")


def plain(text: str) -> str:
    """Return a text without case, accents or the English possessive."""
    return MARKS.sub("", unicodedata.normalize("NFKD", text.casefold())).replace("œ", "oe")


def tokens(text: str) -> list[str]:
    return WORD.findall(plain(text))


def listed(text: str) -> tuple[str, ...]:
    """Return the items of a list that has commas between them."""
    return tuple(filter(None, map(str.strip, text.split(","))))


_field_items = cache(listed)


@dataclass(frozen=True, eq=False)
class Entry:
    """One meaning, and the words for it."""

    topic: str  # the name of its file
    key: str
    fields: dict[str, Any]

    def __getitem__(self, field: str) -> tuple[str, ...]:
        """Return a field that is a list, such as a language's words."""
        return _field_items(self.fields.get(field, ""))

    @property
    def parent(self) -> "Entry | None":
        return load(self.topic)[self.fields["parent"]] if "parent" in self.fields else None

    def label(self, language: str = "en") -> str:
        word = (self[language.partition("-")[0]] or self["en"])[0]
        return word[0].upper() + word[1:]

    def phrases(self) -> Iterator[tuple[str, str]]:
        """Yield each language with each of its words."""
        return ((language, phrase) for language in LANGUAGES for phrase in self[language])


def read(name: str) -> dict[str, Any]:
    return tomllib.loads((files("catalog.vocabulary") / "data" / f"{name}.toml").read_text("utf-8"))


@cache
def load(topic: str) -> dict[str, Entry]:
    return {key: Entry(topic, key, fields) for key, fields in read(topic).items()}


@cache
def ancestry(entry: Entry) -> tuple[Entry, ...]:
    """Return an entry and then all that it nests under."""
    return (entry, *ancestry(entry.parent)) if entry.parent else (entry,)


@cache
def with_nested(entry: Entry) -> tuple[Entry, ...]:
    """Return an entry and all that nests under it."""
    return tuple(other for other in load(entry.topic).values() if entry in ancestry(other))
