"""HS codes and countries of origin. Shopify has them by variant, and the shop by product."""

import re

from django_countries import countries

from catalog.facts.origin import country_code
from catalog.models.customs import HS_CODE, compact_hs_code
from catalog.transfer.cells import Cells
from catalog.transfer.entries import ProductEntry
from catalog.transfer.remarks import quoted
from catalog.transfer.tables import Row

COLUMNS = {
    "hs_code": ["Variant HS Code", "HS Code", "Harmonized System Code"],
    "made_in": ["Variant Country of Origin", "COO", "Country of origin"],
}
SAVED_AS_A_NUMBER = re.compile(r"(?<=^\d{6})[.,]0+$|(?<=^\d{8})[.,]0+$|(?<=^\d{10})[.,]0+$")


def _hs_code(text: str) -> str:
    code = compact_hs_code(SAVED_AS_A_NUMBER.sub("", text.lstrip("'")))
    return code if HS_CODE.match(code) else ""


def _country(text: str) -> str:
    return (text.isalpha() and countries.alpha2(text)) or country_code(text)


READERS = {"hs_code": (_hs_code, "HS code of 6 to 10 digits"), "made_in": (_country, "country")}


def read(entry: ProductEntry, cells: Cells, row: Row) -> None:
    """Give the product a row's code and country. An empty cell changes nothing."""
    for field, (parse, what) in READERS.items():
        if not (text := row[field]):
            continue
        if not (value := parse(text)):
            cells.adjusted_once(row.number, field, f"{quoted(text)} is no {what}; it is left out.")
        elif (first := entry.fields.setdefault(field, value)) != value:
            cells.adjusted_once(
                row.number, field, f"{entry.slug} keeps one for all sizes: {first}."
            )
