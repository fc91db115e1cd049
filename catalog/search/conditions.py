"""A wish as bitmaps: the products that meet it, those that come close, and what ranks them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import IntEnum

from pyroaring import BitMap

from catalog import shelf
from catalog.search import evidence
from catalog.search.evidence import CLOSE, NAME, TEXT, holding, of_kinds, saying, union
from catalog.search.recognizing import recognize
from catalog.search.units import Unit
from catalog.search.wishes import Wish, wishes_in
from catalog.shelf.index import Index
from catalog.vocabulary import colors, kinds, outfits
from catalog.vocabulary.entries import Entry, ancestry, load, with_nested

Boost = tuple[BitMap, int]  # the points that these products gain or lose


class Firmness(IntEnum):
    """When nothing meets everything, the less firm is left out first."""

    PREFERENCE = 0  # it only ranks
    MENTION = 1
    WORD = 2
    ATTRIBUTE = 3
    NEED = 4
    MATERIAL = 5
    COLOR = 6
    BRAND = 7
    ESSENTIAL = 8  # never left out


@dataclass(eq=False)
class Condition:
    firmness: Firmness
    holders: BitMap
    #: These meet it on weaker evidence. They follow where the holders are few.
    likely: BitMap = field(default_factory=BitMap)
    #: These also follow where the holders are few, but alone they do not meet it.
    akin: BitMap = field(default_factory=BitMap)
    #: These stand in, with a notice, where nothing else is left.
    near: BitMap = field(default_factory=BitMap)
    boosts: list[Boost] = field(default_factory=list)
    favoured: BitMap = field(default_factory=BitMap)  # the kinds that best suit a need

    @property
    def met_by(self) -> BitMap:
        return self.holders | self.likely

    def __or__(self, other: "Condition") -> "Condition":
        return Condition(
            max(self.firmness, other.firmness),
            self.holders | other.holders,
            self.likely | other.likely,
            self.akin | other.akin,
            self.near | other.near,
            self.boosts + other.boosts,
            self.favoured | other.favoured,
        )


def _kind(index: Index, unit: Unit, entry: Entry) -> Condition:
    own, typed = index.get("kind", entry.key), holding(index, unit.text, NAME)
    if entry.fields.get("by_word"):
        named = typed if unit.sense and unit.sense.language == "en" else own
        return Condition(Firmness.ESSENTIAL, own & named)
    filed, words = evidence.filed_as(entry), [*evidence.words_of(entry), *entry["weak"]]
    boosts = [(own, 6), (filed, 2), (typed, 1), (saying(index, words, NAME), 1)]
    holders = own
    if entry.fields.get("by_category") and entry.parent:
        holders = own | (filed & index.get("kind", entry.parent.key))
    likely = BitMap()
    if entry.key not in kinds.DEPARTMENTS:
        vaguer = evidence.vaguer_than(entry)
        described = vaguer & index.get("kind", entry.parent.key) if entry.parent else BitMap()
        if entry.parent and entry.parent.key in kinds.VAGUE:
            described = BitMap()
        likely = vaguer & saying(index, evidence.words_of(entry), ("about",))
        likely |= described & saying(index, words, ("about", "text"))
    if unit.text.replace(" ", "") not in entry.label().lower().replace(" ", ""):
        boosts.append((holding(index, unit.text), 2))  # a bangle, of all bracelets
    # Of a broader kind, only those pieces are akin that are known to be nothing more exact.
    broader = [key for key in entry["with"] if key in kinds.lineage(entry.key)]
    akin = of_kinds(index, (key for key in entry["with"] if key not in broader))
    boosts.append((akin, 3))
    if broader:
        akin = akin | (of_kinds(index, broader) & evidence.vaguer_than(entry))
    near = of_kinds(index, entry["near"]) | typed  # a Cape Dress, where there are no capes
    if gender := entry.fields.get("gender"):
        worn = index.union("gender", (gender, ""))
        akin, near = akin & worn, near & worn
    return Condition(Firmness.ESSENTIAL, holders, likely, akin, near, boosts)


def _color(index: Index, unit: Unit, entry: Entry) -> Condition:
    keys, family = (entry.key, *entry["with"]), colors.family_of(entry)
    main, exact = index.union("main_shade", keys), index.get("main_shade", entry.key)
    likely = index.union("shade", keys)
    if entry.fields.get("metal"):
        likely |= index.get("kind", "jewelry") & saying(index, entry["en"])
    boosts = [(exact, 3), (index.get("main_shade", f"plain {entry.key}"), 1)]
    boosts.append((holding(index, unit.text, CLOSE) & main, 2))
    boosts.append((index.union("main_shade", load("colors")[family]["beside"]) - likely, 1))
    akin = index.union("main_shade", entry["near"] or [family])
    near = index.union("shade", (family, *entry["near"]))
    return Condition(Firmness.COLOR, main, likely, akin, near, boosts)


def _borrowing(index: Index, unit: Unit) -> BitMap:
    """Return the products whose names borrow a word of another language, as a Marinière does."""
    is_foreign = unit.sense and unit.sense.language != "en"
    return holding(index, unit.text, NAME) if is_foreign else BitMap()


def _material(index: Index, unit: Unit, entry: Entry) -> Condition:
    words = evidence.words_of(entry)
    implied = of_kinds(index, entry["kinds"])
    holders = index.get("material", entry.label()) | implied
    boosts = [
        (index.get("main_material", entry.label()) | implied, 5),
        (saying(index, words, NAME), 2),
    ]
    near = index.get("material", ancestry(entry)[-1].label())
    likely = saying(index, words) | _borrowing(index, unit)
    return Condition(Firmness.MATERIAL, holders, likely, near=near, boosts=boosts)


def _shown_by(index: Index, entry: Entry) -> tuple[BitMap, BitMap, BitMap]:
    """Return the products that show an attribute: by name, by other plain means, and by a sign."""
    words, nested = evidence.words_of(entry), with_nested(entry)
    named = saying(index, entry["names"], NAME) - saying(index, entry["unless"], NAME)
    named |= saying(index, words, NAME)
    plainly = saying(index, words, ("about",)) | of_kinds(index, entry["kinds"])
    plainly |= index.union("main_shade", entry["colors"])
    return named, plainly, saying(index, (sign for each in nested for sign in each["signs"]))


def _attribute(index: Index, unit: Unit, entry: Entry) -> Condition:
    if opposite := entry.fields.get("opposite"):
        patterned = _attribute(index, unit, load("attributes")[opposite]).holders
        return Condition(Firmness.ATTRIBUTE, index.everything - patterned)
    named, plainly, by_sign = _shown_by(index, entry)
    by_sign |= _borrowing(index, unit)
    if entry.fields.get("essential"):
        meant = named | plainly | holding(index, unit.text, NAME)
        return Condition(Firmness.ESSENTIAL, meant - saying(index, entry["unless"], CLOSE))
    described = saying(index, evidence.words_of(entry), TEXT)
    boosts = [(named, 4), (plainly, 2), (described, 1), (holding(index, unit.text, CLOSE), 1)]
    return Condition(Firmness.ATTRIBUTE, named | plainly | described, by_sign, boosts=boosts)


def _need(index: Index, unit: Unit, entry: Entry) -> Condition:
    words, best = evidence.words_of(entry), of_kinds(index, entry["best"])
    unsuited = of_kinds(index, entry["avoid_kinds"]) | saying(index, entry["avoid"], CLOSE)
    unsuited |= evidence.of_materials(index, entry["avoid_materials"], "main_material")
    boosts = [
        (evidence.of_materials(index, entry["materials"], "main_material"), 4),
        (evidence.of_materials(index, entry["materials"]), 2),
        (index.union("main_shade", entry["colors"]), 1),
        (saying(index, words, NAME), 2),
        (saying(index, words), 3),
        (saying(index, entry["signs"]), 2),
        (unsuited, -8),
    ]
    usual = of_kinds(index, entry["kinds"]) | best
    return Condition(Firmness.NEED, usual, boosts=boosts, favoured=best)


def word(index: Index, text: str) -> Condition:
    close = holding(index, text, CLOSE)
    boosts = [(holding(index, text, NAME), 4)]
    condition = Condition(Firmness.WORD, close, holding(index, text), boosts=boosts)
    if colors.is_color(text):  # a maker's name for a colour, such as "sand"
        shade = colors.shades(text)[0]
        condition.akin = index.get("main_shade", shade.key) if shade.parent else BitMap()
        condition.near = index.get("shade", colors.family_of(shade))
    return condition


BY_TOPIC: dict[str, Callable[[Index, Unit, Entry], Condition]] = {
    "kinds": _kind,
    "colors": _color,
    "materials": _material,
    "attributes": _attribute,
    "needs": _need,
}


def _option(index: Index, unit: Unit) -> Condition:
    if unit.brands:
        return Condition(Firmness.BRAND, index.union("brand", unit.brands))
    if (entry := unit.entry) and unit.topic in BY_TOPIC:
        make = BY_TOPIC[unit.topic]
        return shelf.look_up((unit.sense, unit.text), lambda index: make(index, unit, entry))
    return word(index, unit.text)


def _alike(index: Index, unit: Unit, phrase: str) -> Condition | None:
    """Return what another phrase for a unit finds. In quotes, it is taken word for word."""
    if phrase.startswith('"'):
        return word(index, phrase)
    units = recognize(index, phrase, additions=False)
    if unit.topic == "kinds" and len(units) == 1 and units[0].topic in ("materials", "attributes"):
        return None  # "jeans, denim" must not make a denim jacket a pair of jeans
    each = [of(index, wish) for wish in wishes_in(units) if not wish.negated]
    if len(each) < 2:
        return each[0] if each else None
    holders = BitMap.intersection(*(condition.holders for condition in each))
    likely = BitMap.intersection(*(condition.met_by for condition in each))
    return Condition(max(condition.firmness for condition in each), holders, likely)


def _mention(index: Index, unit: Unit) -> Condition:
    """A kind that describes another: the "sweater" of "sweater dress", the belt of a coat."""
    words = [unit.text, *(unit.entry["en"] if unit.entry else ())]
    named = saying(index, words, NAME) | holding(index, unit.text, NAME)
    described = saying(index, words)
    return Condition(Firmness.MENTION, named, described, boosts=[(described, 2)])


def _companion(index: Index, kind: Entry, link: Entry | None) -> Condition:
    """What completes an outfit. The link may say which: a jacket goes "over", a shirt "under"."""
    places = [list(link["kinds"])] if link and link["kinds"] else outfits.partners(kind.key, "")
    partners = [of_kinds(index, place) for place in places] or [index.everything]
    holders = union(partners) - index.get("kind", kind.key)
    if gender := kind.fields.get("gender"):
        holders &= index.union("gender", (gender, ""))
    first = of_kinds(index, places[0][:1]) if places else holders
    usual = of_kinds(index, (place[0] for place in places))
    return Condition(Firmness.NEED, holders, boosts=[(partners[0], 2), (first, 1), (usual, 2)])


def of(index: Index, wish: Wish) -> Condition:
    """Return the condition that a wish makes, as if it were not negated."""
    if wish.topic == "companion":
        return _companion(index, wish.entries[0], wish.units[0].entry)
    options = []
    for unit in wish.options:
        own = _mention(index, unit) if wish.topic == "mention" else _option(index, unit)
        others = (_alike(index, unit, phrase) for phrase in unit.alike)
        for other in filter(None, others):
            own = own | Condition(other.firmness, other.holders, other.likely)
        if unit.alike:
            own = replace(own, boosts=[*own.boosts, (holding(index, unit.text, CLOSE), 3)])
        options.append(own)
    either = options[0]
    for other in options[1:]:
        either |= other
    if len(options) > 1:  # what meets one option twice over must not outrank the others
        points = {points for _, points in either.boosts}
        either.boosts = [(union(b for b, p in either.boosts if p == n), n) for n in sorted(points)]
    if wish.wants_all and len(options) > 1:
        both = BitMap.intersection(*(option.met_by for option in options))
        return Condition(
            either.firmness, both, either.met_by, near=either.near, boosts=either.boosts
        )
    return either


def ruled_out(index: Index, wish: Wish) -> BitMap:
    """Return the products that a negated wish removes. One that comes in another colour stays."""
    found = of(index, wish)
    if wish.topic == "colors":
        shades = [unit.entry for unit in wish.options if unit.entry]
        own = evidence.families(index, shades)
        others = index.union("color", (name for name in index.postings["color"] if name not in own))
        return found.met_by - (found.holders & index.union("color", own) & others)
    if wish.topic == "needs":
        words = [word for entry in wish.entries for word in evidence.words_of(entry)]
        return saying(index, words)
    return found.holders if wish.topic == "kinds" else found.met_by
