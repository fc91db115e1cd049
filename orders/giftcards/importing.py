"""Bringing another shop's gift cards over with their balances."""

import hashlib
import re
from dataclasses import dataclass, field
from datetime import date
from typing import IO, Any, NamedTuple

from babel.numbers import is_currency
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from catalog import changes
from catalog.transfer.cells import Cells
from catalog.transfer.remarks import BadFile, Remark, quoted
from catalog.transfer.tables import Row, Table
from orders.giftcards import issuing
from orders.models import GiftCard, GiftCardMove
from shop import gift_codes, languages, money
from shop.current import get_shop
from webmcp.redact import HIDDEN

BATCH = 500
COLUMNS = {
    "id": ["Id", "Gift Card Id"],
    "code": ["Code", "Gift Card Code", "Card Number", "Number"],
    "tail": ["Last Characters", "Last Four Characters", "Masked Code"],
    "balance": ["Balance", "Current Balance", "Remaining Balance"],
    "currency": ["Currency"],
    "email": ["Email", "Customer Email", "Email Address"],
    "recipient": ["Recipient Email"],
    "expires_on": ["Expires On", "Expiration Date", "Expiry Date", "Expires"],
    "enabled": ["Enabled"],
    "disabled_at": ["Disabled At", "Deactivated At"],
    "note": ["Note"],
}
MASKED = re.compile(r"[•*·●…]|^[xX\s-]{6}")
SPREADSHEET_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+", re.I)
YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)")


class Entry(NamedTuple):
    row: int
    card: GiftCard
    note: str


@dataclass
class Report:
    adjustments: list[Remark] = field(default_factory=list)
    kept: int = 0
    mailed: int = 0
    unchanged: int = 0
    totals: dict[str, int] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        worth = ", ".join(money.display(n, currency) for currency, n in sorted(self.totals.items()))
        return (
            f"Gift cards: {self.kept} with their own codes, {self.mailed} with new codes by "
            f"e-mail, {self.unchanged} here already. New balances: {worth or 'none'}."
        )


def import_cards(
    *, file: IO[bytes], dry_run: bool = False, encoding: str = "", by: Any = None
) -> Report:
    """All or nothing. A card that is here already is left as it is. Raises `BadFile`."""
    cells = Cells(Table(file, COLUMNS, required=["balance"], encoding=encoding))
    if not any(map(cells.has, ("code", "tail", "id"))):
        raise BadFile("The file has no column named Code, Last Characters or Id.")
    entries: list[Entry] = []
    seen: dict[str, int] = {}
    for row in cells:
        if entry := _read(cells, row):
            entries.append(entry)
            names = filter(None, [entry.card.reference, entry.card.digest])
            if (first := min(seen.setdefault(name, row.number) for name in names)) != row.number:
                cells.refuse(row.number, "", f"This is the card of row {first} again.")
    if cells.problems:
        raise BadFile(*cells.problems)
    report = Report(sorted(cells.adjustments))
    with changes.changing():
        for start in range(0, len(entries), BATCH):
            new = _count(entries[start : start + BATCH], report)
            if not dry_run:
                _store(new, by)
        changes.touch(settings=bool(report.kept and not dry_run))  # for `hiding`
    return report


def _read(cells: Cells, row: Row) -> Entry | None:
    card = GiftCard(currency=row["currency"].upper() or get_shop().currency)
    if not is_currency(card.currency):
        cells.refuse(row.number, "currency", f"{quoted(row['currency'])} is not a currency's code.")
        return None
    if not row["balance"]:
        cells.refuse(row.number, "balance", "Give the balance, or 0.")
    cells.currencies["balance"] = card.currency
    card.balance, card.expires_on = cells.amount(row, "balance") or 0, _day(cells, row)
    card.email, card.language = _email(cells, row), languages.main()
    code = _code(cells, row)
    if row["disabled_at"] or cells.flag(row, "enabled") is False:
        why = "it is disabled"
    elif card.is_expired or not card.balance:
        why = "it has expired" if card.balance else "nothing is left on it"
    elif not (code or card.email):
        why = "it has no full code, and no address to send a new one to. Issue it when asked"
    else:
        if code:
            issuing.set_code(card, code)
        tail = gift_codes.tail(code or row["tail"] or row["code"])
        named = repr(row["id"].lstrip("'") or card.digest or (tail, card.email))
        card.reference = f"import-{hashlib.sha256(named.encode()).hexdigest()}"
        note = f"Was the card ending {tail}. " if tail and not code else ""
        return Entry(row.number, card, _without_code(note + row["note"], code)[:200].strip())
    cells.adjusted(row.number, "", f"Left out: {why}.")
    return None


def _without_code(note: str, code: str) -> str:
    if code and note:
        note = re.sub(r"[\W_]*".join(gift_codes.compact(code)), HIDDEN, note, flags=re.IGNORECASE)
    return gift_codes.PATTERN.sub(HIDDEN, note)


def _code(cells: Cells, row: Row) -> str:
    """Return the row's full code, if it has one. No remark repeats it."""
    text = row["code"].lstrip("'")
    length = len(gift_codes.compact(text))
    if MASKED.search(text) or length <= gift_codes.TAIL_LENGTH:
        return ""
    if SPREADSHEET_NUMBER.fullmatch(text):
        cells.refuse(row.number, "code", "A spreadsheet has rounded it. Save the column as text.")
    elif length > gift_codes.MAX_LENGTH:
        cells.refuse(row.number, "code", f"This is longer than {gift_codes.MAX_LENGTH} characters.")
    elif length < gift_codes.MIN_LENGTH:
        cells.adjusted(row.number, "code", "So short a code could be guessed, so it is not kept.")
        return ""
    return text


def _email(cells: Cells, row: Row) -> str:
    column = "recipient" if row["recipient"] else "email"
    if address := cells.text(row, column, 254).lower():
        try:
            validate_email(address)
        except ValidationError:
            cells.refuse(row.number, column, f"{quoted(address)} is not an e-mail address.")
    return address


def _day(cells: Cells, row: Row) -> date | None:
    """Return the last day, unless the file could mean two."""
    if (text := row["expires_on"]).casefold() in ("", "never"):
        return None
    readings = set()
    if found := YEAR_FIRST.match(text):
        readings = {tuple(map(int, found.groups()))}
    elif found := YEAR_LAST.match(text):
        one, other, year = int(found[1]), int(found[3]), int(found[4])
        orders = [(other, one)] if found[2] == "." else [(other, one), (one, other)]
        readings = {(year, month, day) for month, day in orders if month <= 12}
    try:
        [reading] = readings
        return date(*reading)
    except ValueError:
        message = f"{quoted(text)} is not one certain day. Write it as 2030-12-31."
        cells.refuse(row.number, "expires_on", message)
        return None


def _count(entries: list[Entry], report: Report) -> list[Entry]:
    """Return the entries that the shop does not have, and add them all to the report."""
    references = [entry.card.reference for entry in entries]
    digests = [entry.card.digest for entry in entries if entry.card.digest]
    known = {
        *GiftCard.objects.filter(reference__in=references).values_list("reference", flat=True),
        *GiftCard.objects.filter(digest__in=digests).values_list("digest", flat=True),
    }
    new = [entry for entry in entries if not known & {entry.card.reference, entry.card.digest}]
    report.unchanged += len(entries) - len(new)
    for _, card, _ in new:
        report.kept += bool(card.digest)
        report.mailed += not card.digest
        report.totals[card.currency] = report.totals.get(card.currency, 0) + card.balance
    return new


def _store(entries: list[Entry], by: Any) -> None:
    codes = [(card, issuing.set_code(card)) for _, card, _ in entries if not card.digest]
    issuing.note_first()
    GiftCard.objects.bulk_create(entry.card for entry in entries)
    reason = GiftCardMove.Reason.IMPORTED
    GiftCardMove.objects.bulk_create(
        GiftCardMove(card=card, change=card.balance, reason=reason, note=note, by=by)
        for _, card, note in entries
    )
    for card, code in codes:
        issuing.announce(card, code)
