"""A phrase cut into units: numbers, signs, words, and the vocabulary's phrases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from catalog.search.words import LETTERS
from catalog.vocabulary.entries import Entry, load, plain
from catalog.vocabulary.lexicon import Lexicon, Sense, senses_of

#: Where a word has senses in several, the first topic wins.
TOPICS = ("kinds", "colors", "materials", "attributes", "needs", "numbers", "grammar")
MAX_TOKENS = 60
SIGNS = {
    **dict.fromkeys("$€£¥₹₩", "currency"),
    **dict.fromkeys("-–—", "dash"),
    **dict.fromkeys(",;.!?", "comma"),
    **dict.fromkeys("<≤", "max"),
    **dict.fromkeys(">≥", "min"),
    **dict.fromkeys("~≈", "around"),
    "/": "or",
    "&": "and",
    "+": "min_after",
    "%": "percent",
}
_GLUED = "usd|eur|euros?|gbp|chf|kr|dollars?|ish"
TOKEN = re.compile(
    r"(?P<number>[0-9]{1,3}(?:[,.'’\u00a0\u202f][0-9]{3}){1,2}(?:[.,][0-9]{2})?"
    r"|[0-9]{1,8}(?:[.,][0-9]{1,2})?)(?P<thousands>k)?"
    rf"(?=(?:{_GLUED})\b|[\W_½]|$)(?P<half>\s?½|\s1/2)?"
    rf"|(?P<word>(?:usd|eur|gbp|chf)(?=[0-9])|{LETTERS})"
    r"(?:['’](?P<clitic>s|m|d|ll|ve|re|t)\b)?"
    rf"|(?P<sign>[{re.escape(''.join(SIGNS))}])",
    re.IGNORECASE,
)
MINUS = re.compile(r"\s-[^\W\d]")  # "dress -black"
GROUPING = re.compile(r"[,.'’\u00a0\u202f](?=[0-9]{3})")


@dataclass(slots=True, eq=False)
class Unit:
    start: int  # in the phrase as typed
    end: int
    text: str  # without case or accents
    number: Decimal | None = None
    sign: str = ""  # the role of a punctuation mark or a symbol
    senses: tuple[Sense, ...] = ()
    sense: Sense | None = None  # the one that is meant
    brands: tuple[str, ...] = ()
    alike: tuple[str, ...] = ()  # other phrases that satisfy it
    used: bool = False

    @property
    def entry(self) -> Entry | None:
        return self.sense.entry if self.sense else None

    @property
    def topic(self) -> str:
        """Return a topic of the vocabulary, or else "brand" or "word"."""
        if self.sign:
            return "grammar"
        return "brand" if self.brands else self.sense.entry.topic if self.sense else "word"

    @property
    def role(self) -> str:
        """Return its part in the phrase's grammar, if it has one."""
        return self.sign or (self.sense.entry.key if self.sense and self.topic == "grammar" else "")

    def may_be(self, *roles: str) -> bool:
        """Return whether it has one of the roles in any language, which will do beside a number."""
        senses = [sense for sense in self.senses if not sense.inflected] or self.senses
        in_grammar = (sense.entry for sense in senses if sense.entry.topic == "grammar")
        return self.sign in roles or any(entry.key in roles for entry in in_grammar)


@cache
def lexicon() -> Lexicon:
    phrases = (phrase for topic in TOPICS for phrase in senses_of(load(topic).values()))
    return Lexicon(
        (text, sense)
        for text, sense in phrases
        if not (sense.weak and sense.entry.topic == "colors")
    )


def tokenize(phrase: str) -> Iterator[Unit]:
    for match, _ in zip(TOKEN.finditer(phrase), range(MAX_TOKENS), strict=False):
        start, end = match.span()
        if match["sign"]:
            is_minus = match[0] == "-" and MINUS.match(phrase, max(start - 1, 0))
            yield Unit(start, end, match[0], sign="minus" if is_minus else SIGNS[match[0]])
        elif match["word"]:
            yield Unit(start, end, plain(match["word"]) + "t" * (match["clitic"] in ("t", "T")))
        else:
            number = Decimal(GROUPING.sub("", match["number"]).replace(",", "."))
            number = number * 1000 if match["thousands"] else number
            yield Unit(
                start, end, match[0].lower(), number + Decimal("0.5" if match["half"] else 0)
            )


def joined(units: list[Unit]) -> Unit:
    return Unit(units[0].start, units[-1].end, " ".join(u.text for u in units if not u.sign))
