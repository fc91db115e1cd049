"""Who asks for what. Every shop is sent the same wishes, each in its own way."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from pyroaring import BitMap

PER_PAGE = 24
SHOPPERS = 64
PASSWORD = "a sample shopper's phrase"
LANGUAGES = ("en", "it")
CURRENCIES = {"IT": "EUR", "CH": "CHF"}
ADDRESSES = {"IT": ("Milano", "20121"), "CH": ("Zürich", "8001")}
#: The share of each kind of request in the mix.
SHARES = {
    "listing": 25,
    "product": 30,
    "search": 10,
    "details": 10,
    "find": 5,
    "bag": 10,
    "add": 10,
}
MIXES = {
    "mix": SHARES,
    "browsing": {kind: share for kind, share in SHARES.items() if kind not in ("search", "find")},
}
#: How often a listing is filtered by each, in proportion.
FILTERS = {"category": 5, "gender": 3, "color": 3, "size": 3, "brand": 2}
#: The peers' searches ignore these, and ours reads some as a filter.
STOP_WORDS = set(
    """above about after again below between both down each from have here into just more most once
    only other over same some than that their them then there these they this through under until
    very were what when where which while will with without your""".split()
)


class Variant(NamedTuple):
    id: int  # in our shop
    slug: str
    color: str
    size: str
    stock: int
    prices: dict[str, int]  # in minor units, by currency


class Piece(NamedTuple):
    slug: str
    name: str
    colors: str  # those that its description names, and that every shop's search therefore finds
    filters: dict[str, list[str]]  # the values of each filter that find it
    variants: list[Variant]
    pictures: int
    staple: bool  # it is restocked so that it never sells out


class Shopper(NamedTuple):
    number: int
    language: str
    country: str
    member: bool = False
    bag: tuple[Variant, ...] = ()

    @property
    def email(self) -> str:
        return f"shopper{self.number}@example.com"

    @property
    def currency(self) -> str:
        return CURRENCIES[self.country]


class Listing(NamedTuple):
    filters: tuple[tuple[str, str], ...]
    descending: bool  # by price
    page: int
    total: int | None  # not known with a size, since sizes sell out


class Wish(NamedTuple):
    kind: str
    shopper: Shopper
    subject: Any  # a listing, a phrase or a variant

    @property
    def identity(self) -> tuple:
        """What two wishes share if they ask for the same thing in the same language and market."""
        subject = self.subject.slug if isinstance(self.subject, Variant) else self.subject
        return self.kind, self.shopper.language, self.shopper.country, subject


def shopper(number: int) -> Shopper:
    return Shopper(number, LANGUAGES[number % 2], list(CURRENCIES)[number // 2 % 2])


def members() -> list[Shopper]:
    return [shopper(number) for number in range(SHOPPERS // 4)]


def _words(text: str) -> list[str]:
    found = (word for word in text.lower().split() if re.fullmatch("[a-z]{4,}", word))
    return [word for word in dict.fromkeys(found) if word not in STOP_WORDS]


class Demand:
    def __init__(self, file: Path) -> None:
        self.pieces = [
            Piece(**piece | {"variants": [Variant(**each) for each in piece["variants"]]})
            for piece in json.loads(file.read_text())
        ]
        self.staples = [piece for piece in self.pieces if piece.staple]
        self.holders: dict[tuple[str, str], BitMap] = defaultdict(BitMap)
        for number, piece in enumerate(self.pieces):
            for name, values in piece.filters.items():
                for value in values:
                    self.holders[name, value].add(number)
        dice = Random(0)
        self.shoppers = [self._regular(number, dice) for number in range(SHOPPERS)]
        self.with_bags = [each for each in self.shoppers if each.bag]

    def _regular(self, number: int, dice: Random) -> Shopper:
        """A quarter are members. They and a third of the guests have up to three lines in a bag."""
        lines = dice.randint(1, 3) if number < SHOPPERS // 2 else 0
        bag = tuple(self._in_stock(piece, dice) for piece in dice.sample(self.staples, lines))
        return shopper(number)._replace(member=number < len(members()), bag=bag)

    @staticmethod
    def _in_stock(piece: Piece, dice: Random) -> Variant:
        return dice.choice([variant for variant in piece.variants if variant.stock > 0])

    def listing(self, dice: Random) -> Listing:
        """Take up to three filters from one piece, so that they always find something."""
        names = set(dice.choices(list(FILTERS), list(FILTERS.values()), k=dice.randint(1, 3)))
        piece = dice.choice(self.staples if "size" in names else self.pieces)
        if len(piece.filters["color"]) > 1 and "size" in names:  # perhaps not in one variant
            names.discard("color")
        names = {name for name in names if piece.filters[name]}
        filters = tuple((name, dice.choice(piece.filters[name])) for name in sorted(names))
        if not filters:
            return self.listing(dice)
        if "size" in names:
            return Listing(filters, dice.random() < 0.5, 1, None)
        total = len(BitMap.intersection(*(self.holders[each] for each in filters)))
        page = dice.randint(1, -(-total // PER_PAGE)) if dice.random() < 0.3 else 1
        return Listing(filters, dice.random() < 0.5, page, total)

    def phrase(self, dice: Random) -> str:
        """Take one or two words of a piece's name, and perhaps its colour."""
        piece = dice.choice(self.pieces)
        if not (named := _words(piece.name)):
            return self.phrase(dice)
        kept = dice.sample(named, min(dice.randint(1, 2), len(named)))
        described = [word for word in _words(piece.colors) if word not in named]
        first = [dice.choice(described)] if described and dice.random() < 0.6 else []
        return " ".join([*first, *sorted(kept, key=named.index)])

    def wish(self, kind: str, dice: Random) -> Wish:
        if kind in MIXES:
            (kind,) = dice.choices(list(MIXES[kind]), list(MIXES[kind].values()))
        if kind == "bag":
            return Wish(kind, dice.choice(self.with_bags), None)
        who = dice.choice(self.shoppers)
        if kind == "listing":
            return Wish(kind, who, self.listing(dice))
        if kind in ("search", "find"):
            return Wish(kind, who, self.phrase(dice))
        if kind == "add":
            return Wish(kind, who, self._in_stock(dice.choice(self.staples), dice))
        return Wish(kind, who, dice.choice(dice.choice(self.pieces).variants))

    def wishes(self, kind: str, turn: int, number: int) -> list[Wish]:
        dice = Random(f"{kind} {turn}")
        return [self.wish(kind, dice) for _ in range(number)]

    def repeated(self, kind: str) -> Wish:
        """Return the one wish of a kind that a warm run repeats: a guest's, at home, in English."""
        guest, subject = self.shoppers[len(members())], None
        if kind == "listing":
            fullest = max(
                (key for key in self.holders if key[0] == "category"),
                key=lambda key: len(self.holders[key]),
            )
            subject = Listing((fullest,), False, 1, len(self.holders[fullest]))
        elif kind in ("search", "find"):
            words = [word for piece in self.pieces[:1000] for word in _words(piece.name)]
            subject = max(sorted(set(words)), key=words.count)
        elif kind != "bag":
            subject = guest.bag[0]
        return Wish(kind, guest, subject)

    def purchases(self) -> Iterator[tuple[Shopper, Variant]]:
        """Yield new guests, each with a variant that is still in stock. Many are last units."""
        dice, variants = Random(0), [each for piece in self.pieces for each in piece.variants]
        left = {variant.id: variant.stock for variant in variants}
        for number in count(SHOPPERS):
            while left[(variant := dice.choice(variants)).id] <= 0:
                pass
            left[variant.id] -= 1
            yield shopper(number), variant
