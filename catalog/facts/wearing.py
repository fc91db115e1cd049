"""How a piece fits, how it is cared for, and which country's sizes it comes in."""

import re

from catalog.facts.text import (
    PHRASES,
    Finder,
    Sentence,
    any_of,
    capitalized,
    fold,
    is_negated,
    listed,
    under_heading,
    word_set,
)

FIT_HEADINGS, CARE_HEADINGS = (word_set(PHRASES[fact]["headings"]) for fact in ("fit", "care"))
FITS = {fold(p): fit for fit, phrases in PHRASES["fit"]["phrases"].items() for p in listed(phrases)}
FIT, CARE = Finder(FITS), Finder(listed(PHRASES["care"]["phrases"]))
MAX_FITS = 2
MAX_INSTRUCTION_WORDS = 12  # anything longer is prose
CLAUSE_END = re.compile(r"[,;] | [-–] ")

SYSTEMS = {w: code for code, words in PHRASES["sizing"]["systems"].items() for w in word_set(words)}
SYSTEM = Finder(SYSTEMS)
_NOUN = any_of(PHRASES["sizing"]["nouns"])
SIZE_FOLLOWS, SIZE_PRECEDES = (
    re.compile(rf" (?:{_NOUN}\b|\d\d?\b(?! ?%))"),
    re.compile(f"{_NOUN} $"),
)
_CODE = f"({'|'.join(PHRASES['sizing']['systems'])})"
CODED_SIZE = re.compile(rf"\b{_CODE} ?(?:\d\d?\b|[Ss]iz)|\b\d\d? ?{_CODE}\b")


def fit(said: list[Sentence]) -> str:
    """Return the fit under its heading, or else those that the sentences name."""
    if stated := next(under_heading(FIT_HEADINGS, said), ""):
        return stated
    fits = {
        FITS[phrase]: None
        for _, folded in said
        for start, phrase in FIT.find(folded)
        if not is_negated(folded, start)
    }
    return capitalized(", ".join(fits).lower()) if len(fits) <= MAX_FITS else ""


def care(said: list[Sentence]) -> str:
    """Return the instructions in their own words, since "do not" may stand anywhere in them."""
    instructions = (_instruction(sentence) for sentence in said)
    return ". ".join(dict.fromkeys(filter(None, instructions)))


def _instruction(sentence: Sentence) -> str:
    if stated := next(under_heading(CARE_HEADINGS, [sentence]), ""):
        return stated
    if not CARE.is_in(sentence.folded):
        return ""
    if _is_short(sentence.text):
        return capitalized(sentence.text)
    clauses = CLAUSE_END.split(sentence.text)
    return capitalized(", ".join(c for c in clauses if _is_short(c) and CARE.is_in(fold(c))))


def _is_short(text: str) -> bool:
    return "%" not in text and len(text.split()) <= MAX_INSTRUCTION_WORDS


def size_system(said: list[Sentence]) -> str:
    """Return the one country whose sizes are spoken of: IT for "wearing an Italian 40"."""
    systems = set()
    for text, folded in said:
        systems |= {before or after for before, after in CODED_SIZE.findall(text)}
        for start, word in SYSTEM.find(folded):
            end = start + len(word)
            if SIZE_FOLLOWS.match(folded, end) or SIZE_PRECEDES.search(folded, 0, start):
                systems.add(SYSTEMS[word])
    return systems.pop() if len(systems) == 1 else ""
