"""The scales that sizes are on, and the standard conversions within each."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from catalog.vocabulary import kinds
from catalog.vocabulary.entries import read

LETTER, WAIST = "letter", "W"
#: "W32", "32W", "waist 32", "W32 L34", "32x34" and "32/34", but not the split size "40/42".
WAIST_LABEL = re.compile(
    r"(?:w|waist) ?(\d\d)(?:\W*l? ?\d\d)?|(\d\d) ?(?:w|waist)(?:\W*\d\d ?l?)?|([23]\d) ?[x×/] ?3\d",
    re.IGNORECASE,
)
NUMBERED_LABEL = re.compile(r"(?:([A-Z]{2}) )?(\d+(?:\.\d+)?)")
LETTER_LABEL = re.compile(r"X*[SL]|M|\dXL")
SMALLEST_WAIST = 23


class Size(NamedTuple):
    """A number in a country's system or in none (""), a waist, or a letter."""

    system: str
    value: str

    def __str__(self) -> str:
        if self.system in ("", LETTER):
            return self.value
        return f"W{self.value}" if self.system == WAIST else f"{self.system} {self.value}"


@lru_cache(maxsize=4096)
def parse(label: str) -> Size | None:
    """Return what a label in the shop's own spelling says, if it is a number or a letter."""
    if match := NUMBERED_LABEL.fullmatch(label):
        return Size(match[1] or "", match[2])
    if match := WAIST_LABEL.fullmatch(label):
        return Size(WAIST, match[1] or match[2] or match[3])
    return Size(LETTER, label) if LETTER_LABEL.fullmatch(label) else None


@dataclass(frozen=True, eq=False)
class Scale:
    """One table of `data/conversions.toml`, which explains the fields."""

    key: str
    kinds: list[str]
    gender: str = ""
    columns: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    same: dict[str, str] = field(default_factory=dict)
    usual: dict[str, list[int]] = field(default_factory=dict)
    own: list[str] = field(default_factory=list)

    @property
    def converts(self) -> bool:
        return len(self.columns) > 1

    @cached_property
    def sizes(self) -> list[list[Size]]:
        """Return the sizes of each row."""
        cells = (zip(self.columns, row, strict=True) for row in self.rows)
        return [[Size(column, v) for column, cell in row for v in cell.split()] for row in cells]

    @cached_property
    def _equals(self) -> dict[Size, set[Size]]:
        found: dict[Size, set[Size]] = {}
        for row in self.sizes:
            for size in row:
                found.setdefault(size, set()).update(s for s in row if s.system != size.system)
        return found

    def column(self, system: str) -> str:
        return self.same.get(system, system)

    def systems(self, column: str) -> list[str]:
        """Return a column's system, and those that use the same numbers."""
        return [column, *(system for system, other in self.same.items() if other == column)]

    def placed(self, size: Size) -> Size:
        """Return a size as the table has it: EU 48 for a man's IT 48, W28 for jeans in US 28."""
        is_waist = size.system in ("US", "UK") and float(size.value) >= SMALLEST_WAIST
        system = WAIST if is_waist and WAIST in self.columns else self.column(size.system)
        return Size(system, size.value)

    def names(self, size: Size) -> set[str]:
        """Return every name that is this very size."""
        system, value = self.placed(size)
        return {str(size), *(str(Size(each, value)) for each in self.systems(system))}

    def conversions(self, size: Size) -> set[Size]:
        return self._equals.get(self.placed(size), set())

    def readings(self, number: str, peers: Collection[str]) -> list[str]:
        """Return the columns that a bare number may be in, among a label's other numbers."""
        if self.own and float(number) <= float(self.own[-1]) + 2 and set(self.own) & set(peers):
            return []
        columns = [column for column in self.columns if Size(column, number) in self._equals]
        return [c for c in columns if all(Size(c, n) in self._equals for n in peers)] or columns

    def likeliest(self, columns: Iterable[str], peers: Collection[str]) -> list[str]:
        """Return those of the columns in which most of a label's numbers are usual."""
        ranges = {column: self.usual.get(column, [0, 0]) for column in columns}
        scores = {
            c: sum(low <= float(n) <= high for n in peers) for c, (low, high) in ranges.items()
        }
        return [column for column, score in scores.items() if score == max(scores.values())]


@cache
def scales() -> dict[str, Scale]:
    return {key: Scale(key, **fields) for key, fields in read("conversions").items()}


@lru_cache(maxsize=1024)
def scale_of(kind: str, gender: str) -> Scale:
    """Return the scale that names the kind most closely, for that gender or else for any."""
    fitting = (
        scale
        for each in kinds.lineage(kind)
        for wanted in (gender, "")
        for scale in scales().values()
        if each in scale.kinds and scale.gender == wanted
    )
    return next(fitting, scales()["other"])
