"""The price limits in a phrase."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from catalog.search.units import Unit
from shop import markets, money

#: "Around 150" takes this share less or more.
LEEWAY = Decimal("0.2")
#: A number alone is taken for a price between these. Sizes are less, and codes are more.
MIN_BARE_PRICE, MAX_BARE_PRICE = 70, 10_000
BEFORE = ("max", "min", "around", "between", "from", "to")
AFTER = {"max_after": "max", "max": "max", "min_after": "min", "min": "min", "around": "around"}


class Limits(NamedTuple):
    low: int | None
    high: int | None
    units: list[Unit]
    target: int | None = None  # the amount of "around"


def _is_currency(unit: Unit) -> bool:
    return unit.may_be("currency") or unit.text == markets.current().currency.lower()


def _amount_at(units: list[Unit], place: int) -> tuple[int, int]:
    """Return where an amount starts and ends, with the currency on either side."""
    start, end = place, place + 1
    while start and not units[start - 1].used and _is_currency(units[start - 1]):
        start -= 1
    if end < len(units) and _is_currency(units[end]):
        follows = end + 1 < len(units) and units[end + 1].number is not None
        end += not (follows and units[end].end == units[end + 1].start)
    return start, end


def _cues_before(units: list[Unit], start: int) -> tuple[list[str], int]:
    """Return the cues that lead up to an amount, the nearest first, and where they start."""
    cues: list[str] = []
    first = start
    for place in range(start - 1, -1, -1):
        unit = units[place]
        cue = next((role for role in BEFORE if unit.may_be(role)), "")
        if unit.used or unit.number is not None:
            break
        if cues and unit.may_be("not"):
            return [*cues, "not"], place
        if cue and not (cue == "to" and (cues or unit.role == "filler")):
            cues, first = [*cues, cue], place
        elif not (unit.may_be("filler", "to", "something") or _is_currency(unit)):
            break
    return cues, first


def _range_end(units: list[Unit], end: int, cues: list[str]) -> int | None:
    """Return the place of a range's second number."""
    if end == len(units):
        return None
    joins = units[end].may_be("to", "dash") or units[end].text in ("up to", "bis zu", "hasta")
    if not (joins or (units[end].may_be("and") and "between" in cues)):
        return None
    places = range(end + 1, min(end + 3, len(units)))
    place = next((n for n in places if not _is_currency(units[n])), None)
    return place if place is not None and units[place].number is not None else None


def _cue_after(units: list[Unit], end: int) -> str:
    if end == len(units) or any(unit.number is not None for unit in units[end + 1 : end + 4]):
        return ""
    return next((cue for role, cue in AFTER.items() if units[end].may_be(role)), "")


def _read(units: list[Unit], place: int, *, bare: bool) -> Limits | None:
    amount = units[place].number
    assert amount is not None
    start, end = _amount_at(units, place)
    cues, first = _cues_before(units, start)
    is_money = end - start > 1 or amount >= MIN_BARE_PRICE
    if (second := _range_end(units, end, cues)) is not None:
        other, last = units[second].number or amount, _amount_at(units, second)[1]
        if not (is_money or cues or other >= MIN_BARE_PRICE or last - end > 2):
            return None
        low, high = sorted((money.to_minor(amount), money.to_minor(other)))
        return Limits(low, high, units[first:last])
    if not cues or cues[0] in ("to", "from", "around"):
        after = _cue_after(units, end)
        cues, end = [after] if after else cues, end + bool(after)
    if not cues and not (end - start > 1 or (bare and is_money and amount < MAX_BARE_PRICE)):
        return None
    cue, minor, said = cues[0] if cues else "max", money.to_minor(amount), units[first:end]
    if cue in ("to", "from", "between") and not is_money:
        return None
    if cue == "around" and "max" not in cues:
        low, high = (money.to_minor(amount * (1 + share)) for share in (-LEEWAY, LEEWAY))
        return Limits(low, high, said, minor)
    is_floor = (cue in ("min", "from")) != ("not" in cues and "max" not in cues[1:])
    return Limits(minor, None, said) if is_floor else Limits(None, minor, said)


def take_limits(units: list[Unit], *, bare: bool = False) -> Iterator[Limits]:
    """Yield the limits and mark their units as used. With `bare`, a large number alone is one."""
    for place, unit in enumerate(units):
        is_share = place + 1 < len(units) and units[place + 1].sign == "percent"
        is_free = unit.number is not None and not unit.used and not is_share
        if is_free and (limits := _read(units, place, bare=bare)):
            for each in limits.units:
                each.used = True
            yield limits
