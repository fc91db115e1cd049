"""A document as words, ready to be drawn."""

from dataclasses import dataclass, field
from typing import NamedTuple

Pair = tuple[str, str]


class Party(NamedTuple):
    heading: str
    lines: list[str]


class Item(NamedTuple):
    name: str
    details: list[str]
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    brand: str
    title: str
    number: str
    language: str
    facts: list[Pair]
    parties: list[Party]
    headings: list[str]  # the first is over the items' names
    items: list[Item]
    totals: list[Pair]  # the last is the sum
    notes: list[str]
    footer: str
    page_label: str  # with %(page)s and %(pages)s
    #: Small tables beside the totals, each with its headings first.
    tables: list[list[list[str]]] = field(default_factory=list)
    #: The labels of lines to be filled in by hand.
    blanks: list[str] = field(default_factory=list)
    letter_paper: bool = False
    #: The name of a stored PNG file, which stands in for the brand.
    logo: str = ""
