"""Gift cards in a bag. They are added to a quote last, so no discount, shipping or tax sees one."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from cart.models import Bag, ShippingRate
from cart.tax.calculation import Charge
from catalog import shelf

if TYPE_CHECKING:
    from cart.quotes import Line, Quote


def only_cards(bag: Bag) -> bool:
    """Tell whether a bag holds gift cards and nothing else, so that it needs no address."""
    ids = {row["product"] for row in bag.lines}
    return bool(ids) and sum(piece.gift_card for piece in shelf.current().pieces(ids)) == len(ids)


def add_to_quote(priced: "Quote", lines: list["Line"]) -> None:
    """Give a quote of the goods alone all of the bag's lines."""
    cards = [line for line in lines if line.is_gift_card]
    if not cards:
        return
    for line in cards:
        line.tax_percent = None
    priced.lines, priced.gift_cards_sold = lines, sum(line.amount for line in cards)
    priced.subtotal += priced.gift_cards_sold
    priced.charges.append(Charge(None, False, priced.gift_cards_sold, 0))
    if len(cards) == len(lines):
        priced.digital, priced.collected, priced.options = True, False, []
        priced.rate = ShippingRate(name="", price=0, min_days=None, max_days=None)
        priced.coupon, priced.notes = None, []
    if priced.coupon_code:
        priced.notes.append(_("Discounts do not apply to gift cards."))
