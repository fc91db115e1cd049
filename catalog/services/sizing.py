"""Size charts and the advice that they give."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from catalog import normalize
from catalog.models import SizeChart, SizeRow
from catalog.models.sizes import MEASUREMENTS, parse_span
from catalog.shelf import Piece
from shop import formats, languages
from shop.current import setting

TERMS = ("brand", "category", "gender")
COLUMN_LABELS = {
    "size": _("Size"),
    "bust": _("Bust"),
    "chest": _("Chest"),
    "waist": _("Waist"),
    "hips": _("Hips"),
    "inseam": _("Inseam"),
    "equivalents": _("Equivalents"),
}
UNITS = {"in": pgettext_lazy("short for inches", "in"), "cm": "cm"}
CM_PER_INCH = Decimal("2.54")


@dataclass(frozen=True)
class Chart:
    record: SizeChart
    rows: list[SizeRow]

    @cached_property
    def terms(self) -> dict[str, str]:
        """What a piece must be for the chart to apply."""
        return {term: str(value) for term in TERMS if (value := getattr(self.record, term))}

    @cached_property
    def names(self) -> list[set[str]]:
        """For each row, every label of its size.

        "IT 44" covers a plain "44" only in a chart for one category, since shoes come in 44 too,
        and only if no other row has that number.
        """
        rows = [
            {normalize.size_label(name) for name in (row.size, *row.equivalents.split(","))} - {""}
            for row in self.rows
        ]
        if "category" not in self.terms:
            return rows
        uses = Counter(number for names in rows for number in set(map(_number, names)))
        return [names | {n for n in map(_number, names) if uses[n] == 1} for names in rows]

    @property
    def columns(self) -> list[str]:
        names = (*MEASUREMENTS, "inseam", "equivalents")
        return [name for name in names if any(getattr(row, name) for row in self.rows)]

    def table(self, unit: str = "") -> list[list[str]]:
        """A row for each size: its name, then its value in each of `columns`."""
        columns = self.columns
        return [[row.size, *(self._cell(row, name, unit) for name in columns)] for row in self.rows]

    def span(self, text: str, unit: str) -> tuple[Decimal, Decimal]:
        """Return a cell's two ends as the chart prints them in that unit."""
        low, high = (_convert(end, self.record.unit, unit) for end in parse_span(text))
        return low, high

    def _cell(self, row: SizeRow, column: str, unit: str) -> str:
        text = getattr(row, column)
        if not text or column == "equivalents" or unit in ("", self.record.unit):
            return text
        return "–".join(dict.fromkeys(f"{end.normalize():f}" for end in self.span(text, unit)))


@dataclass(frozen=True)
class Advice:
    size: str | None
    why: str


@setting
def charts() -> dict[str, Chart]:
    records = SizeChart.objects.select_related("brand", "category").prefetch_related("rows")
    return {record.code: Chart(record, list(record.rows.all())) for record in records}


@setting
def closest_first() -> list[Chart]:
    """A brand counts most, then a category, then a gender."""
    usable = (chart for chart in charts().values() if chart.rows)
    return sorted(usable, key=lambda chart: [term not in chart.terms for term in TERMS])


def chart_for(piece: Piece) -> Chart | None:
    for chart in closest_first():
        if all(getattr(piece, term) == value for term, value in chart.terms.items()):
            return chart
    return None


def _number(label: str) -> str:
    """What a label such as "IT 44" says without its country."""
    system, _, number = label.partition(" ")
    return number if system in normalize.SIZE_SYSTEMS else label


def _convert(length: Decimal, unit: str, to: str) -> Decimal:
    """Return the length in whole centimetres or half inches, as a tape is read."""
    if unit == to:
        return length
    if to == "cm":
        return round(length * CM_PER_INCH, 0)
    return round(2 * length / CM_PER_INCH, 0) / 2


def advise(chart: Chart, measurements: Mapping[str, Decimal], unit: str) -> Advice:
    """The largest size that any measurement needs; between two sizes, the larger.

    Measurements are held against the chart as it is printed in their unit, so the two agree.
    """
    given = dict(measurements)
    for one, other in (("bust", "chest"), ("chest", "bust")):  # the same tape, by another name
        if one in given and one not in chart.columns:
            given.setdefault(other, given[one])
    needs, below = [], []
    for name in (name for name in MEASUREMENTS if name in given and name in chart.columns):
        value = given[name]
        said = {"measurement": f"{COLUMN_LABELS[name]} {formats.number(value)} {UNITS[unit]}"}
        cells = enumerate(getattr(row, name) for row in chart.rows)
        spans = [(position, *chart.span(text, unit)) for position, text in cells if text]
        step = next((step for step, span in enumerate(spans) if value <= span[2]), None)
        if step is None:
            return Advice(None, _("%(measurement)s is above this chart, so nothing fits.") % said)
        position, low, _high = spans[step]
        size = chart.rows[position].size
        if value >= low:
            needs.append(
                (position, _("%(measurement)s is size %(size)s.") % (said | {"size": size}))
            )
        elif step:
            smaller = chart.rows[spans[step - 1][0]].size
            wording = _("%(measurement)s is between %(smaller)s and %(size)s: take the larger.")
            needs.append((position, wording % (said | {"smaller": smaller, "size": size})))
        else:
            below.append(said)
    if not needs:
        if below:
            wording = _("%(measurement)s is below this chart, so nothing fits.")
            return Advice(None, wording % below[0])
        return Advice(None, _goes_by(chart))
    positions, reasons = zip(*needs, strict=True)
    size = chart.rows[max(positions)].size
    if len(set(positions)) > 1:
        reasons += (_("%(size)s is the largest that any of them needs.") % {"size": size},)
    return Advice(size, " ".join(reasons))


def _goes_by(chart: Chart) -> str:
    usable = [str(COLUMN_LABELS[name]) for name in MEASUREMENTS if name in chart.columns]
    if not usable:
        return str(_("This chart goes by no measurement."))
    names = usable if languages.active() == "de" else map(str.lower, usable)  # German's nouns
    return _("This chart goes by %(measurements)s.") % {"measurements": formats.listed(names, "or")}
