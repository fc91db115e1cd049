"""The lines, totals and discounts of a quote or an order, which have the same amounts."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from agentia.agents.ucp import amounts
from agentia.agents.ucp.protocol import Json, present
from cart.priced import discounts_of
from shop import money


def row(kind: str, minor: int, currency: str, text: str = "") -> Json:
    return present(type=kind, display_text=text, amount=amounts.amount(minor, currency))


def of_line(line: Any, currency: str) -> list[Json]:
    discount = [row("items_discount", -line.discount, currency)] if line.discount else []
    total = row("total", line.amount - line.discount, currency)
    return [row("subtotal", line.amount, currency), *discount, total]


def item(line: Any, variant_id: int | str, currency: str, image_url: str = "") -> Json:
    return present(
        id=str(variant_id),
        title=", ".join(filter(None, [line.name, line.label])),
        price=amounts.amount(line.unit_price, currency),
        image_url=image_url,
    )


def of_whole(priced: Any, *, shippable: bool = True) -> list[Json]:
    """Return rows that add up to the total. So tax that prices include is only named, beside it."""
    currency = priced.currency
    rows = [row("subtotal", priced.subtotal, currency, _("Subtotal"))]
    if parts := discounts_of(priced.discount, priced.coupon_code, priced.automatic_discounts):
        text = _("Discount, %(code)s") % {"code": ", ".join(name for name, _off in parts)}
        rows.append(row("items_discount", -priced.discount, currency, text))
    if shippable and not priced.digital:
        way = pgettext("from the boutique", "Collection") if priced.collected else _("Shipping")
        rows.append(row("fulfillment", priced.shipping, currency, way))
    if priced.tax_included:
        text = _("Total, including %(tax)s of tax") % {"tax": money.display(priced.tax, currency)}
        return [*rows, row("total", priced.total, currency, text)]
    tax = row("tax", priced.tax, currency, _("Tax"))
    return [*rows, tax, row("total", priced.total, currency, _("Total"))]


def applied(priced: Any, code: str, shares: Sequence[tuple[int | None, int]]) -> list[Json]:
    """Return the discounts in use. Free shipping has no amount: it is off the shipping's price.

    `shares` has each line's discount, after the id of the automatic one that gave it, or None.
    """
    used: dict[int | None, Json] = {None: {"code": code, "title": code}} if code else {}
    for each in priced.automatic_discounts:
        used[each["id"]] = {"title": each["name"], "automatic": True}
    for key, discount in used.items():
        allocations: list[Json] = [
            {"path": f"$.line_items[{n}]", "amount": amounts.amount(off, priced.currency)}
            for n, (giver, off) in enumerate(shares)
            if off and giver == key
        ]
        amount = sum(each["amount"] for each in allocations)
        discount |= present(amount=amount, allocations=allocations)
    return list(used.values())
