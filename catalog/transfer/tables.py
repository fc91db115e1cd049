"""Rows from CSV files and workbooks as people save them, and CSV that a spreadsheet won't run."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import IO, Any, NamedTuple

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from python_calamine import CalamineError, CalamineWorkbook, CellError

LARGEST_FILE = 200 * 2**20
LARGEST_UNPACKED = 500 * 2**20
HEADER_WITHIN = 30  # rows: people put titles and notes above it
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")
FORMULA_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}
NUMBER = re.compile(r"-?\d+(\.\d+)?")
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\u200b\ufeff]")

csv.field_size_limit(2**22)  # descriptions can hold whole pictures

Lines = Callable[[], Iterable[Sequence[Any]]]


class Remark(NamedTuple):
    """A fault or an adjustment, at a row as a spreadsheet numbers it. Row 0 is the whole file."""

    row: int
    column: str
    message: str

    def __str__(self) -> str:
        place = ", ".join(filter(None, [f"Row {self.row}" if self.row else "", self.column]))
        return f"{place}: {self.message}" if place else self.message


class BadFile(Exception):
    """Everything that is wrong with a file."""

    def __init__(self, *problems: Remark | str) -> None:
        self.problems = sorted(Remark(0, "", p) if isinstance(p, str) else p for p in problems)
        super().__init__("\n".join(map(str, self.problems)))


class Row(dict[str, str]):
    """Trimmed text by field. A field that the file has no column for reads as empty."""

    number: int

    def __missing__(self, field: str) -> str:
        return ""


class Table:
    """The rows under a file's header. Raises `BadFile`, at once or after the last row.

    `columns` gives the headings that each field may have, in any case, spacing or punctuation:
    `Table(file, {"email": ["Email", "E-mail address"]}, required=["email"])`.
    """

    def __init__(
        self, file: IO[bytes], columns: Mapping[str, Sequence[str]], *, required: Iterable[str] = ()
    ) -> None:
        self._fields = {_key(name): field for field, names in columns.items() for name in names}
        candidates = [
            (len({self._fields.get(_key(cell)) for cell in line} - {None}), -number, lines, line)
            for lines in _readings(file)
            for number, line in enumerate(_top(lines), 1)
        ]
        if not candidates:
            raise BadFile("The file is empty.")
        _, number, self._lines, self._header = max(candidates, key=lambda found: found[:2])
        self._start = -number
        self._places: dict[str, int] = {}
        for place, cell in enumerate(self._header):
            if field := self._fields.get(_key(cell)):
                first = self._places.setdefault(field, place)
                if first != place and _key(self._header[first]) == _key(cell):
                    raise BadFile(Remark(self._start, _text(cell), "Two columns have this name."))
        #: The file's own heading for each field that it has.
        self.headings = {field: _text(self._header[n]) for field, n in self._places.items()}
        if missing := [columns[field][0] for field in required if field not in self.headings]:
            raise BadFile(f"The file has no column named {' or '.join(missing)}.")

    def __iter__(self) -> Iterator[Row]:
        width, places, problems, number = len(self._header), self._places.items(), [], 0
        try:
            for number, line in enumerate(self._lines(), 1):
                if number <= self._start or line == self._header:
                    continue
                if any(map(_text, line[width:])):
                    message = "It has more cells than the header. Put text with commas in quotes."
                    problems.append(Remark(number, "", message))
                    continue
                cells = [*line, *[""] * (width - len(line))]
                row = Row({field: _text(cells[n]) for field, n in places})
                row.number = number
                for field in [field for field, text in row.items() if text in FORMULA_ERRORS]:
                    message = f"A formula failed with {row.pop(field)}."
                    problems.append(Remark(number, self.headings[field], message))
                if any(row.values()):
                    yield row
        except csv.Error:
            message = "A quotation mark is out of place, or the file is cut short."
            problems.append(Remark(number + 1, "", message))
        if problems:
            raise BadFile(*problems)


def _key(heading: Any) -> str:
    return re.sub(r"[\W_]+", "", str(heading).casefold())


def _text(cell: Any) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if not isinstance(cell, str):
        return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    if not cell:
        return cell
    text = UNPRINTABLE.sub("", unicodedata.normalize("NFC", cell))
    if text.startswith("'") and FORMULA.match(text):
        text = text[1:]
    return text.strip()


def _top(lines: Lines) -> Iterator[Sequence[Any]]:
    try:
        yield from islice(lines(), HEADER_WITHIN)
    except csv.Error:  # not this delimiter, or a fault that reading the rows will name
        return


def _readings(file: IO[bytes]) -> list[Lines]:
    """Each sheet of a workbook, or a text file split at each usual delimiter."""
    data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise BadFile(f"The file is over {LARGEST_FILE // 2**20} MB. Split it in two.")
    if data.startswith(WORKBOOK_MARKS):
        return _sheets(io.BytesIO(data))
    import charset_normalizer  # here, to spare every web worker its 3 MB

    match = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False
    ).best()
    if match is None:
        raise BadFile("The file is not text. Save it as CSV UTF-8 or as .xlsx.")
    encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
    return [partial(_split, data, encoding, delimiter) for delimiter in ",;\t|"]


def _split(data: bytes, encoding: str, delimiter: str) -> Iterable[list[str]]:
    text = io.TextIOWrapper(io.BytesIO(data), encoding)
    return csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)


def _sheets(file: io.BytesIO) -> list[Lines]:
    try:
        parts = zipfile.ZipFile(file).infolist() if zipfile.is_zipfile(file) else []
        if sum(part.file_size for part in parts) > LARGEST_UNPACKED:
            raise BadFile("The workbook is too large. Save it as CSV.")
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise BadFile("The workbook cannot be read. Save it again as .xlsx or CSV.") from error
    return [partial(sheet.iter_rows, preserve_errors=True) for sheet in sheets if sheet.height]


def csv_lines(rows: Iterable[Iterable[Any]]) -> Iterator[str]:
    """Text that starts like a formula gets an apostrophe, which `Table` takes off again."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in rows:
        writer.writerow([cell and _defused(cell) for cell in row])
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def _defused(cell: Any) -> Any:
    would_run = isinstance(cell, str) and FORMULA.match(cell) and not NUMBER.fullmatch(cell)
    return f"'{cell}" if would_run else cell


def csv_response(filename: str, rows: Iterable[Iterable[Any]]) -> StreamingHttpResponse:
    """A download. `rows` is read after the view returns, so outside the request's shelf visit."""
    disposition = content_disposition_header(True, filename) or ""
    return StreamingHttpResponse(
        csv_lines(rows),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )
