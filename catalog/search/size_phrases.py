"""The sizes in a phrase. A size is a filter, and is never looked for in a piece's text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from catalog import normalize
from catalog.search import sizes
from catalog.search.prices import MIN_BARE_PRICE
from catalog.search.units import Unit
from catalog.vocabulary import kinds

WAIST_AND_LENGTH = re.compile(r"w?(\d\d)(?:w|[x/ ]?l\d\d|x\d\d)?")
SPELLED = ("small", "medium", "large")
MAX_UNITS = 3  # "extra-large"


class Asked(NamedTuple):
    sizes: list[str]
    units: list[Unit]


def _system(units: list[Unit], place: int) -> str:
    is_there = 0 <= place < len(units) and not units[place].used
    return normalize.size_system(units[place].text) if is_there else ""


def _is_cue(units: list[Unit], place: int) -> bool:
    return 0 <= place < len(units) and units[place].may_be("size", "waist")


def _label_at(phrase: str, units: list[Unit], place: int) -> tuple[str, int]:
    """Return the size that is written from a unit on, and the place after it."""
    unit = units[place]
    if unit.number is not None and not unit.senses:
        return f"{unit.number.normalize():f}", place + 1
    if phrase[unit.end : unit.end + 1] in ("'", "’", "&") or phrase[: unit.start].endswith("."):
        return "", place  # "l'été", "U.S."
    for end in range(min(place + MAX_UNITS, len(units)), place, -1):
        text = " ".join(each.text for each in units[place:end] if not each.sign)
        if (
            not units[end - 1].sign
            and not any(u.sign not in ("", "dash") for u in units[place:end])
            and normalize.is_size(text)
        ):
            return normalize.size_label(text), end
    if match := WAIST_AND_LENGTH.fullmatch(unit.text):
        return sizes.canonical(f"W{match[1]}") or match[1], place + 1
    has_digit = any(map(str.isdigit, unit.text))
    return (sizes.canonical(unit.text), place + 1) if has_digit else ("", place)


def _surroundings(units: list[Unit], start: int, end: int) -> tuple[int, int, str, bool]:
    """Widen a size by its cue and its country: "Italian size 42", "size 8 UK", "32 waist"."""
    system, cued = "", False
    while start and not units[start - 1].used:
        skip = start > 1 and units[start - 1].text in (".", "-", "is", "of", "a")
        place = start - 1 - skip
        if _is_cue(units, place):
            cued = True
        elif not system and not skip and _system(units, place) and not _is_word(units, place, cued):
            system = _system(units, place)
        else:
            break
        start = place
    if not system and _system(units, end) and not _is_word(units, end, cued=True, last=True):
        system, end = _system(units, end), end + 1
    if not cued and _is_cue(units, end) and not any(u.number for u in units[end : end + 2]):
        cued, end = True, end + 1
    return start, end, system, cued


def _is_word(units: list[Unit], place: int, cued: bool, *, last: bool = False) -> bool:
    """Tell "de", "us" and "it" as words from the countries: "robe de taille 38" is no DE 38."""
    if not units[place].may_be("filler"):
        return False
    if last:
        return place + 1 < len(units) and not units[place + 1].role
    if units[place].text == "de":
        return any(
            unit.sense and unit.sense.language in ("fr", "es")
            for unit in units
            if unit.text != "de"
        )
    return cued and not units[place + 1].text.startswith("size")


def _is_about_bulk(units: list[Unit]) -> bool:
    """Return whether "small" and "large" describe the thing, as they do a bag."""
    named = {kinds.department(u.entry.key) for u in units if u.entry and u.topic == "kinds"}
    return bool(named) and "clothing" not in named


def take_sizes(phrase: str, units: list[Unit], *, bare: bool = False) -> Iterator[Asked]:
    """Yield the sizes and mark their units as used. With `bare`, nothing need say "size"."""
    for place, unit in enumerate(units):
        if unit.used or unit.sign or unit.brands:
            continue
        label, end = _label_at(phrase, units, place)
        if not label or any(each.sign == "percent" for each in units[end : end + 1]):
            continue
        labels = [label]
        while end + 1 < len(units) and units[end].may_be("or", "dash", "comma", "and"):
            label, after = _label_at(phrase, units, end + 1)
            is_price = (units[end + 1].number or 0) >= MIN_BARE_PRICE
            if not label or is_price or any(u.may_be("currency") for u in units[after : after + 1]):
                break
            labels, end = [*labels, label], after
        start, end, system, cued = _surroundings(units, place, end)
        if not cued:
            if (unit.number or 0) >= MIN_BARE_PRICE or not (system or bare):
                continue
            if unit.text in SPELLED and _is_about_bulk(units):
                continue
            if unit.sense and unit.topic != "attributes" and unit.text not in ("m", "l"):
                continue
            if (
                unit.text in SPELLED
                and unit.topic == "attributes"
                and unit.sense
                and unit.sense.language != "en"
            ):
                continue
        written = [f"{system} {each}" if system and each[0].isdigit() else each for each in labels]
        for each in units[start:end]:
            each.used = True
        unit.sense = None  # "M" is a size here, and not the French "m’"
        yield Asked([sizes.canonical(each) or each for each in written], units[start:end])
