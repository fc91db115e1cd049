"""Which pieces answer to a size.

"M" and "42" are taken as written, since they name no scale. "IT 42" and "W32" are converted too,
and so is a size within one scale, which is written "women:M" or "men-shoes:EU 42".
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pyroaring import BitMap

from catalog import normalize, shelf
from catalog.search.size_runs import Run, runs, scale_of
from catalog.shelf import Piece
from catalog.translations import translated
from catalog.vocabulary import conversions
from catalog.vocabulary.conversions import LETTER, WAIST

SCALE_TITLES = {
    "women": gettext_lazy("Women’s clothing"),
    "women-trousers": gettext_lazy("Women’s trousers and jeans"),
    "women-shoes": gettext_lazy("Women’s shoes"),
    "men": gettext_lazy("Men’s clothing"),
    "men-shirts": gettext_lazy("Men’s shirts"),
    "men-trousers": gettext_lazy("Men’s trousers and jeans"),
    "men-shoes": gettext_lazy("Men’s shoes"),
    "clothing": gettext_lazy("Clothing"),
    "shoes": gettext_lazy("Shoes"),
    "socks": gettext_lazy("Socks and tights"),
    "belts": gettext_lazy("Belts"),
    "hats": gettext_lazy("Hats"),
    "rings": gettext_lazy("Rings"),
    "other": gettext_lazy("Other pieces"),
}

#: Gives the products that have a variant with that label, which also meets the other filters.
WithLabel = Callable[[str], BitMap]


class Match(NamedTuple):
    run: Run
    is_exact: bool


class Conversion(NamedTuple):
    own: str = ""
    asked: str = ""


def matches() -> dict[str, list[Match]]:
    """Return, by every size that can be asked for, the labels on sale that answer to it."""

    def ask(index: object) -> dict[str, list[Match]]:
        found = defaultdict(list)
        # A label's own 2 is no US 2, so within a scale the bare number stands for the first.
        unplaced = {(run.scale, run.label) for run in runs() if run.size and not run.size.system}
        for run in runs():
            for name in run.exact | run.near:
                match = Match(run, name in run.exact)
                if not (run.size and run.size.system and (run.scale, name) in unplaced):
                    found[within(run.scale.key, name)].append(match)
                if match.is_exact or name not in normalize.LETTER_SIZES:
                    found[name].append(match)
        return dict(found)

    return shelf.look_up("size matches", ask)


def within(scale: str, size: str) -> str:
    return f"{scale}:{size}"


def split(value: str) -> tuple[str, str]:
    """Return a size's scale, or "", and its name."""
    scale, _colon, name = value.partition(":")
    return (scale, name) if name and scale in SCALE_TITLES else ("", value)


def askable() -> list[str]:
    """Return the sizes that find something, with those within one scale last."""

    def ask(index: object) -> list[str]:
        return sorted(matches(), key=lambda value: (split(value)[0], normalize.size_order(value)))

    return shelf.look_up("askable sizes", ask)


@lru_cache(maxsize=1024)
def spelled(text: str) -> str:
    """Return a size in the shop's own spelling: "IT 42" for "42 italian", "W32" for "32 waist"."""
    scale, name = split(text)
    label = normalize.size_label(name)
    if (size := conversions.parse(label)) and size.system == WAIST:
        label = str(size) if sum(map(str.isdigit, label)) == len(size.value) else label
    return within(scale, label) if scale else label


def canonical(text: str) -> str:
    """Return the size that a text is, or "". A bare number is one only if it is on sale."""
    value = spelled(text)
    if (size := conversions.parse(value)) and size.system in (
        LETTER,
        WAIST,
        *normalize.SIZE_SYSTEMS,
    ):
        return value
    known = shelf.look_up(
        "sizes by key", lambda index: {size.casefold(): size for size in matches()}
    )
    return known.get(value.casefold(), "")


def title(value: str) -> str:
    """Return a size as a chip names it."""
    scale, name = split(value)
    facts = {"group": SCALE_TITLES.get(scale), "size": translated(name)}
    return (_("%(group)s, size %(size)s") if scale else _("Size %(size)s")) % facts


def holders(size: str, with_label: WithLabel, exact: bool = False) -> BitMap:
    """Return the products in a size. With `exact`, leave out those that only convert to it."""
    ids = BitMap()
    for run, is_exact in matches().get(size, ()):
        if is_exact or not exact:
            ids |= with_label(run.label) & run.ids
    return ids


def own_labels(piece: Piece, size: str, *, exact: bool = True) -> list[str]:
    """Return a piece's own labels that are a size or, without `exact`, only convert to it."""
    scale, name = split(size if size in piece.sizes else spelled(size))
    if not scale and (written := [own for own in piece.sizes if own.casefold() == name.casefold()]):
        return written if exact else []
    values = [within(scale, name)] if scale else [name, within(scale_of(piece).key, name)]
    found = (match for value in values for match in matches().get(value, ()))
    labels = {run.label for run, is_exact in found if is_exact == exact and piece.id in run.ids}
    return [own for own in piece.sizes if own in labels]


def converted(piece: Piece, values: Sequence[str]) -> Conversion:
    """Return the piece's label in stock for one of the sizes, if it has only a converted one."""
    stocked = set(piece.sizes_in_stock) if values else set()
    if any(stocked.intersection(own_labels(piece, value)) for value in values):
        return Conversion()
    near = (
        Conversion(own, split(value)[1])
        for value in values
        for own in own_labels(piece, value, exact=False)
        if own in stocked
    )
    return next(near, Conversion())
