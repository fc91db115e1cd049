"""What a phrase says of the piece itself, with its "or", its "not" and its main noun resolved."""

from dataclasses import dataclass
from itertools import pairwise

from catalog.search.units import Unit
from catalog.search.words import terms
from catalog.vocabulary import kinds
from catalog.vocabulary.entries import Entry, ancestry

LISTING = {"or", "and", "comma"}
#: What may stand between "not" and the thing that is not wanted.
PASSED_OVER = {"filler", "dash", "something", "for", "with", "to"}
#: A kind after one of these is a piece that she has already.
OWNING = ("goes_with", "goes_over", "goes_under", "owns")
#: After one of these, a phrase no longer names the thing itself.
ASIDE = {"for", "with", "to", "max", "min"}


@dataclass(eq=False)
class Wish:
    """One thing that is asked for or ruled out. Any of its options meets it."""

    topic: str
    options: list[Unit]
    units: list[Unit]  # all the words that say it
    negated: bool = False
    wants_all: bool = False  # "black and white"
    is_aside: bool = False
    is_head: bool = False  # the noun of the phrase, where that is no known kind
    is_passing: bool = False  # it is said by the way, and so it only ranks

    @property
    def entries(self) -> list[Entry]:
        return [unit.entry for unit in self.options if unit.entry]


def wishes_in(units: list[Unit], *, is_talk: bool = False) -> list[Wish]:
    companions = _take_companions(units)
    wishes: list[Wish] = []
    between: list[Unit] = []
    is_aside = is_listing = False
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
            is_aside = is_aside or (unit.role in ASIDE and bool(wishes))
            is_listing = is_listing or (unit.role in ("or", "and") and len(between) == 1)
        elif unit.topic != "numbers" and (unit.topic != "word" or unit.alike or terms(unit.text)):
            _add(wishes, unit, between, is_aside=is_aside, is_listing=is_listing)
            between, is_listing = [], is_listing and unit.topic != "kinds"
    _mark_load(wishes)
    wishes = _with_one_kind(wishes)
    if not any(wish.topic == "kinds" and not wish.negated for wish in wishes):
        wishes += companions[:1]
        _mark_head(wishes)
    elif companions and companions[0].units[0].role != "owns":
        companions[0].is_passing = True
        wishes += companions[:1]
    _mark_passing(wishes, units, is_talk=is_talk)
    _mark_compound(wishes)
    return wishes


def _take_companions(units: list[Unit]) -> list[Wish]:
    """Take out the pieces that she has already: "to go with my black jeans"."""
    found = []
    for start in (n for n, unit in enumerate(units) if unit.role in OWNING):
        for end, unit in enumerate(units[start + 1 :], start + 2):
            if unit.topic == "needs" or unit.role not in ("", "filler", "dash"):
                break
            if unit.topic == "kinds":
                found.append(Wish("companion", [unit], units[start:end]))
                for each in units[start:end]:
                    each.used = True
                break
    return found


def _mark_passing(wishes: list[Wish], units: list[Unit], *, is_talk: bool) -> None:
    """Mark what does not describe the piece: the "garden" of a party, the chatter of a sentence."""
    kind = next((w.options[0] for w in wishes if w.topic == "kinds" and not w.negated), None)
    has_need = any(wish.topic in ("needs", "companion") for wish in wishes)
    is_exact = bool(kind and kind.entry and kind.entry.key not in kinds.VAGUE)
    for wish in wishes:
        if wish.negated or wish.topic not in ("word", "attributes", "mention"):
            continue
        place = units.index(wish.options[-1])
        if any(unit.topic == "needs" for unit in units[place + 1 : place + 2]):
            is_essential = any(entry.fields.get("essential") for entry in wish.entries)
            wish.is_passing = wish.topic == "word" or not (is_exact or is_essential)
        elif wish.topic == "mention":
            wish.is_passing = wish.is_aside
        elif kind and is_talk:
            first, last = sorted((place, units.index(kind)))
            roles = {unit.role for unit in units[first:last] if not unit.used}
            is_apart = "filler" in roles and "with" not in roles and not _is_for(units, place)
            wish.is_passing = is_apart and (wish.topic == "word" or first == place)
        elif wish.topic == "word":
            wish.is_passing = has_need and not kind and (is_talk or wish.is_aside)


def _mark_compound(wishes: list[Wish]) -> None:
    """In "hat stand" the thing is a stand, and no hat."""
    for kind, noun in pairwise(wishes):
        is_next = kind.options[-1].end + 1 == noun.options[0].start
        if is_next and (kind.topic, noun.topic) == ("kinds", "word") and not kind.negated:
            noun.is_head = noun.options[0].text.removesuffix("s") in kinds.entry("goods")["endings"]


def _mark_load(wishes: list[Wish]) -> None:
    """In "something to carry my laptop" the laptop is not what is asked for."""
    for need, load in pairwise(wishes):
        if (
            need.topic == "needs"
            and need.options[0].text.startswith("to ")
            and load.topic == "kinds"
        ):
            load.topic, load.is_aside = "mention", True


def _is_for(units: list[Unit], place: int) -> bool:
    """Return whether a unit says whom the piece is for, as in "for my kids I need shoes"."""
    before = [unit.role for unit in units[:place] if unit.role != "filler"]
    return units[place].topic == "attributes" and before[-1:] == ["for"]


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


def _add(
    wishes: list[Wish], unit: Unit, between: list[Unit], *, is_aside: bool, is_listing: bool
) -> None:
    roles, negation = {each.role for each in between} - {"filler", "dash"}, _negation(between)
    last = wishes[-1] if wishes else None
    twin = next((w for w in wishes if unit.entry in w.entries and not w.negated), None)
    if twin and not negation:  # "warm winter coat" has one need
        twin.units.append(unit)
        return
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
    earlier = next((w for w in wishes if w.topic == unit.topic and not w.negated), None)
    if (
        earlier
        and not negation
        and (unit.topic == "colors" or (unit.topic == "kinds" and is_listing))
    ):
        earlier.options.append(unit)  # the "blue" and the "skirt" of "red dress or blue skirt"
        earlier.units.append(unit)
    else:
        wishes.append(
            Wish(unit.topic, [unit], [*negation, unit], bool(negation), is_aside=is_aside)
        )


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
    if words and main[-1].topic not in ("brand", "needs", "companion"):
        words[0 if noun_first else -1].is_head = True
