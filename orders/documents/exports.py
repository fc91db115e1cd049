"""Spreadsheets for the accountant. Each yields its headings, then its rows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, Greatest

from orders.documents import figures, ledger
from orders.documents.figures import Rate
from orders.documents.ledger import Entry, Period
from orders.models import Document, GiftCardMove, Method
from orders.models.documents import Kind
from orders.models.orders import in_shop_currency
from shop import money
from webmcp.spreadsheets import Code

Rows = Iterator[list[Any]]
AMOUNTS = ("Net", "Tax", "Total")
BUYER = {
    "company": "Company",
    "full_name": "Name",
    "tax_number": "Partita IVA",
    "fiscal_code": "Codice fiscale",
    "sdi_code": "SDI code",
    "pec": "PEC",
    "street": "Street",
    "zip_code": "Postcode",
    "city": "City",
    "state": "Province",
    "country": "Country",
    "email": "E-mail",
}


class Part(NamedTuple):
    """What an entry comes to at one rate, with its sign. Money that is no sale has only a total."""

    rate: Rate | None
    amounts: tuple[int | None, int | None, int]
    in_shop_currency: tuple[int | None, int | None, int]


def parts_of(entry: Entry) -> Iterator[Part]:
    """Yield an entry's parts. Base and tax are converted apart, as its document has them."""

    def converted(amount: int) -> int:
        currency, rate = entry.order["currency"], entry.order["exchange_rate"]
        return entry.sign * in_shop_currency(amount, currency, rate)

    if entry.rates is None:
        own, shops = entry.sign * entry.amount, converted(entry.amount)
        yield Part(None, (None, None, own), (None, None, shops))
    for rate in entry.rates or ():
        base, tax = entry.sign * rate["base"], entry.sign * rate["tax"]
        earlier = [each for each in entry.before if each["percent"] == rate["percent"]]
        had_base, had_tax = sum(e["base"] for e in earlier), sum(e["tax"] for e in earlier)
        shop_base = converted(had_base + rate["base"]) - converted(had_base)
        shop_tax = converted(had_tax + rate["tax"]) - converted(had_tax)
        yield Part(rate, (base, tax, base + tax), (shop_base, shop_tax, shop_base + shop_tax))


def _major(amounts: Any, currency: str) -> list[Any]:
    return ["" if amount is None else money.to_major(amount, currency) for amount in amounts]


def _percent(percent: str | None) -> Any:
    return "" if percent is None else Decimal(percent)


def _yes(flag: Any) -> str:
    return "Yes" if flag else ""


def payments(period: Period, currency: str) -> Rows:
    """Yield a row for each rate of each payment and refund. Refunds are negative."""
    yield [
        *("Date", "Time", "Type", "Order", "Document", "Country", "Region", "Rate", "Export"),
        *("Currency", *AMOUNTS, "Exchange rate", *(f"{name} in {currency}" for name in AMOUNTS)),
        *("Method", "Reference", "Status", "Gift cards sold", "By gift card or credit"),
        "Part in cash",
    ]
    for entry in ledger.entries(period):
        at, order = entry.at.astimezone(period.zone), entry.order
        # These two are on the entry's first row only.
        by_cards, in_cash = entry.sign * entry.by_cards or None, entry.cash_part
        for rate, amounts, converted in parts_of(entry):
            sold = amounts[2] if rate and rate.get("gift_cards") else None
            if sold:  # it is a sale when it is spent
                amounts = converted = (None, None, 0)
            yield [
                *(f"{at:%Y-%m-%d}", f"{at:%H:%M}", entry.kind, order["number"]),
                *(Code(entry.document), order["country"], Code(order["state"])),
                *((_percent(rate["percent"]), _yes(rate["exported"])) if rate else ("", "")),
                *(order["currency"], *_major(amounts, order["currency"])),
                Decimal(f"{order['exchange_rate'].normalize():f}"),
                *_major(converted, currency),
                *(Method(entry.method).label, Code(entry.reference), entry.status),
                *_major((sold, by_cards, in_cash), order["currency"]),
            ]
            by_cards = in_cash = None


def takings(period: Period, currency: str) -> Rows:
    """Yield each day's sales less its refunds, by country and rate, in the shop's currency."""
    columns = ("Sales", "Refunds", "Total", "Net", "Tax", "Of the total, invoice asked for")
    yield ["Date", "Country", "Rate", "Export", "Currency", *columns]

    def day_of(entry: Entry) -> date:
        return entry.at.astimezone(period.zone).date()

    for day, entries in groupby(ledger.entries(period), key=day_of):
        sums: dict[tuple[str, str, bool], Counter[int]] = defaultdict(Counter)
        for entry in entries:
            for rate, _, (net, tax, total) in parts_of(entry):
                if rate and not rate.get("gift_cards"):
                    sides = (total, 0) if entry.sign > 0 else (0, total)
                    cells = (*sides, total, net or 0, tax or 0, total * entry.invoice_asked)
                    key = (entry.order["country"], rate["percent"] or "", rate["exported"])
                    sums[key].update(dict(enumerate(cells)))
        for (country, percent, exported), own in sorted(sums.items()):
            amounts = _major((own[n] for n in range(len(columns))), currency)
            yield [f"{day}", country, _percent(percent or None), _yes(exported), currency, *amounts]


def invoice_requests(period: Period, currency: str) -> Rows:
    """Yield a row for each line of the receipts whose buyers asked for an invoice.

    Details given or corrected later move an order's receipts to the period in which that was.
    """
    yield [
        *("Date", "Type", "Receipt", "Corrects", "Order", *BUYER.values()),
        *("Description", "SKU", "Quantity", "Rate", "Export", "Currency", *AMOUNTS),
        *("Exchange rate", "Method", "Amended by"),
    ]
    for receipt in _requested(period).iterator(ledger.BATCH):
        content, sign = receipt.content, -1 if receipt.is_credit else 1
        buyer = (receipt.amended_content or content)["buyer"]
        start = [
            *(content["paid_on"], "Credit note" if receipt.is_credit else "Invoice"),
            *(Code(receipt.number), Code(content.get("corrects", {}).get("number", ""))),
            *(content["order"]["number"], *(Code(buyer[name]) for name in BUYER)),
        ]
        exported = _yes(any(rate["exported"] for rate in content["rates"]))
        for line in content["lines"]:
            amounts = (sign * line["net"], sign * line["tax"], sign * (line["net"] + line["tax"]))
            yield [
                *(*start, _description(line), Code(line.get("sku", "")), line["quantity"]),
                *(_percent(line["percent"]), exported, content["currency"]),
                *_major(amounts, content["currency"]),
                Decimal(content["exchange_rate"]),
                Method(content["order"]["payment_method"]).label,
                Code(receipt.amended_by or ""),
            ]


def _requested(period: Period) -> QuerySet[Any]:
    """Return the receipts that need an invoice, each with its order's latest change of buyer."""
    latest = Document.objects.filter(order=OuterRef("order"), content__rebilled=True).reverse()[:1]
    receipts = Document.objects.filter(kind__in=[Kind.RECEIPT, Kind.REFUND_RECEIPT]).annotate(
        amended_by=Subquery(latest.values("number")),
        amended_content=Subquery(latest.values("content")),
        due_at=Greatest("paid_at", Coalesce(Subquery(latest.values("recorded_at")), "paid_at")),
    )
    asked = Q(content__buyer__asked=True) | Q(amended_by__isnull=False)
    return (
        receipts.exclude(number="").filter(asked, period.covers("due_at")).order_by("paid_at", "pk")
    )


def gift_cards(period: Period, currency: str) -> Rows:
    """Yield every move of a gift card or store credit. They add up to what the shop owes."""
    yield ["Date", "Time", "Card", "Name", "Type", "Order", "Currency", "Change", "Note"]
    moves = GiftCardMove.objects.filter(period.covers("at")).select_related("card", "order")
    for move in moves.order_by("at", "pk").iterator(ledger.BATCH):
        at, card = move.at.astimezone(period.zone), move.card
        yield [
            *(f"{at:%Y-%m-%d}", f"{at:%H:%M}", card.pk, str(card), str(move)),
            *(str(move.order or ""), card.currency, money.to_major(move.change, card.currency)),
            move.note,
        ]


def _description(line: figures.Line) -> str:
    return ", ".join(filter(None, [line.get("name") or line["kind"].title(), line.get("label")]))


#: Each export by the name that the command and the admin give it. It takes the shop's currency.
REPORTS: dict[str, Callable[[Period, str], Rows]] = {
    "payments": payments,
    "takings": takings,
    "invoice-requests": invoice_requests,
    "gift-cards": gift_cards,
}
