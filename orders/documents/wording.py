"""What an invoice, a credit note or a receipt says, from its content alone."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from cart.priced import discounts_of
from cart.tax.territories import EU, UK
from orders.documents import figures
from orders.documents.parties import ITALY, Buyer, Seller
from orders.documents.sheets import Item, Pair, Party, Sheet
from orders.models import Document, Method
from orders.models.documents import Kind
from shop import formats, money

LETTER_PAPER_COUNTRIES = {"US", "CA", "MX"}
Content = dict[str, Any]


def sheet_of(document: Document) -> Sheet:
    """Return an issued document in the language in use."""
    content = document.content
    seller, tax = content["seller"], _tax_name(content)
    return Sheet(
        brand=seller["brand"],
        logo=seller.get("logo", ""),  # older documents have none
        title=document.get_kind_display(),
        number=document.number,
        language=content["language"],
        facts=list(_facts(document)),
        parties=list(_parties(content)),
        headings=[
            _("Description"),
            pgettext("short for quantity", "Qty"),
            _("Net unit price"),
            _("Net amount"),
            tax,
            _("Total"),
        ],
        items=[_item(line, content) for line in content["lines"]],
        totals=_totals(document),
        tables=list(_tables(content)),
        notes=[note for note in _notes(document) if note],
        footer=footer(seller),
        page_label=_("Page %(page)s of %(pages)s"),
        letter_paper=seller["country"] in LETTER_PAPER_COUNTRIES,
    )


def _tax_name(content: Content) -> str:
    """Return "VAT" for a seller in the EU or the UK, unless the tax is a third country's."""
    is_vat = content["seller"]["vat_area"] and not content.get("taxed_elsewhere")
    return _("VAT") if is_vat else _("Tax")


def _date(day: str) -> str:
    return formats.date(date.fromisoformat(day))


def _percent(percent: str | None) -> str:
    return "–" if percent is None else formats.percent(Decimal(percent))


def _facts(document: Document) -> Iterator[Pair]:
    content = document.content
    yield _("Date of issue"), _date(content["issued_on"])
    if cited := content.get("corrects"):
        yield _("Corrects"), cited["number"]
    if not cited or document.kind == Kind.AMENDMENT:
        yield _("Date of payment and supply"), _date(content["paid_on"])
    yield pgettext("a purchase", "Order"), content["order"]["number"]


def _method(code: str) -> str:
    plainly = {Method.STRIPE: _("Card or wallet"), Method.ON_COLLECTION: _("Payment in person")}
    return str(plainly.get(Method(code), Method(code).label))


def _parties(content: Content) -> Iterator[Party]:
    seller, buyer = content["seller"], content["buyer"]
    yield Party(_("Seller"), seller_lines(seller))
    yield Party(_("Billed to"), buyer_lines(buyer))
    if content["ship_to"] and content["ship_to"] != buyer["lines"]:
        yield Party(_("Delivered to"), content["ship_to"])


def seller_lines(seller: Seller) -> list[str]:
    label = _("VAT number %(number)s") if seller["vat_area"] else _("Tax number %(number)s")
    number = seller["vat_number"] and label % {"number": seller["vat_number"]}
    lines = (seller["name"], *seller["address"], number, seller["other_tax_numbers"])
    return [line for line in lines if line]


def buyer_lines(buyer: Buyer) -> list[str]:
    numbers = (
        (_("VAT or tax number %(number)s"), buyer["tax_number"]),
        ("Codice fiscale %(number)s", buyer["fiscal_code"]),
        ("SDI %(number)s", buyer["sdi_code"]),
        ("PEC %(number)s", buyer["pec"]),
    )
    return [*buyer["lines"], *(label % {"number": number} for label, number in numbers if number)]


def footer(seller: Seller) -> str:
    return " · ".join(filter(None, [seller["name"], seller["company_register"], seller["email"]]))


def _item(line: figures.Line, content: Content) -> Item:
    currency = content["currency"]
    names = {figures.SHIPPING: _("Shipping"), figures.ADJUSTMENT: _("Refund on the goods")}
    details = [" · ".join(filter(None, [line.get("label"), line.get("sku")]))]
    if line.get("discount"):
        details.append(
            _("%(quantity)s × %(price)s, less a discount of %(discount)s")
            % {
                "quantity": line["quantity"],
                "price": money.display(line["unit_price"], currency),
                "discount": money.display(line["discount"], currency),
            }
        )
    parts = [each for each in content["lines"] if each["kind"] == figures.SHIPPING]
    if line in parts and len(parts) > 1:
        whole = sum(part["net"] + part["tax"] for part in parts)
        details.append(
            _("This rate’s share of %(amount)s") % {"amount": money.display(whole, currency)}
        )
    cells = [
        str(line["quantity"]),
        unit_price(line["net"], line["quantity"], currency),
        money.display(line["net"], currency),
        _percent(line["percent"]),
        money.display(line["net"] + line["tax"], currency),
    ]
    return Item(line.get("name") or names[line["kind"]], [*filter(None, details)], cells)


def unit_price(amount: int, quantity: int, currency: str) -> str:
    """Write one unit's share of an amount, with two more decimals if it does not divide."""
    if amount % quantity == 0:
        return money.display(amount // quantity, currency)
    places, whole = money.decimals(currency), money.display(amount // quantity, currency)
    exact = formats.number(money.to_major(amount, currency) / quantity, places + 2)
    return whole.replace(
        formats.number(money.to_major(amount // quantity, currency), places), exact
    )


def _totals(document: Document) -> list[Pair]:
    content = document.content
    rows = [
        (_("Net total"), document.total - document.tax),
        (_tax_name(content), document.tax),
        (_("Total credited") if document.is_credit else _("Total paid"), document.total),
    ]
    return [(label, money.display(amount, content["currency"])) for label, amount in rows]


def _tables(content: Content) -> Iterator[list[list[str]]]:
    """Yield base and tax by rate, and again in the shop's currency if the order is in another."""
    amounts = {content["currency"]: content["rates"]}
    if any(rate["tax"] for rate in content["rates"]):
        amounts.setdefault(content["shop_currency"], content["shop_rates"])
    for currency, sums in amounts.items():
        first = _("Rate") if len(amounts) == 1 else _("In %(currency)s") % {"currency": currency}
        rows = [
            [_percent(rate["percent"]), *(money.display(own[n], currency) for n in ("base", "tax"))]
            for rate, own in zip(content["rates"], sums, strict=True)
            if not rate.get("gift_cards")
        ]
        if rows:
            yield [[first, _("Taxable amount"), _tax_name(content)], *rows]


def _notes(document: Document) -> Iterator[str]:
    content, order = document.content, document.content["order"]
    if order["is_sample"]:
        yield _("This is a sample. Nothing was sold.")
    if cited := content.get("corrects"):
        words = {"number": cited["number"], "date": _date(cited["issued_on"])}
        if document.is_credit:
            words["day"] = _date(content["paid_on"])
            yield _("This credits %(number)s of %(date)s, for a refund of %(day)s.") % words
        elif document.kind == Kind.AMENDMENT:
            yield from _amendment_notes(words, content["also_amends"])
        else:
            yield _("This cancels %(number)s of %(date)s: the bank reversed that refund.") % words
    elif 0 < order.get("prepaid", 0) < document.total:
        yield _("Payment: %(prepaid)s by gift card or store credit. %(method)s: %(rest)s.") % {
            "prepaid": money.display(order["prepaid"], content["currency"]),
            "method": _method(order["payment_method"]),
            "rest": money.display(document.total - order["prepaid"], content["currency"]),
        }
    elif document.total:
        yield _("Payment: %(method)s.") % {"method": _method(order["payment_method"])}
    if (cash := order.get("cash_part")) and not cited:
        yield _("%(cash)s was paid in cash and %(card)s by card.") % {
            "cash": money.display(cash, content["currency"]),
            "card": money.display(document.total - order["prepaid"] - cash, content["currency"]),
        }
    automatic = order.get("automatic_discounts", [])  # older documents have none
    if any(each["amount"] for each in automatic) and not cited:
        parts = discounts_of(order["discount"], order["coupon_code"], automatic)
        shown = (f"{name} ({money.display(off, content['currency'])})" for name, off in parts)
        yield _("The goods came to %(subtotal)s, less these discounts: %(discounts)s.") % {
            "subtotal": money.display(order["subtotal"], content["currency"]),
            "discounts": ", ".join(shown),
        }
    elif order["discount"] and not cited:
        yield _("The goods came to %(subtotal)s, less %(amount)s with the code %(code)s.") % {
            "subtotal": money.display(order["subtotal"], content["currency"]),
            "amount": money.display(order["discount"], content["currency"]),
            "code": order["coupon_code"],
        }
    if not cited and (free := next((each for each in automatic if not each["amount"]), None)):
        yield _("Standard shipping was free with %(offer)s.") % {"offer": free["name"]}
    if content.get("to_cards"):
        amount = money.display(content["to_cards"], content["currency"])
        yield _("Of this, %(amount)s went to a gift card or store credit.") % {"amount": amount}
    if any(rate.get("gift_cards") for rate in content["rates"]):
        yield _("Gift cards bear no tax when they are sold. It is charged when they are spent.")
    yield _exemption(content)
    if content["currency"] != content["shop_currency"]:
        yield _("Exchange rate of the order: 1 %(own)s = %(rate)s %(currency)s.") % {
            "own": content["shop_currency"],
            "rate": _exact(Decimal(content["exchange_rate"])),
            "currency": content["currency"],
        }
    kind = content.get("amends", document.kind)
    if kind in (Kind.RECEIPT, Kind.REFUND_RECEIPT):
        yield _("This receipt is not a tax invoice.")
    if kind == Kind.RECEIPT and content["buyer"]["asked"] and (not cited or "amends" in content):
        yield _("The invoice that you asked for is issued separately, through Italy’s SDI.")


def _amendment_notes(cited: dict[str, str], others: list[str]) -> Iterator[str]:
    message = _(
        "This amends %(number)s of %(date)s in the details of the seller or the buyer. "
        "It repeats the amounts, and is no new sale."
    )
    yield message % cited
    if others:
        yield _("The same details apply to %(numbers)s.") % {"numbers": formats.listed(others)}


def _exact(number: Decimal) -> str:
    return formats.number(number, len(f"{number:f}".partition(".")[2]))


def _exemption(content: Content) -> str:
    """Return why some of the amount bears no tax, as a seller who charges VAT has to say."""
    seller = content["seller"]
    untaxed = [rate for rate in content["rates"] if rate["percent"] == "0"]
    if any(rate["exported"] for rate in untaxed):
        return export_exemption(seller)
    if not untaxed:
        return ""
    general = _("Amounts at 0% are zero-rated or exempt from VAT.") if seller["vat_area"] else ""
    return seller["exemption_reason"] or general


def export_exemption(seller: Seller) -> str:
    if seller["vat_area"] == UK:
        return _("Export of goods, zero-rated under section 30(6) of the Value Added Tax Act 1994.")
    if seller["vat_area"] != EU:
        return _("Export of goods. No tax is charged.")
    if seller["country"] == ITALY:
        return _(
            "Export of goods, not taxable under Article 8(1)(a) of DPR 633/1972 "
            "(Article 146(1)(a) of Directive 2006/112/EC)."
        )
    return _("Export of goods, exempt from VAT under Article 146(1)(a) of Directive 2006/112/EC.")
