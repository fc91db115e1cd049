"""A product file's cells as values, with a remark for each that is wrong or had to be adjusted."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from sys import intern
from textwrap import shorten

from babel.numbers import get_currency_symbol

from catalog import money, shelf
from catalog.transfer.tables import BadFile, Remark, Row, Table

LARGEST_COUNT = 10**9
PRICES = ("price", "compare_at", "cost", "regular_price", "sale_price")
# A spreadsheet saves TRUE and FALSE in its own language.
YES = "true yes y 1 wahr vrai verdadero vero waar verdadeiro sant sand prawda"
NO = "false no n 0 falsch faux falso onwaar falskt falsk usann fałsz"
FLAGS = dict.fromkeys(YES.split(), True) | dict.fromkeys(NO.split(), False)
PLAIN = re.compile(r"-?(\d{1,15}([.,]\d{1,20})?|[.,]\d{1,20})([Ee][-+]?\d\d?)?")
AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}")
GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\1){0,4}\d{3}(?:(?!\1)[.,]\d{1,20})?")
SHORTENED_CODE = re.compile(r"\d[.,]\d+E\+\d+")
ADDRESS = re.compile(r"https?://\S.{0,1990}", re.I)


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 60 else shorten(text[:60], 60) + '…'}”"


class Cells:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.currency = shelf.shop().currency
        self.problems: list[Remark] = []
        self.adjustments: list[Remark] = []
        sign = re.escape(get_currency_symbol(self.currency, "en_US"))
        self._sign = re.compile(
            rf"{self.currency}|{sign}|{re.sub('^[A-Z]+(?=.*[^A-Z])', '', sign)}"
        )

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

    def text(self, row: Row, field: str, longest: int = 255) -> str:
        text = " ".join(row[field].split())
        if len(text) > longest:
            self.refuse(row.number, field, f"This is longer than {longest} characters.")
        return intern(text[:longest])  # sizes, colours and brands repeat down a long file

    def code(self, row: Row, field: str) -> str | None:
        """A SKU or barcode, without the apostrophe that keeps a spreadsheet from rounding it."""
        code = self.text(row, field).lstrip("'")
        if SHORTENED_CODE.fullmatch(code):
            self.adjusted(row.number, field, f"A spreadsheet rounded it to {code}; it is left out.")
            return None
        return code if self.has(field) else None

    def flag(self, row: Row, field: str, **words: bool) -> bool | None:
        text = row[field].casefold().removesuffix(".0")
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
        """Those that the file's prices show beyond doubt."""
        marks: set[str] = set()
        try:
            for row in self.table:
                for field in PRICES:
                    marks.update(re.findall(r"([.,])\d\d?(?!\d)", row[field]))
        except BadFile:  # named by the main pass
            pass
        return marks

    def number(self, row: Row, field: str) -> Decimal | None:
        text = " ".join(self._sign.sub("", row[field]).replace("−", "-").lstrip("'+").split())
        if not row[field]:
            return None
        if doubt := AMBIGUOUS.fullmatch(text):
            if len(self._decimal_marks) == 1:
                text = text if doubt[1] in self._decimal_marks else text.replace(doubt[1], "")
            elif field in PRICES and money.decimals(self.currency) in (0, 3):
                text = text if money.decimals(self.currency) else text.replace(doubt[1], "")
            else:
                whole = text.replace(doubt[1], "")
                message = f"{text} can be read two ways. Write {whole}, or {text}0 for a fraction."
                self.refuse(row.number, field, message)
                return None
        elif grouped := GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        if not PLAIN.fullmatch(text):
            what = f"an amount in {self.currency}" if field in PRICES else "a number"
            self.refuse(row.number, field, f"{quoted(row[field])} is not {what}.")
            return None
        return Decimal(text.replace(",", "."))

    def amount(self, row: Row, field: str) -> int | None:
        if (value := self.number(row, field)) is None:
            return None
        if not 0 <= value <= money.LARGEST:
            self.refuse(
                row.number, field, f"{value} is {'negative' if value < 0 else 'too large'}."
            )
            return None
        minor = money.to_minor(value, self.currency)
        if abs((kept := money.to_major(minor, self.currency)) - value) > Decimal("1e-9"):
            self.adjusted(row.number, field, f"{value} is rounded to {kept}.")
        return minor

    def count(self, row: Row, field: str) -> int | None:
        if (value := self.number(row, field)) is None:
            return None
        if abs(value) > LARGEST_COUNT or value % 1:
            self.refuse(
                row.number,
                field,
                f"{value} is {'too large' if abs(value) > LARGEST_COUNT else 'not whole'}.",
            )
            return None
        return int(value)

    def grams(self, row: Row, field: str, each: str = "1") -> int:
        grams = (self.number(row, field) or 0) * Decimal(each)
        if not 0 <= grams <= LARGEST_COUNT:
            self.refuse(row.number, field, f"{quoted(row[field])} is not a possible weight.")
            return 0
        return money.rounded(grams)
