"""What each size label on sale means, which depends on the piece that carries it.

A bare "42" is IT 42 on an Italian label's dress, EU 42 on a shoe and a collar on a man's shirt.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pyroaring import BitMap

from catalog import normalize, shelf
from catalog.facts.origin import country_code
from catalog.services import sizing
from catalog.shelf import Piece
from catalog.shelf.index import Index
from catalog.vocabulary import conversions, kinds
from catalog.vocabulary.conversions import LETTER, Scale, Size
from shop.current import get_shop

WOMENS_KINDS = ("dress", "skirt", "bra")
SYSTEM_OF_COUNTRY = {"GB": "UK", "IE": "UK", "CA": "US", "NZ": "AU", "BE": "FR", "ES": "FR"}


class Run(NamedTuple):
    """The products on which one label means one size."""

    scale: Scale
    label: str
    size: Size | None
    #: The sizes that it is: by its label, by what is known of its system, or by a chart.
    exact: frozenset[str]
    #: The sizes that it is about, by a standard conversion or a guess at its system.
    near: frozenset[str]
    ids: BitMap


class Reading(NamedTuple):
    size: Size | None
    is_guess: bool = False


def system_in(country: str) -> str:
    """Return the system in which a country's shoppers know their size."""
    system = SYSTEM_OF_COUNTRY.get(country, country)
    return system if system in normalize.SIZE_SYSTEMS else "EU"


def _usual_gender(index: Index) -> str:
    """Return whom a piece with no gender is for, in a shop that sells to only one."""
    genders = {gender for gender in index.postings["gender"] if gender}
    if not genders and index.union("kind", WOMENS_KINDS):
        return "Women"
    return genders.pop() if len(genders) == 1 else ""


def _scale(kind: str, gender: str, usual: str) -> Scale:
    is_womens = not set(WOMENS_KINDS).isdisjoint(kinds.lineage(kind))
    return conversions.scale_of(kind, gender or ("Women" if is_womens else usual))


def scale_of(piece: Piece) -> Scale:
    return _scale(piece.kind, piece.gender, shelf.look_up("usual gender", _usual_gender))


def runs() -> list[Run]:
    """Return every label on sale with each of its meanings, by scale and then from the smallest."""
    return shelf.look_up("size runs", lambda index: list(_runs(index)))


def _runs(index: Index) -> Iterator[Run]:
    labels = sorted(filter(None, index.postings["size"]), key=normalize.size_order)
    charts, reader = _charts(index), _Reader(index)
    for scale, members in _members(index).items():
        held = {label: ids for label in labels if (ids := members & index.get("size", label))}
        readings = reader.read(scale, held)
        for label in held:
            for reading, ids in readings[label].items():
                for chart, scope in charts:
                    if own := ids & scope:
                        yield _run(scale, label, reading, chart, own)


def _members(index: Index) -> dict[Scale, BitMap]:
    """Return each scale's products. A kind's postings hold its nested kinds, so those go first."""
    found = {scale: BitMap() for scale in conversions.scales().values()}
    left, usual = index.everything, _usual_gender(index)
    named = {*WOMENS_KINDS, *(kind for scale in found for kind in scale.kinds)}
    for kind in [*sorted(named, key=lambda kind: -len(kinds.lineage(kind))), ""]:
        ids = left & index.get("kind", kind) if kind else left
        for gender, holders in index.postings["gender"].items():
            found[_scale(kind, gender, usual)] |= ids & holders
        left = left - ids
    return found


def _charts(index: Index) -> list[tuple[sizing.Chart | None, BitMap]]:
    """Return each chart with the products that it is the closest for, and last those with none."""
    scopes: list[tuple[sizing.Chart | None, BitMap]] = []
    left = index.everything
    for chart in sizing.closest_first():
        ids = BitMap.intersection(left, left, *(index.get(*term) for term in chart.terms.items()))
        scopes.append((chart, ids))
        left = left - ids
    return [*scopes, (None, left)]


def _run(
    scale: Scale, label: str, reading: Reading, chart: sizing.Chart | None, ids: BitMap
) -> Run:
    size, is_guess = reading
    sizes = [size] if size else [Size(LETTER, part) for part in normalize.spanned(label)]
    read = {name for each in sizes for name in scale.names(each)}
    exact = {label, *(() if is_guess else read)}
    rows = [names for names in chart.names if len(names) > 1] if chart else []
    charted = {name for names in rows if names & exact for name in names} - exact
    exact |= charted.union(*map(scale.names, _parsed(charted)))
    exact.update(each.value for each in sizes)
    near = set() if charted else read
    converted = _converted(scale, [] if is_guess and charted else sizes, _parsed(charted), rows)
    near = near.union(*map(scale.names, converted)) - exact
    return Run(scale, label, size, frozenset(exact), frozenset(near), ids)


def _converted(
    scale: Scale, own: list[Size], charted: list[Size], rows: list[set[str]]
) -> set[Size]:
    """Return a size's standard conversions, in the systems on which a chart's rows are silent."""
    covered = {scale.placed(size).system for size in _parsed(set().union(*rows))}
    if not charted:
        own = [size for size in own if scale.placed(size).system not in covered]
        return {each for size in own for each in scale.conversions(size)}
    numbered = [size for size in (*own, *charted) if size.system != LETTER]
    found = (each for size in numbered[:1] or own for each in scale.conversions(size))
    return {size for size in found if size.system not in covered}


def _parsed(labels: set[str]) -> list[Size]:
    return [size for label in sorted(labels) if (size := conversions.parse(label)) and size.system]


class _Reader:
    """Finds the system of bare numbers.

    It goes by the piece's own size system, then by what the brand's other pieces say, and else
    guesses from the range of the brand's numbers, where the piece was made and the shop's country.
    """

    def __init__(self, index: Index) -> None:
        self.index = index
        self.stated = {
            system: ids for system, ids in index.postings["size_system"].items() if system
        }
        self.evidence: dict[str, BitMap] = defaultdict(BitMap)
        for label, ids in index.postings["size"].items():
            if (size := conversions.parse(label)) and size.system in normalize.SIZE_SYSTEMS:
                self.evidence[size.system] |= ids
        for system, ids in self.stated.items():
            self.evidence[system] |= ids

    def read(self, scale: Scale, held: dict[str, BitMap]) -> dict[str, dict[Reading, BitMap]]:
        """Return, for each of a scale's labels, its products by what it means on them."""
        found: dict[str, dict[Reading, BitMap]] = {label: defaultdict(BitMap) for label in held}
        bare = {}
        for label, ids in held.items():
            size = conversions.parse(label)
            if size and not size.system and scale.columns:
                bare[label] = ids
            else:
                found[label][Reading(size)] = ids
        numbered = BitMap.union(BitMap(), BitMap(), *bare.values())
        for brand, ids in self.index.postings["brand"].items() if numbered else ():
            if ids.intersect(numbered):
                peers = {label: own for label, holders in bare.items() if (own := holders & ids)}
                for label, reading, own in self._of_brand(scale, peers, ids if brand else BitMap()):
                    found[label][reading] |= own
        return found

    def _of_brand(
        self, scale: Scale, peers: dict[str, BitMap], brand: BitMap
    ) -> Iterator[tuple[str, Reading, BitMap]]:
        votes = Counter({s: brand.intersection_cardinality(i) for s, i in self.evidence.items()})
        habits = [system for system, count in votes.most_common() if count]
        for number, ids in peers.items():
            columns = scale.readings(number, peers)
            for system, stated in self.stated.items():
                fits = not columns or scale.placed(Size(system, number)).system in columns
                if fits and (own := ids & stated):
                    yield number, Reading(Size(system, number)), own
                    ids = ids - own
            known = [system for system in habits if scale.column(system) in columns] or columns
            if not ids:
                continue
            if len(known) <= 1 or known is not columns:
                yield number, Reading(Size(known[0] if known else "", number)), ids
            else:
                for column, own in self._guesses(scale, scale.likeliest(columns, peers), ids):
                    yield number, Reading(Size(column, number), is_guess=True), own

    def _guesses(
        self, scale: Scale, columns: list[str], ids: BitMap
    ) -> Iterator[tuple[str, BitMap]]:
        for origin, made in self.index.postings["origin"].items() if len(columns) > 1 else ():
            if origin and made.intersect(ids):
                country = country_code(origin)
                if (column := scale.column("UK" if country == "GB" else country)) in columns:
                    yield column, ids & made
                    ids = ids - made
        home = scale.column(system_in(str(get_shop().country)))
        if ids:
            yield home if home in columns else columns[0], ids
