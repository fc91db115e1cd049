"""The size filter's choices, grouped by scale and named in the shopper's own system."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from pyroaring import BitMap

from catalog import shelf
from catalog.search import sizes
from catalog.search.size_runs import Run, runs, system_in
from catalog.shelf.index import Index
from catalog.vocabulary.conversions import LETTER, WAIST, Scale, Size
from shop import markets

#: The products on which a label means one size, and the values that find them by it.
Meaning = tuple[BitMap, set[str]]


class Group(NamedTuple):
    title: str
    #: Whether its choices also find pieces that are labelled in another system.
    approximate: bool
    #: The value of each choice, with its name and how many pieces it gives.
    choices: dict[str, tuple[str, int]]


class _Offer(NamedTuple):
    scale: Scale
    approximate: bool
    names: dict[str, str]  # by size


def counts(index: Index, among: BitMap, with_label: sizes.WithLabel) -> dict[str, int]:
    """Return how many pieces each choice gives within its scale, and as a plain size."""
    holders, labelled = defaultdict[str, list[BitMap]](list), index.postings["size"]
    for label, meanings in _sources().items():
        if among.intersect(labelled[label]) and (found := with_label(label)):
            for own, values in meanings:
                if ids := found & own:
                    for value in values:
                        holders[value].append(ids)
    return {
        value: len(BitMap.union(*ids) if len(ids) > 1 else ids[0]) for value, ids in holders.items()
    }


def _sources() -> dict[str, list[Meaning]]:
    """Return each label's meanings, among the values that are counted."""

    def ask(index: object) -> dict[str, list[Meaning]]:
        matches, by_run = sizes.matches(), dict[int, tuple[Run, set[str]]]()
        for scale, approximate, names in _offers():
            scaled = [sizes.within(scale.key, size) for size in names]
            for value in scaled if approximate else [*scaled, *names]:
                for run, _is_exact in matches[value]:
                    by_run.setdefault(id(run), (run, set()))[1].add(value)
        found = defaultdict(list)
        for run, values in by_run.values():
            found[run.label].append((run.ids, values))
        return dict(found)

    return shelf.look_up(("size sources", markets.current().country), ask)


def groups(numbers: Mapping[str, int], chosen: Collection[str]) -> Iterator[Group]:
    """Yield the choices that `counts` found pieces for, and those that are chosen."""
    for scale, approximate, names in _offers():
        choices = {}
        for size, name in names.items():
            value = sizes.within(scale.key, size)
            count = numbers.get(value, 0)
            # The plain size makes the better address, wherever it finds the same.
            if count and not approximate and value not in chosen:
                value = size if size in chosen or numbers[size] == count else value
            if count or value in chosen:
                choices[value] = name, count
        if choices:
            yield Group(str(sizes.SCALE_TITLES[scale.key]), approximate, choices)


def _offers() -> list[_Offer]:
    def ask(index: object) -> list[_Offer]:
        by_scale = defaultdict(list)
        for run in runs():
            by_scale[run.scale].append(run)
        system = system_in(markets.current().country)
        return [_offer(scale, own, system) for scale, own in by_scale.items()]

    return shelf.look_up(("size offers", markets.current().country), ask)


def _offer(scale: Scale, own: list[Run], system: str) -> _Offer:
    """Offer the labels as they are if all are in one system, and else the table's rows."""
    used = {scale.placed(run.size).system for run in own if run.size and run.near}
    names = dict(_rows(scale, system)) if len(used) > 1 else {}
    known = {name for run in own for name in run.exact | run.near}
    names = {size: name for size, name in names.items() if size in known}
    others = {run.label: run.label for run in own if names.keys().isdisjoint(run.exact | run.near)}
    return _Offer(scale, bool(names), names | others)


def _rows(scale: Scale, system: str) -> Iterator[tuple[str, str]]:
    """Yield each size of a system, with its name in the filter: "IT 44 · M"."""
    if scale.column(system) not in scale.columns:
        system = "EU"
    column = scale.column(system)
    # A shoe is known as EU 38 in Italy too, while a jacket is IT 48.
    shown = column if column == WAIST or LETTER not in scale.columns else system
    for row in scale.sizes:
        letters = [size.value for size in row if size.system == LETTER]
        for size in (str(Size(shown, each.value)) for each in row if each.system == column):
            yield size, " · ".join([size, *letters])
