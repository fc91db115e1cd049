"""How a phrase was understood, in parts that a page shows as chips."""

import re
from typing import Literal, NamedTuple

from django.utils.translation import gettext as _

from catalog.search import sizes
from catalog.search.prices import Limits
from catalog.search.query import SORTS
from catalog.search.units import Unit
from catalog.search.wishes import Wish
from catalog.vocabulary.entries import tokens
from shop import formats, languages, money

KINDS = {
    "kinds": "kind",
    "colors": "color",
    "materials": "material",
    "attributes": "attribute",
    "needs": "need",
    "brand": "brand",
}
#: These mean nothing once what they led up to is gone.
LEADING = {"filler", "for", "with", "or", "and", "comma", "dash", "to", "from"}
STRAY_SPACE = re.compile(r"\s+(?=[,.;!?](?:\s|$))")

Described = tuple[str, str, str]  # a part's kind, value and label


class Part(NamedTuple):
    kind: str
    value: str  # in English, for tools
    label: str  # in the shopper's language
    without: str  # the phrase with this part removed


def without(phrase: str, units: list[Unit], removed: list[Unit]) -> str:
    """Return a phrase without some of its units, or "" if it would then ask for nothing."""
    gone = set(removed)
    for place in range(len(units) - 2, -1, -1):
        follower = units[place + 1]
        if units[place].role in LEADING and follower in gone:
            after = next((unit for unit in units[place + 1 :] if unit not in gone), None)
            if after is None or after.role or units[place].role != "filler":
                gone.add(units[place])
    if all(unit in gone or unit.role in (*LEADING, "something") for unit in units) and gone:
        return ""
    letters = list(phrase)
    for unit in gone:
        letters[unit.start : unit.end] = " " * (unit.end - unit.start)
    return STRAY_SPACE.sub("", " ".join("".join(letters).split())).strip(" ,;-")


def _name(phrase: str, unit: Unit, language: str, *, as_typed: bool) -> str:
    if unit.brands:
        return unit.brands[0]
    typed = phrase[unit.start : unit.end]
    if not unit.entry or as_typed or unit.entry.fields.get("by_word"):
        return typed if tokens(typed) == tokens(unit.text) else unit.text
    # Her own word is kept where it is one of the language's: "Jumper" does not become "Sweater".
    own = (
        word for word in unit.entry[language] if "".join(tokens(word)) == unit.text.replace(" ", "")
    )
    word = next(own, "")
    return word[0].upper() + word[1:] if word else unit.entry.label(language)


def _listed(names: list[str], joint: Literal["and", "or"]) -> str:
    return formats.listed(names, joint) if names[1:] else names[0]


def of_wish(phrase: str, wish: Wish) -> Described:
    def names(language: str) -> list[str]:
        as_typed = wish.topic == "mention"
        return [_name(phrase, unit, language, as_typed=as_typed) for unit in wish.options]

    value = (" and " if wish.wants_all else " or ").join(names("en"))
    label = _listed(names(languages.active()), "and" if wish.wants_all else "or")
    if wish.topic == "companion":
        return "need", f"to go with {value}", _("To go with: %(kind)s") % {"kind": label}
    if wish.negated:
        return "exclude", f"not {value}", _("Not %(words)s") % {"words": label}
    if wish.topic not in KINDS:
        return "word", value, _("“%(words)s”") % {"words": label}
    return KINDS[wish.topic], value, label


def of_sizes(values: list[str]) -> Described:
    return "size", f"size {' or '.join(values)}", sizes.title(_listed(values, "or"))


def of_limits(limits: Limits) -> Described:
    low, high = limits.low, limits.high
    if low is not None and high is not None:
        ends = {"low": money.display(low), "high": money.display(high)}
        return (
            "price",
            f"{money.plain(low)} to {money.plain(high)}",
            _("%(low)s to %(high)s") % ends,
        )
    if low is not None:
        return (
            "price",
            f"from {money.plain(low)}",
            _("From %(price)s") % {"price": money.display(low)},
        )
    high = high or 0
    return (
        "price",
        f"up to {money.plain(high)}",
        _("Up to %(price)s") % {"price": money.display(high)},
    )


def of_gender(gender: str) -> Described:
    return "gender", gender, _("Women") if gender == "Women" else _("Men")


def of_reduction(percent: int) -> Described:
    if not percent:
        return "sale", "reduced", _("Reduced")
    label = _("Reduced by %(share)s or more") % {"share": formats.percent(percent)}
    return "sale", f"at least {percent}% off", label


def of_full_price() -> Described:
    return "sale", "not reduced", _("Not reduced")


def of_stock() -> Described:
    return "stock", "in stock", _("In stock")


def of_sort(sort: str) -> Described:
    return "sort", sort, str(SORTS[sort])
