"""The lines of a supplier's sheet: one for each article, colour and size."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from catalog import normalize
from catalog.services import bookings, stock
from catalog.suppliers import columns
from catalog.suppliers.columns import ACROSS, IDENTITY, Sheet, key
from catalog.transfer.cells import Cells
from catalog.transfer.remarks import BadFile, quoted
from catalog.transfer.tables import Row

TEXTS = ("name", "color", "size", "brand", "category", "gender", "fabric")
#: What a row leaves empty because the row above says it, as merged cells do.
CARRIED = ("name", "cost", "price", "brand", "category", "gender", "fabric", "description")
TOTAL = re.compile(r"(grand |sub ?)?(tot|total[ei]?|totaux|summe|gesamt\w*|suma)\b.{0,20}")
CHARGE = re.compile(
    r"((spese|contributo|frais|gastos)( d[ie])? )?"
    r"(shipping|freight|carriage|delivery|postage|packing|packaging|handling|insurance|discount"
    r"|trasporto|spedizione|imballo|incasso|bollo|sconto|port|transport|livraison|emballage|remise"
    r"|versand|fracht|porto|verpackung|rabatt|envio|portes|transporte|descuento)"
    r"(s?kosten| (costs?|charges?|fees?))?( (and|e|et|und|y) .*)?"
)
SIZE_RUN = re.compile(r"[^-/,]{1,4}([-/,] ?[^-/,]{1,4}){2,}")
UNITS = re.compile(r"(?<=\d) ?(pcs?|pz|stk?|uds?|x)\.?$", re.I)
SIZE_MARK = re.compile(r"^(?:tg|gr|t)\.? ?(?=\d\d$)", re.I)
NOTHING = re.compile(r"[-–—/]+|n/a", re.I)


@dataclass
class Line:
    row: int
    quantity: int = 0
    article: str = ""
    sku: str = ""
    barcode: str = ""
    name: str = ""
    color: str = ""
    size: str = ""
    cost: int | None = None
    price: int | None = None
    brand: str = ""
    category: str = ""
    gender: str = ""
    fabric: str = ""
    description: str = ""

    def __post_init__(self) -> None:
        plain = unicodedata.normalize("NFKC", self.size) if self.size.isdecimal() else self.size
        self.size = normalize.size_label(plain)

    @property
    def title(self) -> str:
        return self.name or self.article or self.sku or self.barcode

    @property
    def piece(self) -> str:
        """What the lines of one piece have in common."""
        return key(self.article or self.title)

    @property
    def item(self) -> tuple[str, str, str]:
        """What names this line from one sheet to the next."""
        size = self.size.casefold()[:255]
        return self.piece, key(self.color), key(self.sku) or size or self.barcode


def read(sheet: Sheet, cells: Cells) -> list[Line]:
    """Return the sheet's lines, and leave in `cells` what is wrong with them."""
    lines = list(islice(_Reader(sheet, cells), bookings.MAX_LINES + 1))
    if len(lines) > bookings.MAX_LINES:
        raise BadFile(f"The sheet has over {bookings.MAX_LINES:,} lines. Split it in two.")
    if not (lines or cells.problems):
        raise BadFile("The sheet has no pieces under its header.")
    return lines


def _is_total(said: list[str], *, has_size: bool) -> bool:
    """A careless total adds up the sizes too, while a “Total look” in one size is a piece."""
    label = columns.words(said[0])
    is_alone = len(said) == 1 or (len(said) == 2 and has_size and " " not in label)
    return is_alone and bool(TOTAL.fullmatch(label))


class _Reader:
    def __init__(self, sheet: Sheet, cells: Cells) -> None:
        self.cells, self.headings = cells, sheet.headings
        across = (column for column in sheet.columns if column.meaning == ACROSS)
        #: The size that each field holds the quantity of.
        self.sizes = {
            column.field: columns.size_of(sheet.headings[column.field]) for column in across
        }
        self.above: Line | None = None

    def __iter__(self) -> Iterator[Line]:
        for row in self.cells:
            row.update({field: "" for field, text in row.items() if NOTHING.fullmatch(text)})
            if not any(row.values()):
                continue
            if self._is_header(row):  # a later block can have another run of sizes
                self.sizes = {field: columns.size_of(row[field]) for field in self.sizes}
                self.above = None
            elif self._is_piece(row):
                self.above = line = self._line(row)
                yield from self._across(row, line) if self.sizes else [line]
            else:
                first = quoted(next(filter(None, row.values())))
                self.cells.adjusted(row.number, "", f"{first} is no piece, so it is left out.")

    def _is_header(self, row: Row) -> bool:
        return any(row[field] and row[field] == self.headings.get(field) for field in IDENTITY)

    def _is_piece(self, row: Row) -> bool:
        """Tell a piece from a total, a charge for carriage, a section's title or a note."""
        said = [row[field] for field in (*IDENTITY, "color", "size") if row[field]]
        if not said or _is_total(said, has_size=bool(row["size"])):
            return False
        if not (row["size"] or row["color"]) and CHARGE.fullmatch(columns.words(row["name"])):
            return any(row[field] for field in self.sizes)
        if not (self.above or any(row[field] for field in IDENTITY)):
            self.cells.refuse(row.number, "", "It has no article code, name, SKU or barcode.")
        figures = (*self.sizes, "quantity", "cost", "price")
        has_figures = any(map(self.cells.has, figures))
        return len(said) > 1 or not has_figures or any(row[field] for field in figures)

    def _line(self, row: Row) -> Line:
        cells, above = self.cells, self.above
        if SIZE_RUN.fullmatch(row["size"]):
            cells.refuse(
                row.number, "size", f"{quoted(row['size'])} is several sizes. Give each a row."
            )
        row["size"] = SIZE_MARK.sub("", row["size"])
        line = Line(
            row.number,
            self._quantity(row, "quantity"),
            **{field: cells.code(row, field) or "" for field in ("article", "sku", "barcode")},
            **{field: cells.text(row, field) for field in TEXTS},
            cost=cells.amount(row, "cost"),
            price=cells.amount(row, "price"),
            description=row["description"],
        )
        if not above:
            return line
        if not (line.article or line.name) and (line.size or line.color):
            color = line.color or above.color
            line = replace(line, article=above.article, name=above.name, color=color)
        if line.piece != above.piece:
            return line
        empty = (field for field in CARRIED if getattr(line, field) in ("", None))
        return replace(line, **{field: getattr(above, field) for field in empty})

    def _quantity(self, row: Row, field: str) -> int:
        row[field] = UNITS.sub("", row[field])
        count = self.cells.count(row, field) or 0
        if not 0 <= count <= stock.MAX_UNITS:
            self.cells.refuse(row.number, field, f"{count} cannot have been delivered.")
            return 0
        return count

    def _across(self, row: Row, line: Line) -> Iterator[Line]:
        """Yield a line for each size that the row has any of. One code cannot name them all."""
        counts = {field: n for field in self.sizes if (n := self._quantity(row, field))}
        if not counts:
            self.cells.adjusted(row.number, "", "It has no quantity, so it is left out.")
        elif row["quantity"] and line.quantity != sum(counts.values()):
            message = f"The sizes add up to {sum(counts.values())}, and not to {line.quantity}."
            self.cells.refuse(row.number, "quantity", message)
        article = line.article or line.sku
        barcode = line.barcode if len(counts) == 1 else ""
        for field, count in counts.items():
            if not (size := self.sizes[field][:255]):
                self.cells.refuse(row.number, field, "A quantity stands under no size.")
            yield replace(line, article=article, sku="", barcode=barcode, size=size, quantity=count)
