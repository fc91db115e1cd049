"""A piece's fibre composition, part by part."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from catalog.facts.text import PHRASES, Sentence, capitalized, fold, under_heading, word_set
from catalog.vocabulary import materials

HEADINGS, OTHERS, PARTS, PART_PREFIXES, LINKS, QUALIFIERS, BREAKS = (
    word_set(PHRASES["fabric"][key])
    for key in ("headings", "others", "parts", "part_prefixes", "links", "qualifiers", "breaks")
)
SHARE = re.compile(r"(?<![\d.,])(\d{1,3}(?:[.,]\d\d?)?) ?%")
WORD = re.compile(r"\d+(?:nd|rd)\b|[A-Z]\.[A-Z]\b|[^\W\d_]+(?:[-/][^\W\d_]+|['’]s\b)*[®™]?|\d+|\S")
WEIGHT = re.compile(r"\b\d+(?:[.,]\d+)? ?(?:oz|gsm)\b")
CODES = PHRASES["fabric"]["codes"]
CODE = re.compile(rf"(?<=%) ?({'|'.join(CODES)})(?=\s*(?:[\d,;/+-]|$))")
MAX_NAME_WORDS = 5
MAX_PART_WORDS = 3
SEPARATORS = frozenset(",;:-–/&+()")


class Word(NamedTuple):
    text: str
    key: str


@dataclass
class Part:
    """The shell, the lining or another part, with its fibres as (percentage, name)."""

    name: str
    fibres: list[tuple[str, str]] = field(default_factory=list)

    @property
    def total(self) -> float:
        return sum(_number(share) for share, _ in self.fibres)

    def __str__(self) -> str:
        composition = ", ".join(f"{share}% {fibre}" for share, fibre in self.fibres)
        return f"{self.name}: {composition}" if self.name else composition


def read(said: list[Sentence]) -> str:
    """Return "70% Wool, 30% Silk; Lining: 100% Cupro", or else what a heading gives as fabric."""
    parts: list[Part] = []
    for sentence in said:
        if "%" in sentence.text:
            _add_parts(sentence.text, parts)
    distinct: dict[str, str] = {}
    for part in map(str, parts):
        distinct.setdefault(part.casefold(), part)
    stated = (v for v in under_heading(HEADINGS, said) if any(map(_is_fibre, _words(v))))
    return "; ".join(distinct.values()) or next(stated, "")


def _add_parts(text: str, parts: list[Part]) -> None:
    """Add a sentence's fibres. A list may go on from the sentence before until it makes 100%."""
    text = CODE.sub(lambda code: f" {CODES[code[1]]} ", text)
    pieces = SHARE.split(WEIGHT.sub("", text))
    gaps, shares = [_words(gap) for gap in pieces[::2]], pieces[1::2]
    fibre_first = bool(_fibre_before(gaps[0])) and not _fibre_after(gaps[-1])
    is_list = any(map(_fibre_before, gaps[:-1]) if fibre_first else map(_fibre_after, gaps[1:]))
    for n, share in enumerate(shares):
        before, after = gaps[n], gaps[n + 1]
        if fibre_first:
            fibre = _fibre_before(before) or (_unknown(before[::-1]) if is_list else [])
            before = before[: len(before) - len(fibre)]
        else:
            fibre = _fibre_after(after) or (_unknown(after) if is_list else [])
        if not fibre or not 0 < _number(share) <= 100:
            continue
        name = _part_ending(before)
        if name or not parts or parts[-1].total == 100 or _number(share) == 100:
            parts.append(Part(name))
        parts[-1].fibres.append((share, _spelled(fibre)))
        if not fibre_first:
            rest = gaps[n + 1] = after[after.index(fibre[-1]) + 1 :]
            if not parts[-1].name and (own := _part_starting(rest, last=n == len(shares) - 1)):
                parts[-1].name, gaps[n + 1] = _spelled(own), rest[len(own) :]


def _number(share: str) -> float:
    return float(share.replace(",", "."))


def _words(text: str) -> list[Word]:
    return [Word(word, fold(word)) for word in WORD.findall(text)]


@lru_cache(maxsize=2048)
def _is_fibre(word: Word) -> bool:
    return word.key in OTHERS or bool(materials.named(word.text.rstrip("®™")))


def _run(words: list[Word]) -> list[Word]:
    """Return the leading words that could all be in one fibre's name."""
    run: list[Word] = []
    for word in words[:MAX_NAME_WORDS]:
        is_word = word.key[0].isalpha() or word.key == "'"
        if not is_word or word.key in BREAKS or word.key in PARTS:
            break
        run.append(word)
    return run


def _fibre_after(words: list[Word]) -> list[Word]:
    """Return the fibre that the words start with, such as "Extra Fine Merino Wool"."""
    while words and (words[0].key in LINKS or words[0].key == "'"):
        words = words[1:]
    name: list[Word] = []
    for n, word in enumerate(run := _run(words), 1):
        if _is_fibre(word) or (name and word.key in QUALIFIERS):
            name = run[:n]
        elif not name and word.key in LINKS:  # "100% fatto in pelle"
            break
    return name


def _fibre_before(words: list[Word]) -> list[Word]:
    """Return the fibre that the words end with, and any colon after it: "Lana vergine:"."""
    marks = 1 if words and words[-1].key in ":(" else 0
    run = _run(words[::-1][marks:])
    if not run or not (_is_fibre(run[0]) or run[0].key in QUALIFIERS):
        return []
    return words[-len(run) - marks :] if any(map(_is_fibre, run)) else []


def _unknown(words: list[Word]) -> list[Word]:
    """Return a lone word in a list of fibres. To leave it out would misstate the composition."""
    run = _run(words)
    is_alone = len(run) == 1 and all(word.key in SEPARATORS for word in words[1:2])
    return run if is_alone else []


def _part_ending(words: list[Word]) -> str:
    """Return the part that is named just before a composition: "Lining", "2nd Fabric"."""
    while words and words[-1].key in SEPARATORS | LINKS:
        words = words[:-1]
    name: list[Word] = []
    for word in words[::-1][:MAX_PART_WORDS]:
        if not (word.key in PARTS or (name and word.key in PART_PREFIXES)):
            break
        name.insert(0, word)
    return "" if " ".join(word.key for word in name) in HEADINGS else _spelled(name)


def _part_starting(words: list[Word], *, last: bool) -> list[Word]:
    """Return the part that is named just after a fibre, unless it heads the next composition."""
    opened = 1 if words and words[0].key == "(" else 0
    end = opened
    while end < len(words) and words[end].key in PARTS:
        end += 1
    heads_next = not last and (end == len(words) or words[end].key == ":")
    name = " ".join(word.key for word in words[opened:end])
    return [] if heads_next or not name or name in HEADINGS else words[:end]


def _spelled(words: list[Word]) -> str:
    text = " ".join(word.text for word in words if word.key not in SEPARATORS)
    text = re.sub(r" (['’]) ", r"\1", text)
    return capitalized(text.lower() if text.isupper() and len(text) > 3 else text)
