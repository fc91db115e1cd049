"""What a phrase asks for: its filters, and its wishes about the piece itself."""

import itertools
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from pyroaring import BitMap

from catalog import shelf
from catalog.search import parts
from catalog.search.parts import Part
from catalog.search.prices import take_limits
from catalog.search.query import SORTS, Query
from catalog.search.recognizing import MIN_FILLERS_IN_TALK, recognize
from catalog.search.size_phrases import take_sizes
from catalog.search.units import Unit
from catalog.search.wishes import Wish, wishes_in
from catalog.search.words import terms
from catalog.shelf.index import Index

GENDERS = {"women": "Women", "men": "Men"}
OPPOSITES = {"price_asc": "price_desc", "price_desc": "price_asc"}
MAX_WISHES = 12


@dataclass
class Reading:
    """It is cached, so nothing changes it once `read` has returned it."""

    phrase: str
    filters: Query = field(default_factory=Query)
    wishes: list[Wish] = field(default_factory=list)
    parts: list[tuple[int, Part]] = field(default_factory=list)  # each with its place
    part_of: dict[Wish, Part] = field(default_factory=dict)
    left_out: tuple[Part, ...] = ()  # limits that nothing met
    rest: str = ""  # the phrase without its filters
    described: list[Unit] = field(default_factory=list)  # the words of that rest
    target_price: int | None = None
    unmet_price: int | None = None  # of a limit that was left out
    min_percent_off: int = 0
    full_price: bool = False
    is_open: bool = False  # it asks for "something"

    def applied_to(self, query: Query) -> Query:
        """Return a query with the phrase's filters on it. Those that it had still hold."""
        own = self.filters
        lows, highs = (query.min_price, own.min_price), (query.max_price, own.max_price)
        return replace(
            query,
            text=self.rest,
            gender=query.gender or own.gender,
            size=query.size or own.size,
            min_price=max((low for low in lows if low is not None), default=None),
            max_price=min((high for high in highs if high is not None), default=None),
            in_stock_only=query.in_stock_only or own.in_stock_only,
            reduced=query.reduced or own.reduced,
            sort_by=query.sort_by or own.sort_by,
        )


def read(phrase: str) -> Reading:
    phrase = unicodedata.normalize("NFC", phrase)
    return shelf.look_up(("reading", phrase), lambda index: _Reader(index, phrase).reading)


def named(index: Index, text: str) -> BitMap:
    """Return the products whose names hold every word of a text."""
    holders = [index.get("name", term) for term in terms(text)]
    return BitMap.intersection(index.everything, *holders) if holders else BitMap()


def _most_telling(wishes: list[Wish]) -> list[Wish]:
    """Of a very long phrase, drop stray words first. An exclusion is never dropped."""
    ordered = sorted(wishes, key=lambda wish: (wish.topic != "kinds", wish.topic == "word"))
    return [wish for wish in wishes if wish.negated or wish in ordered[:MAX_WISHES]]


class _Reader:
    def __init__(self, index: Index, phrase: str) -> None:
        self.index, self.phrase = index, phrase
        self.units = units = recognize(index, phrase)
        self.reading = reading = Reading(phrase)
        self._sizes(bare=False)
        self._prices(bare=False)
        self._shares()
        if not self._is_a_name():
            self._sizes(bare=True)
            if any(not u.used and u.topic in ("kinds", "needs", "colors", "brand") for u in units):
                self._prices(bare=True)
        self._gender()
        self._flags()
        reading.rest = parts.without(phrase, units, [unit for unit in units if unit.used])
        reading.described = [unit for unit in units if not unit.used and terms(unit.text)]
        is_talk = sum(unit.role == "filler" for unit in units) >= MIN_FILLERS_IN_TALK
        reading.is_open = any(unit.role == "something" for unit in units)
        reading.wishes = _most_telling(wishes_in(units, is_talk=is_talk))
        for wish in reading.wishes:
            reading.part_of[wish] = self._note(wish.units, *parts.of_wish(phrase, wish))

    def _note(self, units: list[Unit], kind: str, value: str, label: str) -> Part:
        for unit in units:
            unit.used = True
        part = Part(kind, value, label, parts.without(self.phrase, self.units, units))
        self.reading.parts.append((min(unit.start for unit in units), part))
        return part

    def _set(self, **filters: Any) -> None:
        self.reading.filters = replace(self.reading.filters, **filters)

    def _is_a_name(self) -> bool:
        """Return whether a number is part of a name, as in "501 jeans"."""
        left = [unit for unit in self.units if not unit.used and not unit.brands]
        numbers = [unit.text for unit in left if unit.number is not None and not unit.senses]
        if not numbers or not all(named(self.index, number) for number in numbers):
            return False
        found = named(self.index, " ".join(numbers))
        words = (unit for unit in left if unit.topic == "word" and unit.number is None)
        kinds = (unit.entry.key for unit in left if unit.entry and unit.topic == "kinds")
        return all(found.intersect(self.index.get("kind", key)) for key in kinds) and all(
            found.intersect(named(self.index, unit.text)) for unit in words
        )

    def _sizes(self, *, bare: bool) -> None:
        for asked in take_sizes(self.phrase, self.units, bare=bare):
            self._set(size=(*self.reading.filters.size, *asked.sizes))
            self._note(asked.units, *parts.of_sizes(asked.sizes))

    def _prices(self, *, bare: bool) -> None:
        for limits in take_limits(self.units, bare=bare):
            merged = self.reading.applied_to(Query(min_price=limits.low, max_price=limits.high))
            self._set(min_price=merged.min_price, max_price=merged.max_price)
            self.reading.target_price = limits.target
            self._note(limits.units, *parts.of_limits(limits))

    def _shares(self) -> None:
        """Read "30% off" as a reduction, and pass over the figure in "100% silk"."""
        units = self.units
        for place, (unit, sign) in enumerate(itertools.pairwise(units)):
            if unit.number is None or sign.sign != "percent":
                continue
            unit.sign = "comma"
            after = units[place + 2 : place + 3]
            if after and (after[0].text == "off" or after[0].role == "sale"):
                self._set(reduced=True)
                self.reading.min_percent_off = int(unit.number)
                self._note([unit, sign, *after], *parts.of_reduction(int(unit.number)))

    def _with_roles(self, *roles: str) -> Iterator[tuple[int, Unit]]:
        return ((n, u) for n, u in enumerate(self.units) if u.role in roles and not u.used)

    def _negation(self, place: int) -> list[Unit]:
        """Return the units from a "not" up to a place, if only filler stands between."""
        for start in range(place - 1, -1, -1):
            if self.units[start].used or self.units[start].role not in (
                "not",
                "filler",
                "for",
                "with",
            ):
                break
            if self.units[start].role == "not":
                return self.units[start:place]
        return []

    def _gender(self) -> None:
        said: dict[str, list[Unit]] = {}
        for place, unit in list(self._with_roles(*GENDERS, "unisex")):
            before_kind = any(each.topic == "kinds" for each in self.units[place + 1 : place + 2])
            if unit.sense and unit.sense.weak and before_kind:
                unit.sense = None  # "boyfriend jeans" are a cut
                continue
            gender, negation = GENDERS.get(unit.role, ""), self._negation(place)
            if negation and gender:
                gender = next(other for other in GENDERS.values() if other != gender)
            said.setdefault(gender, []).extend([*negation, unit])
        if len(said) == 1 and "" not in said:
            [(gender, units)] = said.items()
            self._set(gender=gender)
            self._note(units, *parts.of_gender(gender))

    def _flags(self) -> None:
        for place, unit in list(self._with_roles("sale", "stock", *SORTS)):
            negation, filters = self._negation(place), self.reading.filters
            units, sort = [*negation, unit], OPPOSITES.get(unit.role, "") if negation else unit.role
            if unit.role == "sale" and negation:
                self.reading.full_price = True
                self._note(units, *parts.of_full_price())
            elif unit.role == "sale" and not filters.reduced:
                self._set(reduced=True)
                self._note(units, *parts.of_reduction(0))
            elif unit.role == "stock" and not negation and not filters.in_stock_only:
                self._set(in_stock_only=True)
                self._note(units, *parts.of_stock())
            elif sort in SORTS and not filters.sort_by:
                self._set(sort_by=sort)
                self._note(units, *parts.of_sort(sort))
            for each in units:
                each.used = True
