"""What a shopper asks of the catalogue, and the filters that a phrase holds."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from django.utils.translation import gettext_lazy as _

from catalog import normalize
from shop import money

SORTS = {
    "price_asc": _("Price, low to high"),
    "price_desc": _("Price, high to low"),
    "rating": _("Best rated"),
    "popularity": _("Most popular"),
    "newest": _("Newest"),
    "discount": _("Most reduced"),
}
LIST_FILTERS = ("category", "brand", "color", "size", "material", "exclude")


@dataclass(frozen=True)
class Query:
    """A piece must meet every filter, and of a filter's several values any one.

    Each of LIST_FILTERS may be given one value or several, and is kept as a tuple.
    """

    text: str = ""
    gender: str = ""
    category: Sequence[str] = ()
    brand: Sequence[str] = ()
    color: Sequence[str] = ()
    size: Sequence[str] = ()  # means: in stock in this size
    material: Sequence[str] = ()
    exclude: Sequence[str] = ()  # colours, categories, brands, materials or words
    min_price: int | None = None
    max_price: int | None = None
    min_rating: float | None = None
    in_stock_only: bool = False
    reduced: bool = False
    sort_by: str = ""

    def __post_init__(self) -> None:
        for name in LIST_FILTERS:
            if (given := getattr(self, name)) != ():
                listed = [given] if isinstance(given, str) else given
                object.__setattr__(self, name, tuple(dict.fromkeys(filter(None, listed))))


_AMOUNT = r"[$€£¥]?\s?(\d{1,3}(?:,\d{3}){1,2}|\d{1,8}(?:[.,]\d\d?)?)(?!\d)\s?(?:[$€£¥]|dollars?|euros?|pounds?|usd|eur|gbp)?"  # noqa: E501
BETWEEN = re.compile(
    rf"(?:\b(?:between|from)\s+|(?=[$€£¥])){_AMOUNT}\s*(?:and|to|[-–])\s*{_AMOUNT}"
)
UNDER = re.compile(
    rf"(?:\b(?:under|below|less than|cheaper than|up to|at most|max)|<=?)\s*{_AMOUNT}"
)
OR_LESS = re.compile(rf"{_AMOUNT}\s*or (?:less|under)\b")
OVER = re.compile(rf"(?:\b(?:over|above|more than|at least)|>=?)\s*{_AMOUNT}")
_SYSTEMS = "|".join(sorted(" ".join(normalize.SIZE_SYSTEMS.values()).lower().split(), reverse=True))
_LABEL = rf"(?:(?:extra|x+|{_SYSTEMS})[\s-]?)?[\w./]+"
SIZE = re.compile(rf"\b(?:in size|size|in an?|in)\s+({_LABEL})")
BARE_SIZE = re.compile(rf"(?<!\S){_LABEL}(?![^\s,])")
GENDERS = {
    "Women": re.compile(r"\b(?:wom[ae]n|ladies|lady|female)(?:['’]?s|swear)?\b"),
    "Men": re.compile(r"\b(?:m[ae]n|male)(?:['’]?s|swear)?\b"),
}
FLAGS = {
    "in_stock_only": re.compile(r"\bin stock\b"),
    "reduced": re.compile(r"\b(?:on sale|reduced|discounted)\b"),
}


def _amount(text: str) -> int:
    return money.to_minor(Decimal(re.sub(r",(?=\d{3})", "", text).replace(",", ".")))


def _known_size(text: str, sizes: Collection[str]) -> str:
    label = normalize.size_label(text.rstrip(".")).casefold()
    return next(
        (size for size in (*normalize.LETTER_SIZES, *sizes) if size.casefold() == label), ""
    )


def bare_size(query: Query, sizes: Collection[str]) -> Query | None:
    """The query with a word that may be a size, though nothing says so, taken as the size."""
    for match in BARE_SIZE.finditer(query.text):
        if size := _known_size(match[0], sizes):
            text = f"{query.text[: match.start()]} {query.text[match.end() :]}"
            return replace(query, size=size, text=text.strip())
    return None


def understand(query: Query, sizes: Collection[str]) -> Query:
    """Move prices, size and gender out of the text. Filters that are already set still hold."""
    text, lows, highs = query.text.lower(), [query.min_price], [query.max_price]
    found: dict = {}

    def take(pattern: re.Pattern[str]) -> re.Match[str] | None:
        nonlocal text
        if match := pattern.search(text):
            text = f"{text[: match.start()]} {text[match.end() :]}"
        return match

    if match := take(BETWEEN):
        low, high = sorted(map(_amount, match.groups()))
        lows.append(low)
        highs.append(high)
    if match := take(UNDER) or take(OR_LESS):
        highs.append(_amount(match[1]))
    if match := take(OVER):
        lows.append(_amount(match[1]))
    found |= {flag: True for flag, pattern in FLAGS.items() if take(pattern)}
    if len(genders := [name for name, pattern in GENDERS.items() if take(pattern)]) == 1:
        found["gender"] = query.gender or genders[0]
    for match in SIZE.finditer(text):
        if size := _known_size(match[1], sizes):
            found["size"], text = query.size or size, text.replace(match[0], " ", 1)
            break
    return replace(
        query,
        text=text.strip(),
        min_price=max((low for low in lows if low is not None), default=None),
        max_price=min((high for high in highs if high is not None), default=None),
        **found,
    )
