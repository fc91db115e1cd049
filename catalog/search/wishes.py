"""What a phrase says of the piece itself, with its "or", its "not" and its main noun resolved."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from catalog.search.units import Unit
from catalog.search.words import terms
from catalog.vocabulary import kinds
from catalog.vocabulary.entries import ancestry

if TYPE_CHECKING:
    from catalog.search.parts import Part

LISTING = {"or", "and", "comma"}
#: What may stand between "not" and the thing that is not wanted.
PASSED_OVER = {"filler", "dash", "something", "for", "with", "to"}
#: After one of these, a phrase no longer names the thing itself.
ASIDE = {"for", "with", "goes_with", "max", "min"}


@dataclass(eq=False)
class Wish:
    """One thing that is asked for or ruled out. Any of its options meets it."""

    topic: str
    options: list[Unit]
    units: list[Unit]  # all the words that say it
    negated: bool = False
    wants_all: bool = False  # "black and white"
    is_aside: bool = False
    is_head: bool = False  # the noun of a phrase that names no known kind
    follows_list: bool = False  # an "or" or an "and" stands before it
    part: "Part | None" = None


def wishes_in(units: list[Unit]) -> list[Wish]:
    wishes: list[Wish] = []
    between: list[Unit] = []
    companions: list[Wish] = []
    is_aside = is_companion = False
    for place, unit in enumerate(units):
        if unit.used:
            between = []
        elif (
            unit.role == "free"
            and wishes
            and wishes[-1].units[-1] in units[max(place - 2, 0) : place]
        ):
            wishes[-1].negated = True
            wishes[-1].units.append(unit)
        elif unit.role:
            between.append(unit)
            is_companion = is_companion or unit.role == "goes_with"
            is_aside = is_aside or (unit.role in ASIDE and (bool(wishes) or is_companion))
        elif unit.topic != "numbers" and (unit.topic != "word" or unit.alike or terms(unit.text)):
            _add(companions if is_companion else wishes, unit, between, is_aside=is_aside)
            is_companion = is_companion and unit.topic != "kinds"
            between = []
    wishes = _with_one_kind(wishes)
    if not any(wish.topic == "kinds" for wish in wishes):
        _mark_head(wishes)
        # "Something to go with jeans" is anything but jeans.
        for wish in (each for each in companions if each.topic == "kinds"):
            wish.negated = True
            wishes.append(wish)
    return wishes


def _negation(between: list[Unit]) -> list[Unit]:
    """Return the units that negate the next one: "not too", "without", or a minus sign."""
    if between and between[-1].sign == "minus":
        return between[-1:]
    for start in range(len(between) - 1, -1, -1):
        if between[start].role == "not":
            return between[start:]
        if between[start].role not in PASSED_OVER:
            break
    return []


def _add(wishes: list[Wish], unit: Unit, between: list[Unit], *, is_aside: bool) -> None:
    roles, negation = {each.role for each in between} - {"filler", "dash"}, _negation(between)
    last = wishes[-1] if wishes else None
    if last and not negation and roles <= LISTING:
        same = last.topic == unit.topic
        if last.negated and (roles - {"comma"} or (roles and same)) and (same or "or" in roles):
            wishes.append(Wish(unit.topic, [unit], [*between, unit], negated=True))
            return
        is_second_kind = unit.topic == "kinds" and any(
            wish.topic == "kinds" and not wish.negated for wish in wishes
        )
        if last.negated and not between and is_second_kind:  # "shoes, no ankle boots"
            wishes[-1] = Wish("kinds", [unit], [*last.units, unit], negated=True)
            return
        is_list = bool(roles) and same and unit.topic in ("kinds", "colors", "brand")
        is_choice = "or" in roles and (same or "kinds" not in (last.topic, unit.topic))
        if not last.negated and (is_list or is_choice or (same and unit.topic == "colors")):
            _extend(last, unit, between, roles)
            return
    if not negation and unit.topic in ("kinds", "colors") and _is_second_choice(wishes, unit):
        earlier = next(w for w in wishes if w.topic == unit.topic and not w.negated)
        earlier.options.append(unit)
        earlier.units.append(unit)
        return
    wish = Wish(unit.topic, [unit], [*negation, unit], bool(negation), is_aside=is_aside)
    wish.follows_list = bool(roles & {"or", "and"})
    wishes.append(wish)


def _is_second_choice(wishes: list[Wish], unit: Unit) -> bool:
    """Return whether a unit is the "skirt" or the "blue" of "red dress or long blue skirt"."""
    earlier = [wish for wish in wishes if wish.topic == unit.topic and not wish.negated]
    if not earlier or unit.topic == "colors":
        return bool(earlier)
    return any(wish.follows_list for wish in wishes[wishes.index(earlier[0]) + 1 :])


def _extend(wish: Wish, unit: Unit, between: list[Unit], roles: set[str]) -> None:
    wish.units += [*between, unit]
    former, entry = wish.options[-1].entry, unit.entry
    if unit.topic == "colors" and not roles and former and entry:
        if entry in ancestry(former):  # "burgundy red"
            return
        if former in ancestry(entry):  # "rosso bordeaux"
            wish.options.pop()
    wish.wants_all = wish.topic == "colors" and (roles <= {"and"} or between[0].text == "/")
    wish.options.append(unit)


def _with_one_kind(wishes: list[Wish]) -> list[Wish]:
    """Keep the kind that is asked for. Any other only describes it, as in "sweater dress"."""
    named = [wish for wish in wishes if wish.topic == "kinds" and not wish.negated]
    if len(named) < 2:
        return wishes
    main = [wish for wish in named if not wish.is_aside] or named
    specific = [w for w in main if w.options[0].entry and w.options[0].entry.key != "clothing"]
    main = specific or main
    sense = main[0].options[0].sense
    head = main[0] if sense and sense.language in kinds.NOUN_FIRST else main[-1]
    for wish in named:
        if wish is not head:
            _demote(wish, head)
    return [wish for wish in wishes if wish.options]


def _demote(wish: Wish, head: Wish) -> None:
    own, main = wish.options[0].entry, head.options[0].entry
    assert own and main
    if main in ancestry(own) and not wish.is_aside:  # "loafer shoes" are loafers
        head.options[:1] = wish.options
        head.units += wish.units
        wish.options = []
    elif own in ancestry(main):
        head.units += wish.units
        wish.options = []
    else:
        wish.topic = "mention"


def _mark_head(wishes: list[Wish]) -> None:
    main = [wish for wish in wishes if not wish.negated and not wish.is_aside]
    senses = (option.sense for wish in wishes for option in wish.options)
    noun_first = any(sense and sense.language in kinds.NOUN_FIRST for sense in senses)
    words = [wish for wish in main if wish.topic == "word"]
    if words and not any(wish.topic == "brand" and wish is main[-1] for wish in main):
        words[0 if noun_first else -1].is_head = True
