"""The commercial invoice that goes with an export. It is in English, and is not stored."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from django.utils import timezone

from cart.places import home
from cart.tax.territories import territory_of
from catalog.models import Product
from catalog.services import customs
from orders.documents import parties, wording
from orders.documents.sheets import Item, Party, Sheet
from orders.models import Document, Order, OrderLine, ShipmentLine
from orders.services import packing, refunds, taxes
from orders.services.packing import Packing
from shop import formats, languages, money
from shop.current import get_shop

BLANK = "________"


class Goods(NamedTuple):
    """A line's units in one parcel. Its value is before the discount, and without tax."""

    line: OrderLine
    quantity: int
    description: str
    hs_code: str
    made_in: str
    grams: int
    value: int
    discount: int
    tax: int


def is_needed(order: Order) -> bool:
    """Tell whether an order is an export, with an address and with something left to send."""
    stands = order.status != Order.Status.CANCELLED and bool(order.street)
    return (
        stands
        and order.exported
        and any(line.left and not line.gift_card for line in order.lines.all())
    )


def lacks_eori() -> bool:
    """Tell whether the shop is in the EU or the UK, where exporters need one, and has none."""
    return territory_of(home()).in_vat_area and not get_shop().eori


def goods_of(packed: Packing) -> list[Goods]:
    lines = OrderLine.objects.select_related("order", "product__category", "variant")
    by_id = lines.in_bulk([part.line_id for part in packed.parts])
    return [_goods(by_id[part.line_id], part) for part in packed.parts]


def _goods(line: OrderLine, part: ShipmentLine) -> Goods:
    order, units = line.order, part.quantity
    product, paid = line.product or Product(), taxes.paid_for_line(order, line)
    kept = (
        refunds.worth(order, line, units) if units <= line.left else paid * units // line.quantity
    )
    tax = money.rounded(Decimal(line.tax * kept) / paid) if paid else 0
    with_tax = 100 + (line.tax_percent or 0) if order.tax_included else 100
    discount = money.rounded(Decimal(line.discount * units * 100) / line.quantity / with_tax)
    kind = (str(product.category or ""), product.gender, product.fabric)
    return Goods(
        line=line,
        quantity=units,
        description=" · ".join(filter(None, kind)),
        hs_code=customs.hs_code(product),
        made_in=customs.made_in(product),
        grams=line.variant.grams * units if line.variant else 0,
        value=kept - tax + discount,
        discount=discount,
        tax=tax,
    )


def missing(order: Order) -> Iterator[str]:
    """Yield what the customs invoice of an export's next parcel would leave blank."""
    if lacks_eori():
        yield "your EORI number"
    for goods in goods_of(packing.current(order)[-1]):
        details = {"HS code": goods.hs_code, "origin": goods.made_in, "weight": goods.grams}
        if lacking := [name for name, value in details.items() if not value]:
            yield f"the {formats.listed(lacking)} of {goods.line.name}"


def draw(packed: Packing) -> bytes:
    from orders.documents import pdf  # here, to spare every web worker its memory

    with languages.for_staff():
        return pdf.draw(_sheet(packed))


def _sheet(packed: Packing) -> Sheet:
    order, seller, goods = packed.order, parties.seller(), goods_of(packed)
    billed = Document.objects.filter(
        order__in=[each.line.order_id for each in goods], corrects=None
    )
    invoices = list(billed.exclude(number="").defer("content"))
    weighed = all(each.grams for each in goods)
    return Sheet(
        brand=seller["brand"],
        logo=seller["logo"],
        title="Commercial invoice",
        number=f"{order}/{packed.number}" if packed.number else order.number,
        language=languages.STAFF_LANGUAGE,
        facts=[
            ("Date", formats.date(packed.parcel.shipped_at if packed.parcel else timezone.now())),
            *(
                [(invoices[0].get_kind_display(), ", ".join(n.number for n in invoices))]
                if invoices
                else []
            ),
            ("Reason for export", "Replacement" if packed.is_replacement else "Sale"),
            ("Terms", f"{'DDP' if order.duty_paid else 'DAP'} {order.city}"),
            ("Net weight", _weight(sum(each.grams for each in goods) if weighed else 0)),
        ],
        parties=list(_parties(order, seller)),
        headings=["Description", "HS code", "Origin", "Weight", "Qty", "Unit value", "Value"],
        items=[_item(each, order.currency) for each in goods],
        totals=_totals(packed, goods),
        notes=[note for note in _notes(packed, seller) if note],
        blanks=["Name", "Signature", "Date"],
        footer=wording.footer(seller),
        page_label="Page %(page)s of %(pages)s",
        letter_paper=seller["country"] in wording.LETTER_PAPER_COUNTRIES,
    )


def _weight(grams: int) -> str:
    return f"{formats.number(Decimal(grams) / 1000, 3)}\xa0kg" if grams else BLANK


def _parties(order: Order, seller: parties.Seller) -> Iterator[Party]:
    eori = [f"EORI {get_shop().eori or BLANK}"] if get_shop().eori or lacks_eori() else []
    yield Party("Exporter", [*wording.seller_lines(seller), *eori])
    yield Party("Consignee", [*filter(None, [*order.address_lines, order.phone, order.email])])
    if (buyer := parties.buyer(order))["asked"]:
        yield Party("Sold to", wording.buyer_lines(buyer))


def _item(goods: Goods, currency: str) -> Item:
    line, code = goods.line, goods.hs_code
    details = [goods.description, " · ".join(filter(None, [line.label, line.sku]))]
    cells = [
        ".".join(filter(None, [code[:4], code[4:6], code[6:]])) or BLANK,
        goods.made_in or BLANK,
        _weight(goods.grams),
        str(goods.quantity),
        wording.unit_price(goods.value, goods.quantity, currency),
        money.display(goods.value, currency),
    ]
    return Item(line.name, [*filter(None, details)], cells)


def _totals(packed: Packing, goods: list[Goods]) -> list[tuple[str, str]]:
    order, shipping, shipping_tax = packed.order, 0, 0
    if packed.carries_shipping:
        on_shipping = taxes.by_rate(order).filter(on_shipping=True)
        shipping_tax = sum(row.tax - row.refunded_tax for row in on_shipping)
        shipping = refunds.shipping_left(order) - shipping_tax
    amounts = {
        "Goods": sum(each.value for each in goods),
        "Discount": -sum(each.discount for each in goods),
        "Shipping": shipping,
        "Tax paid at checkout": sum(each.tax for each in goods) + shipping_tax,
    }
    rows = [(name, amount) for name, amount in amounts.items() if amount or name == "Shipping"]
    rows.append((f"Total, {order.currency}", sum(amounts.values())))
    return [(name, money.display(amount, order.currency)) for name, amount in rows]


def _notes(packed: Packing, seller: parties.Seller) -> Iterator[str]:
    order = packed.order
    owed, payer = "duty" if order.tax else "duty and tax", "seller" if order.duty_paid else "buyer"
    yield f"The {payer} pays any import {owed}."
    if packed.parcel and packed.parcel.tracking_number:
        yield f"Tracking: {packed.parcel.tracking}"
    yield "" if order.tax else wording.export_exemption(seller)
    yield "I declare that this invoice is true and correct, and that the goods are as described."
