"""What a piece costs when it is added to an order: today's price, with the order's discounts."""

from decimal import Decimal
from typing import NamedTuple

from cart.discounts import combining, scope
from cart.models import Bag, Coupon
from cart.places import Place
from cart.priced import Line, Quote
from cart.quotes import quote
from cart.tax.calculation import Goods
from cart.tax.rules import Destination, Rule
from catalog.shelf import Item, Piece
from orders.models import Order, OrderLine
from orders.services import exchanges, status, taxes
from shop import languages, markets, money
from webmcp.errors import Refusal


class Priced(NamedTuple):
    #: Not saved, and as yet without its share of the tax.
    line: OrderLine
    discount: Coupon | None
    quote: Quote
    awaited: bool


def price(order: Order, piece: Piece, item: Item, quantity: int) -> Priced:
    """Price units for an order's address, as part of all that the order holds."""
    family = [order, *status.standing_additions(order)]
    held = [line for each in family for line in each.lines.all() if line.left]
    rows = [_row(line.variant_id, line.product_id, line.left) for line in held]
    place = Place(str(order.country), order.state, order.zip_code)
    with languages.using(order.language):
        bag = Bag(lines=[*rows, _row(item.id, piece.id, quantity)])
        priced = quote(bag, place=place, email=order.email, collected=order.collected)
    new = priced.lines[-1]
    _check(order, priced, new)
    with markets.using(priced.market):
        new.discounted_by, new.discount = _discount(family, held, priced, new)
    amount, rule = new.amount - new.discount, Rule()
    if item.taxable and not priced.tax_free_export:
        rule = Destination(priced.place).rule(piece.tax_class_id, Decimal(amount) / quantity)
    new.tax_percent, new.tax_free = rule.percent, Goods(amount, quantity, rule).tax_free
    line = OrderLine(
        product_id=piece.id,
        variant_id=item.id,
        own_title=exchanges.own_title(piece, item),
        **{name: getattr(item, name) for name in ("size", "color", "sku")},
        **{name: getattr(new, name) for name in ("slug", "name", "label", "quantity")},
        **taxes.line_fields(new),
    )
    return Priced(line, new.discounted_by, priced, new.is_awaited)


def _row(variant_id: int | None, product_id: int | None, quantity: int) -> dict[str, object]:
    ids = {"variant": variant_id or 0, "product": product_id or 0}
    return ids | {"quantity": quantity, "slug": "", "name": "", "label": ""}


def _check(order: Order, priced: Quote, new: Line) -> None:
    if new.is_gift_card:
        raise Refusal(
            "INVALID_INPUT", "A gift card cannot be added. Sell it in an order of its own."
        )
    if new.problem:
        raise Refusal("INSUFFICIENT_STOCK", new.problem)
    was = order.currency, order.tax_included, order.taxes.filter(exported=True).exists()
    if was != (priced.currency, priced.tax_included, priced.tax_free_export):
        message = (
            f"With that piece, order {order} would be in another currency or taxed in another way. "
            "Sell it in an order of its own."
        )
        raise Refusal("NOT_CHANGEABLE", message)


def _discount(
    family: list[Order], held: list[OrderLine], priced: Quote, new: Line
) -> tuple[Coupon | None, int]:
    """Return the best of the order's own discounts, even if they have ended, and those running."""
    assert new.piece is not None and new.item is not None
    own = Coupon.objects.filter(pk__in=[pk for each in family for pk in each.discount_ids])
    candidates = {*own.filter(active=True), *(claim.coupon for claim in priced.claims)}
    offers = [
        (coupon, _takes_off(coupon, held, new.amount))
        for coupon in sorted(candidates, key=combining.preference)
        if scope.covers(coupon, new.piece, new.item)
    ]
    return max([(None, 0), *offers], key=lambda offer: offer[1])


def _takes_off(coupon: Coupon, held: list[OrderLine], amount: int) -> int:
    """Return a discount on an amount, within what the other lines have left of its limit."""
    [share] = combining.share_out([combining.Claim(coupon, [0])], [amount])
    fixed = coupon.amount if coupon.kind != Coupon.Kind.PERCENT else None
    limits = [markets.current().convert(most) for most in (coupon.cap, fixed) if most is not None]
    mark = coupon.pk if coupon.is_automatic else None
    given = sum(line.discount for line in held if line.automatic_discount_id == mark)
    off = max(min([share.amount, *(limit - given for limit in limits)]), 0)
    return off - off % money.step_of()
