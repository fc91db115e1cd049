"""Which kinds, seasons and colours are worn together."""

from functools import cache
from typing import Any

from catalog.vocabulary import kinds
from catalog.vocabulary.entries import read

MAX_FORMALITY_GAP = 1


@cache
def _rules() -> dict[str, Any]:
    return read("outfits")


@cache
def partners(kind: str, season: str) -> list[list[str]]:
    """Return the places in an outfit around a kind, each as the kinds that can fill it."""
    lineage = kinds.lineage(kind)
    table = _rules()["partners"] | _rules()["seasons"].get(season, {}).get("partners", {})
    places: list[str] = next((table[each] for each in lineage if each in table), [])
    others = ([other for other in place.split() if other not in lineage] for place in places)
    return [place for place in others if place]


@cache
def _steps() -> dict[str, float]:
    steps = _rules()["formality"].items()
    return {kind: int(step) for step, names in steps if step.isdigit() for kind in names.split()}


def formality(kind: str) -> float:
    steps = (_steps()[each] for each in kinds.lineage(kind) if each in _steps())
    return next(steps, _rules()["formality"]["usual"])


def graded_kinds() -> list[str]:
    """Return the kinds that have a formality of their own, the most deeply nested first."""
    return sorted(_steps(), key=lambda kind: -len(kinds.lineage(kind)))


def seasons() -> dict[str, tuple[list[str], list[str]]]:
    """Return each season's kinds and materials."""
    found = _rules()["seasons"].items()
    return {name: (of["kinds"].split(), of["materials"].split()) for name, of in found}


def never_worn() -> list[str]:
    return _rules()["never_worn"].split()


def colors_with(family: str) -> list[str]:
    table = _rules()["colors"]
    return table.get(family, table["Other"]).split()
