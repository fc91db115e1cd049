"""The standard conversions as tables, for the size guide of a piece or a shop with no chart."""

from collections import defaultdict
from typing import NamedTuple

from django.utils.translation import gettext as _

from catalog.search import sizes
from catalog.search.size_runs import runs, scale_of
from catalog.shelf import Piece
from catalog.vocabulary.conversions import LETTER, WAIST, Scale

#: Few shoppers look for these, so a heading leaves them out.
UNLISTED_SYSTEMS = ("AU",)


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]
    #: Whether the first column has the labels of one piece.
    is_of_piece: bool = False


def is_convertible(piece: Piece) -> bool:
    return len(piece.sizes) > 1 and scale_of(piece).converts


def for_piece(piece: Piece) -> Table | None:
    """Return a piece's sizes with what they convert to, or else its scale's whole table."""
    scale = scale_of(piece)
    if not (piece.sizes and scale.converts):
        return None
    table, own = _table(scale), defaultdict(list)
    for run in runs():
        if piece.id in run.ids and run.size:
            placed = scale.placed(run.size)
            for n in (n for n, row in enumerate(scale.sizes) if placed in row):
                own[n].append(run.label)
    if not own:
        return table
    rows = [[", ".join(own[n]), *table.rows[n]] for n in sorted(own)]
    columns = [_("This piece"), *table.columns]
    if all(row[0] == row[1] for row in rows):  # the first column would only repeat its labels
        columns, rows = table.columns, [row[1:] for row in rows]
    return Table(table.title, columns, rows, is_of_piece=True)


def for_shop() -> list[Table]:
    """Return the table of each scale that the shop has pieces on."""
    return [_table(scale) for scale in dict.fromkeys(r.scale for r in runs()) if scale.converts]


def _table(scale: Scale) -> Table:
    rows = [["–".join(cell.split()) or "–" for cell in row] for row in scale.rows]
    columns = [_heading(scale, column) for column in scale.columns]
    return Table(str(sizes.SCALE_TITLES[scale.key]), columns, rows)


def _heading(scale: Scale, column: str) -> str:
    if column == LETTER:
        return _("Letter")
    if column == WAIST:
        return _("Waist (inches)")
    return " / ".join(system for system in scale.systems(column) if system not in UNLISTED_SYSTEMS)
