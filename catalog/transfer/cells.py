"""A product file's cells as values, with a remark for each that is wrong or had to be adjusted."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cached_property, partial
from sys import intern

from catalog import normalize
from catalog.services.tax_classes import tax_classes
from catalog.transfer.remarks import BadFile, Remark, quoted
from catalog.transfer.tables import Row, Table
from shop import money, numbers
from shop.current import get_shop

MAX_COUNT = 10**9
PRICES = ("price", "compare_at", "cost", "regular_price", "sale_price")
# A spreadsheet saves TRUE and FALSE in its own language.
YES = "true yes y 1 wahr vrai verdadero vero waar verdadeiro sant sand prawda"
NO = "false no n 0 falsch faux falso onwaar falskt falsk usann fałsz"
FLAGS = dict.fromkeys(YES.split(), True) | dict.fromkeys(NO.split(), False)
NO_FRACTION = re.compile(r"(?<=^[01])([.,]0+)?(e\+00)?$")
THREE_DIGITS = re.compile(r"[.,]\d{3}")
SHORTENED_CODE = re.compile(r"\d[.,]\d+E\+\d+")
BARCODE_KIND = re.compile(r"^[A-Za-z][\w-]*:")
ADDRESS = re.compile(r"https?://\S.{0,1990}", re.I)


class Cells:
    """Reads a table's cells as values, and collects the remarks on them."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.currency = get_shop().currency
        #: The fields that hold amounts of another currency than the shop's.
        self.currencies: dict[str, str] = {}
        self.problems: list[Remark] = []
        self.adjustments: list[Remark] = []
        #: What the report should say first, about the file as a whole.
        self.notes: list[str] = []
        self._said: set[str] = set()

    def __iter__(self) -> Iterator[Row]:
        try:
            yield from self.table
        except BadFile as error:
            self.problems += error.problems

    def has(self, field: str) -> bool:
        return field in self.table.headings

    def _remark(self, row: int, field: str, message: str) -> Remark:
        return Remark(row, self.table.headings.get(field, ""), message)

    def refuse(self, row: int, field: str, message: str) -> None:
        self.problems.append(self._remark(row, field, message))

    def adjusted(self, row: int, field: str, message: str) -> None:
        self.adjustments.append(self._remark(row, field, message))

    def adjusted_once(self, row: int, field: str, message: str) -> None:
        """Note an adjustment that many rows may share, at the first of them."""
        if message not in self._said:
            self._said.add(message)
            self.adjusted(row, field, message)

    def text(self, row: Row, field: str, longest: int = 255) -> str:
        text = " ".join(row[field].split())
        if len(text) > longest:
            self.refuse(row.number, field, f"This is longer than {longest} characters.")
        return intern(text[:longest])  # sizes, colours and brands repeat down a long file

    def code(self, row: Row, field: str) -> str | None:
        """Return a SKU or barcode, less the apostrophe that stops a spreadsheet rounding it."""
        code = self.text(row, field).lstrip("'")
        if SHORTENED_CODE.fullmatch(code):
            self.adjusted(row.number, field, f"A spreadsheet rounded it to {code}; it is left out.")
            return None
        return code if self.has(field) else None

    def barcode(self, row: Row) -> str | None:
        """Return the barcode, or the first of a list such as "upc:012345678905; ean:…"."""
        if row["barcode"] or not self.has("barcodes"):
            return self.code(row, "barcode")
        listed = [part for part in re.split(r"(?<!\\);", row["barcodes"]) if part.strip()] or [""]
        code = re.sub(r"\\(.)", r"\1", BARCODE_KIND.sub("", listed[0].lstrip("' ")))
        if len(listed) > 1:
            self.adjusted(row.number, "barcodes", f"A variant keeps one: {quoted(code.strip())}.")
        first = Row(barcodes=code)
        first.number = row.number
        return self.code(first, "barcodes")

    def tax_class_id(self, name: str) -> int | None:
        """Return the id of the shop's tax class of that name. An import makes none."""
        return self._tax_classes.get(normalize.name_key(name))

    @cached_property
    def _tax_classes(self) -> dict[str, int]:
        return {normalize.name_key(row.name): pk for pk, row in tax_classes().items()}

    def flag(self, row: Row, field: str, **words: bool) -> bool | None:
        text = NO_FRACTION.sub("", row[field].casefold())
        value = words.get(text, FLAGS.get(text))
        if text and value is None:
            choices = " or ".join(words or ("true", "false"))
            self.refuse(row.number, field, f"{quoted(row[field])} is not {choices}.")
        return value

    def address(self, row: Row, field: str, url: str) -> str:
        url = f"https:{url}" if url.startswith("//") else url
        if url and not ADDRESS.fullmatch(url):
            self.adjusted(row.number, field, f"{quoted(url)} is no web address; it is left out.")
            return ""
        return url

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """Return the decimal marks that the file's prices show beyond doubt."""
        marks: set[str] = set()
        try:
            for row in self.table:
                for field in (*PRICES, *self.currencies):
                    marks.update(re.findall(r"([.,])\d\d?(?!\d)", row[field]))
        except BadFile:  # named by the main pass
            pass
        return marks

    def number(self, row: Row, field: str) -> Decimal | None:
        if not row[field]:
            return None
        try:
            return self._parse(unicodedata.normalize("NFKC", row[field]), field)
        except numbers.AmbiguousNumber as error:
            self.refuse(row.number, field, error.messages[0])
        except numbers.NotANumber:
            what = f"an amount in {currency}" if (currency := self._currency(field)) else "a number"
            self.refuse(row.number, field, f"{quoted(row[field])} is not {what}.")
        return None

    def _currency(self, field: str) -> str:
        """Return the currency of a field's amounts, or nothing if it holds none."""
        return self.currency if field in PRICES else self.currencies.get(field, "")

    def _parse(self, text: str, field: str) -> Decimal:
        amount = partial(numbers.parse_amount, currency=(currency := self._currency(field)))
        parse: Callable[..., Decimal] = amount if currency else numbers.parse_number
        # The file's habit takes a pass of its own, so it is looked for only where it matters.
        if THREE_DIGITS.search(text) and len(self._decimal_marks) == 1:
            return parse(text, decimal_marks="".join(self._decimal_marks))
        return parse(text)

    def amount(self, row: Row, field: str) -> int | None:
        if (value := self.number(row, field)) is None:
            return None
        if not 0 <= value <= money.MAX_AMOUNT:
            self.refuse(
                row.number, field, f"{value} is {'negative' if value < 0 else 'too large'}."
            )
            return None
        currency = self._currency(field)
        minor = money.to_minor(value, currency)
        if abs((kept := money.to_major(minor, currency)) - value) > Decimal("1e-9"):
            self.adjusted(row.number, field, f"{value} is rounded to {kept}.")
        return minor

    def count(self, row: Row, field: str) -> int | None:
        if (value := self.number(row, field)) is None:
            return None
        if abs(value) > MAX_COUNT or value % 1:
            self.refuse(
                row.number,
                field,
                f"{value} is {'too large' if abs(value) > MAX_COUNT else 'not whole'}.",
            )
            return None
        return int(value)

    def grams(self, row: Row, field: str, each: str = "1") -> int:
        grams = (self.number(row, field) or 0) * Decimal(each)
        if not 0 <= grams <= MAX_COUNT:
            self.refuse(row.number, field, f"{quoted(row[field])} is not a possible weight.")
            return 0
        return money.rounded(grams)
