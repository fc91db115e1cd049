"""Rows from CSV files and workbooks, as people save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import IO

from catalog import capped
from catalog.transfer import encodings
from catalog.transfer.remarks import BadFile, Remark
from webmcp.spreadsheets import FORMULA

MAX_FILE_BYTES = 200 * 2**20
HEADER_WITHIN = 30  # rows: people put titles and notes above it
MAX_COLUMNS = 2**14  # as in Excel
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
#: PNG, JPEG, GIF, WebP, TIFF, PDF and gzip. HEIC and AVIF have "ftyp" after four bytes.
OTHER_MARKS = (
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"RIFF",
    b"II*\0",
    b"MM\0*",
    b"%PDF",
    b"\x1f\x8b",
)
NOT_A_TABLE = (
    "This is not a product file or any other table, but a picture, a PDF or an archive. "
    "Choose a CSV file or a workbook."
)
WORKBOOK_TOO_LARGE = (
    "The workbook is too large to read, or a sheet has a stray cell far from its table. "
    "Press Ctrl+End on each sheet to find such a cell and delete it, or save the table as CSV."
)
FORMULA_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\u200b\ufeff]")

csv.field_size_limit(2**22)  # descriptions can hold whole pictures

Lines = Callable[[], Iterable[list[str]]]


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
        self,
        file: IO[bytes],
        columns: Mapping[str, Sequence[str]],
        *,
        required: Iterable[str] = (),
        encoding: str = "",
    ) -> None:
        data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise BadFile(f"The file is over {MAX_FILE_BYTES // 2**20} MB. Split it in two.")
        if data.startswith(OTHER_MARKS) or data[4:8] == b"ftyp":
            raise BadFile(NOT_A_TABLE)
        self._is_workbook = data.startswith(WORKBOOK_MARKS)
        readings, self._encoding_note = (
            _sheets(data) if self._is_workbook else _texts(data, encoding)
        )
        self._fields = {_key(name): field for field, names in columns.items() for name in names}
        candidates = (
            (self.rank(line), -number, lines, line)
            for lines in readings
            for number, line in enumerate(_top(lines), 1)
        )
        if not (best := max(candidates, key=lambda found: found[:2], default=None)):
            raise BadFile("The file is empty.")
        self._start, self._lines, self.header = -best[1], best[2], best[3]
        self._tabs_note = self._note_on_tabs(readings, best[0][0]) if self._is_workbook else ""
        if len(self.header) > MAX_COLUMNS:
            raise BadFile(f"The file has over {MAX_COLUMNS:,} columns.")
        self._places: dict[str, int] = {}
        #: The file's own heading for each field that it has.
        self.headings: dict[str, str] = {}
        for place, cell in enumerate(self.header):
            if (field := self._fields.get(_key(cell))) and field not in self._places:
                self.read(field, place)
            elif field and _key(self.headings[field]) == _key(cell):
                raise BadFile(Remark(self._start, _text(cell), "Two columns have this name."))
        self._filled: set[int] = set()
        if missing := [columns[field][0] for field in required if field not in self.headings]:
            raise BadFile(f"The file has no column named {' or '.join(missing)}.")

    def rank(self, line: Sequence[str]) -> tuple[int, ...]:
        """Return how well a row would do as the header."""
        return (len(set(map(self._fields.get, map(_key, line[:MAX_COLUMNS]))) - {None}),)

    def _note_on_tabs(self, tabs: list[Lines], known: int) -> str:
        """Say so if a workbook has other tabs with half as many `known` headings, or more."""
        others = [tab for tab in tabs if tab is not self._lines]
        if not any(0 < known <= 2 * self.rank(line)[0] for tab in others for line in _top(tab)):
            return ""
        return (
            f"Only tab {tabs.index(self._lines) + 1} was read, though another has such columns. "
            "Save each tab as a file of its own."
        )

    def read(self, field: str, place: int) -> None:
        self._places[field], self.headings[field] = place, _text(self.header[place])

    def ignore(self, fields: Collection[str]) -> None:
        """Stop reading these fields, so that their columns are reported as not read."""
        for field in fields:
            self._places.pop(field, None)
            self.headings.pop(field, None)

    def read_others(self) -> list[str]:
        """Read every other column that has a heading too, and return their fields."""
        places = [n for n, cell in enumerate(self.header) if _text(cell)]
        others = {f"column{n}": n for n in places if n not in self._places.values()}
        for field, place in others.items():
            self.read(field, place)
        return list(others)

    def __iter__(self) -> Iterator[Row]:
        width, places, problems, number = len(self.header), self._places.items(), [], 0
        try:
            for number, line in enumerate(self._lines(), 1):
                if number <= self._start or line == self.header:
                    continue
                if not self._is_workbook and any(map(_text, line[width:])):
                    message = "It has more cells than the header. Put text with commas in quotes."
                    problems.append(Remark(number, "", message))
                    continue
                self._filled.update([n for n, cell in enumerate(line) if cell and cell.strip()])
                row = Row({field: _text(line[n]) for field, n in places if n < len(line)})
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

    def unread(self) -> list[str]:
        """Return the names of the columns with values that the rows left out."""
        return [self.name_of(n) for n in sorted(self._filled - set(self._places.values()))]

    def notes(self) -> list[str]:
        """Return how the file was decoded, and which columns with values the rows left out."""
        unread = self.unread()
        listed = unread and f"Columns that were not read: {', '.join(unread)}."
        return [note for note in (self._tabs_note, self._encoding_note, listed) if note]

    def name_of(self, place: int) -> str:
        heading = _text(self.header[place]) if place < len(self.header) else ""
        return heading or f"column {_letters(place)} (no heading)"


def _letters(place: int) -> str:
    return (_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def _key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def _text(cell: str) -> str:
    if not cell:
        return cell
    text = UNPRINTABLE.sub("", unicodedata.normalize("NFC", cell))
    if text.startswith("'") and FORMULA.match(text):  # as exports guard it
        text = text[1:]
    return text.strip()


def _top(lines: Lines) -> Iterator[list[str]]:
    try:
        yield from islice(lines(), HEADER_WITHIN)
    except csv.Error:  # not this delimiter, or a fault that reading the rows will name
        return


def _texts(data: bytes, encoding: str) -> tuple[list[Lines], str]:
    """Return a text file split at each usual delimiter, and any note on its encoding."""
    codec, note = encodings.choose(data, encoding)
    return [partial(_split, data, codec, delimiter) for delimiter in ",;\t|"], note


def _sheets(data: bytes) -> tuple[list[Lines], str]:
    try:
        sheets = capped.run("catalog.transfer.workbooks.sheets", data).split(b"\0")
    except capped.Unreadable as error:
        raise BadFile(str(error)) from error
    except capped.TooLarge as error:
        raise BadFile(WORKBOOK_TOO_LARGE) from error
    return [partial(_split, sheet, "utf-8", ",") for sheet in sheets], ""


def _split(data: bytes, codec: str, delimiter: str) -> Iterable[list[str]]:
    text = io.TextIOWrapper(io.BytesIO(data), codec)
    return csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
