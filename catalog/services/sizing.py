"""Size charts and the advice that they give."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from catalog import shelf
from catalog.models import SizeChart, SizeRow
from catalog.models.sizes import MEASUREMENTS, parse_span
from catalog.shelf import Piece

CM_PER_INCH = Decimal("2.54")


@dataclass(frozen=True)
class Chart:
    record: SizeChart
    rows: list[SizeRow]

    @property
    def columns(self) -> list[str]:
        names = (*MEASUREMENTS, "inseam", "equivalents")
        return [name for name in names if any(getattr(row, name) for row in self.rows)]

    def table(self, unit: str = "") -> list[list[str]]:
        """A row for each size: its name, then its value in each of `columns`."""
        columns = self.columns
        return [[row.size, *(self._cell(row, name, unit) for name in columns)] for row in self.rows]

    def _cell(self, row: SizeRow, column: str, unit: str) -> str:
        text = getattr(row, column)
        if not text or column == "equivalents" or unit in ("", self.record.unit):
            return text
        ends = (f"{_convert(end, self.record.unit, unit):.0f}" for end in parse_span(text))
        return "–".join(dict.fromkeys(ends))


@dataclass(frozen=True)
class Advice:
    size: str | None
    why: str


@shelf.setting
def charts() -> dict[str, Chart]:
    records = SizeChart.objects.select_related("brand", "category").prefetch_related("rows")
    return {record.code: Chart(record, list(record.rows.all())) for record in records}


def chart_for(piece: Piece) -> Chart | None:
    """The most particular chart that applies: brand counts most, then category, then gender."""
    own = (piece.brand, piece.category, piece.gender)
    fitting = []
    for chart in charts().values():
        record = chart.record
        terms = [str(term or "") for term in (record.brand, record.category, record.gender)]
        if chart.rows and all(term in ("", value) for term, value in zip(terms, own, strict=True)):
            fitting.append(([bool(term) for term in terms], chart))
    return max(fitting, key=lambda pair: pair[0])[1] if fitting else None


def equivalent_sizes(piece: Piece, size: str) -> list[str]:
    """The other names of a size that the piece lacks, such as M for "US 8", by its chart."""
    chart = None if size in piece.sizes else chart_for(piece)
    for row in chart.rows if chart else ():
        names = [row.size, *(name.strip() for name in row.equivalents.split(","))]
        if _plain(size) in map(_plain, names):
            return [name for name in names if name]
    return []


def _plain(size: str) -> str:
    return size.replace(" ", "").casefold()


def _convert(length: Decimal, unit: str, to: str) -> Decimal:
    if unit == to:
        return length
    return round(length * CM_PER_INCH if to == "cm" else length / CM_PER_INCH, 1)


def advise(chart: Chart, measurements: Mapping[str, Decimal], unit: str) -> Advice:
    """The largest size that any measurement needs; between two sizes, the larger."""
    given = dict(measurements)
    for one, other in (("bust", "chest"), ("chest", "bust")):  # the same tape, by another name
        if one in given and one not in chart.columns:
            given.setdefault(other, given[one])
    needs, below = [], []
    for name in (name for name in MEASUREMENTS if name in given and name in chart.columns):
        value = _convert(given[name], unit, chart.record.unit)
        said = f"{name.capitalize()} {given[name].normalize():f} {unit}"
        spans = [(n, *parse_span(t)) for n, r in enumerate(chart.rows) if (t := getattr(r, name))]
        step = next((step for step, (_, _, high) in enumerate(spans) if value <= high), None)
        if step is None:
            return Advice(None, f"{said} is above this chart, so nothing fits.")
        position, low, _ = spans[step]
        size = chart.rows[position].size
        if value >= low:
            needs.append((position, f"{said} is size {size}."))
        elif step:
            smaller = chart.rows[spans[step - 1][0]].size
            needs.append((position, f"{said} is between {smaller} and {size}: take the larger."))
        else:
            below.append(said)
    if not needs:
        if below:
            return Advice(None, f"{below[0]} is below this chart, so nothing fits.")
        usable = [name for name in MEASUREMENTS if name in chart.columns]
        return Advice(None, f"This chart goes by {' or '.join(usable) or 'no measurement'}.")
    size = chart.rows[max(position for position, _ in needs)].size
    why = " ".join(reason for _, reason in needs)
    if len({position for position, _ in needs}) > 1:
        why += f" {size} is the largest that any of them needs."
    return Advice(size, why)
