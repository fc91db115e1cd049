"""What the columns of a supplier's sheet mean: as remembered, as chosen, or else guessed."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from typing import IO

from babel.numbers import is_currency

from catalog import normalize
from catalog.transfer.remarks import BadFile
from catalog.transfer.tables import Row, Table
from shop import markets, numbers
from shop.folding import fold

#: Any number of columns may have this meaning. Each one's heading is a size.
ACROSS = "sizes"
MEANINGS = {
    "article": "Article code",
    "name": "Name",
    "color": "Colour",
    "size": "Size",
    "quantity": "Quantity",
    ACROSS: "Quantity of this size",
    "cost": "Cost to you",
    "price": "Selling price",
    "sku": "SKU of one size",
    "barcode": "Barcode",
    "brand": "Brand",
    "category": "Category",
    "gender": "Women or men",
    "fabric": "Fabric",
    "description": "Description",
}
IDENTITY = ("article", "name", "sku", "barcode")
MAX_COLUMNS, MAX_SAMPLES, SAMPLE_ROWS = 200, 3, 50
SIZE_PREFIX = re.compile(r"^(?:size|taglia|taille|talla|größe|tg|gr|t)(?:[.\s]+|(?=\d))", re.I)
OTHER_SIZES = re.compile(r"t\.?u\.?|uni(?:ca)?|\d\d?[/-]\d\d?|\d\d?[AMY]|W\d\d ?L\d\d", re.I)
SUMS = re.compile(r"\b(?:tot|totale?|importo|amount|value|montant|summe|betrag|gesamt|importe)\b")
CODES = re.compile(r"\b(?:code|cod|codice|codigo|no|nr|number|id)\b")
DELIVERED = re.compile(
    r"\b(?:delivered|shipped|consegnat|spedit|livre|expedie|geliefert|liefermenge|entregad|servid)"
)
NOT_HERE = re.compile(
    r"\b(?:to be|not|open|(?:back)?order|ordin|residu|commande|reliquat"
    r"|bestell|offen|pedid|pendiente)"
)
COUNT = re.compile(r"\d+(?:[.,]0+)?(?: ?[a-z]+\.?)?|\W+", re.I)
CURRENCY = re.compile(r"\b[A-Z]{3}\b|[$£€¥]")
AMOUNTS = ("cost", "price")
#: What a price's heading may mean if it does not say whose price it is, the likelier first.
VAGUE = {"charged": ("cost", "price"), "amount": ("price", "cost")}


def words(text: str) -> str:
    """Return a heading or a code as it is compared: "Q.tà" is "q ta"."""
    return " ".join(re.split(r"[\W_]+", fold(text))).strip()


def key(text: str) -> str:
    return words(text).replace(" ", "")[:255] or text[:255]


@cache
def _headings() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("headings.toml").read_text())


@cache
def _readings() -> list[tuple[int, str, int, str, str]]:
    """Return each known heading: its meaning's place, that meaning, its rank, itself, its key."""
    return [
        (order, meaning, rank, name, key(name))
        for order, (meaning, names) in enumerate(_headings().items(), 1)
        for rank, name in enumerate(names)
    ]


@cache
def _known() -> dict[str, str]:
    return {known: meaning for _, meaning, _, _, known in _readings()}


def size_of(heading: str) -> str:
    """Return the size that a column is headed by: "42" for "Tg. 42"."""
    return SIZE_PREFIX.sub("", heading) or heading


def _is_size(heading: str) -> bool:
    label = normalize.size_label(size_of(heading))
    on_scale = normalize.is_size(label) or (normalize.is_on_scale(label) and len(label) < 8)
    return bool(on_scale or OTHER_SIZES.fullmatch(label))


def _foreign_currency(heading: str) -> str:
    """Return the sign or code of a currency in a heading, unless that is the shop's own."""
    for sign in CURRENCY.findall(heading):
        if not sign.isalpha() or is_currency(sign):
            try:
                numbers.parse_amount(f"{sign}1", markets.home().currency)
            except numbers.NotANumber:
                return sign
    return ""


@dataclass
class Column:
    place: int
    heading: str
    #: Names it from one sheet to the next, wherever it stands.
    key: str
    meaning: str = ""
    samples: list[str] = field(default_factory=list)

    @property
    def field(self) -> str:
        return f"size{self.place}" if self.meaning == ACROSS else self.meaning


class Sheet(Table):
    """A table whose headings are not known beforehand. `chosen` gives meanings by column key."""

    def __init__(self, file: IO[bytes], chosen: Mapping[str, str], *, encoding: str = "") -> None:
        self._chosen = {name for name, meaning in chosen.items() if meaning not in ("", ACROSS)}
        super().__init__(file, {}, encoding=encoding)
        self.columns = list(self._sampled())
        if len(self.columns) > MAX_COLUMNS:
            raise BadFile(f"The sheet has over {MAX_COLUMNS} columns.")
        for column in self.columns:
            column.meaning = chosen.get(column.key, "")
        _guess([column for column in self.columns if column.key not in chosen], self.columns)
        for column in self.columns:
            if column.meaning:
                self.read(column.field, column.place)

    def rank(self, line: Sequence[str]) -> tuple[int, ...]:
        """Prefer the row with most headings that are known, and then the fullest."""
        cells = [cell for cell in line[:MAX_COLUMNS] if cell.strip()]
        known = {key(cell) for cell in cells} & (_known().keys() | self._chosen)
        return len(known) if len(known) > 1 else 0, len(cells)

    def _sampled(self) -> Iterator[Column]:
        """Yield the columns that have a heading or a value, each with its first values."""
        for place in range(len(self.header)):
            self.read(str(place), place)
        rows: list[Row] = []
        with suppress(BadFile):  # reading the rows will name the fault
            rows += islice(self, SAMPLE_ROWS)
        named, seen = dict(self.headings), Counter[str]()
        self.ignore(named)
        for place in range(len(self.header)):
            values = list(dict.fromkeys(filter(None, (row[str(place)] for row in rows))))
            if named[str(place)] or values:
                heading = " ".join(self.name_of(place).split())[:255]
                seen[name := key(heading)] += 1
                name += f"#{seen[name]}" if seen[name] > 1 else ""
                yield Column(place, heading, name, samples=values[:MAX_SAMPLES])

    def gaps(self) -> list[str]:
        """Return what must be put right in the columns' meanings before the rows can be read."""
        used = Counter(column.meaning for column in self.columns if column.meaning)
        found = [
            f"Only one column can be “{MEANINGS[meaning]}”."
            for meaning, count in used.items()
            if count > 1 and meaning != ACROSS
        ]
        if used.keys().isdisjoint(IDENTITY):
            found.append("Say which column holds the article code, name, SKU or barcode.")
        if used[ACROSS] and used["size"]:
            found.append("Sizes are either in one column or across several, but not both.")
        for column in self.columns:
            if column.meaning in AMOUNTS and (sign := _foreign_currency(column.heading)):
                found.append(f"“{column.heading}” is in {sign}. Leave it out, or convert it.")
        return found

    def doubts(self) -> list[str]:
        """Return a warning if a price that may be the supplier's own is read as the shop's."""
        by_meaning = {column.meaning: column for column in self.columns}
        price = by_meaning.get("price")
        if price and "cost" not in by_meaning and _known().get(key(price.heading)) in VAGUE:
            return [f"“{price.heading}” is read as your selling price. Is it the cost to you?"]
        return []


def _guess(open_columns: list[Column], every: list[Column]) -> None:
    """Give each meaning that no column has yet to the likeliest of the open columns."""
    taken = {column.meaning for column in every}
    for *_, meaning, n in sorted(_candidates(open_columns)):
        if meaning not in taken and not open_columns[n].meaning:
            open_columns[n].meaning = meaning
            taken.add(meaning)
    for column in open_columns:
        if column.meaning in VAGUE:
            column.meaning = next((each for each in VAGUE[column.meaning] if each not in taken), "")
            taken.add(column.meaning)
        elif column.meaning == "description" and "name" not in taken:
            column.meaning = "name"
        elif not column.meaning and "size" not in taken and _is_size(column.heading):
            column.meaning = ACROSS
    _tell_codes_apart(open_columns, {column.meaning: column for column in every})


def _candidates(columns: list[Column]) -> Iterator[tuple[int, int, int, str, int]]:
    """Yield each reading of each heading, after three figures that sort the likeliest first."""
    for n, column in enumerate(columns):
        heading, own = words(column.heading), key(column.heading)
        if _is_size(column.heading) or _foreign_currency(column.heading):
            continue
        for order, meaning, rank, name, known in _readings():
            if known == own:
                yield _lateness(column, meaning), 0, rank, meaning, n
            elif f" {name} " in f" {heading} " and _may_mean(heading, meaning):
                rank += bool(CODES.search(heading)) * 100
                yield _lateness(column, meaning), order, rank, meaning, n


def _lateness(column: Column, meaning: str) -> int:
    """Sort the quantity that was delivered before a plain one, and what was ordered after it."""
    if meaning != "quantity":
        return 0
    heading = words(column.heading)
    if NOT_HERE.search(heading) or not (
        column.samples and all(map(COUNT.fullmatch, column.samples))
    ):
        return 1 + (not column.samples)
    return -bool(DELIVERED.search(heading))


def _may_mean(heading: str, meaning: str) -> bool:
    """A line's total is no price, and a colour's code no article's."""
    if meaning == "article":
        return all(_known().get(word, meaning) == meaning for word in heading.split())
    return meaning == "quantity" or not SUMS.search(heading)


def _tell_codes_apart(open_columns: list[Column], by_meaning: dict[str, Column]) -> None:
    """Take a code that ends in its row's size for one size's SKU, and not the whole article's."""
    code, size = by_meaning.get("article"), by_meaning.get("size")
    if not (code in open_columns and code and size and "name" in by_meaning) or "sku" in by_meaning:
        return
    endings = {words(sample) for sample in size.samples}
    if code.samples and all(words(each).rpartition(" ")[2] in endings for each in code.samples):
        code.meaning = "sku"
