"""The one function that prices a bag. docs/architecture.md and docs/tax.md work examples."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from django.utils.translation import gettext as _

from cart import arrival, places, rates
from cart.discounts import combining, earning
from cart.models import Bag, ShippingRate
from cart.places import Place
from cart.priced import Line, Quote
from cart.tax import exports
from cart.tax.calculation import Charge, Goods, calculate
from cart.tax.rules import Destination, Rule
from catalog import shelf
from catalog.shelf import Item, pricing
from catalog.shelf.pricing import Basis, Prices
from shop import markets, money
from shop.current import get_shop

MAX_NOTED = 3  # pre-orders that a quote names


def quote(
    bag: Bag,
    *,
    place: Place | None = None,
    coupon_code: str = "",
    email: str = "",
    grams: int | None = None,
    collected: bool = False,
    shipping_method: str = "",
) -> Quote:
    """Price a bag for a place, or for collection, which is taxed at the boutique and not shipped.

    The place decides the market, whichever is being browsed. `coupon_code` stands in for the bag's
    own, and `grams` for its weight. It goes by the rate that `shipping_method` names, if that one
    takes it, or else by the cheapest.
    """
    place = places.home() if collected else place or places.default_for(markets.current())
    browsed = markets.current()
    with markets.using(markets.for_country(place.country)):
        lines = _lines(bag)
        goods = [line for line in lines if not line.is_gift_card]
        result = Quote(goods, place, markets.current(), collected=collected)
        result.subtotal = sum(line.amount for line in goods)
        result.tax_included = get_shop().prices_include_tax
        earning.earn(result, coupon_code or bag.coupon_code, email)
        earning.take_off(result)
        if collected:
            result.rate = rates.collection()
        else:
            _apply_shipping(result, grams, shipping_method)
        if goods:
            _apply_tax(result)
        earning.settle(result)
        _add_gift_cards(result, lines)
    if lines and result.currency != browsed.currency:
        result.notes.insert(0, _other_currency(result))
    awaited = [(line.name, line.item) for line in lines if line.item and line.is_awaited]
    result.notes += dict.fromkeys(arrival.preorder_note(*pair) for pair in awaited[:MAX_NOTED])
    return result


def _add_gift_cards(result: Quote, lines: list[Line]) -> None:
    """Add gift cards to a quote of the goods, last, so no discount, shipping or tax sees one."""
    cards = [line for line in lines if line.is_gift_card]
    if not cards:
        return
    for line in cards:
        line.tax_percent = None
    result.lines, result.gift_cards_sold = lines, sum(line.amount for line in cards)
    result.subtotal += result.gift_cards_sold
    result.charges.append(Charge(None, False, result.gift_cards_sold, 0))
    if len(cards) == len(lines):
        result.digital, result.collected, result.options = True, False, []
        result.rate = ShippingRate(name="", price=0, **dict.fromkeys(("min_days", "max_days")))
        result.coupon, result.automatic_discounts, result.notes = None, [], []
    if result.coupon_code:
        result.notes.append(_("Discounts do not apply to gift cards."))


def _other_currency(result: Quote) -> str:
    if result.collected:
        message = _(
            "An order to be collected is charged in %(currency)s, at the boutique’s prices."
        )
    else:
        message = _("Prices for this destination (%(country)s) are charged in %(currency)s.")
    return message % {"country": places.name_of(result.place.country), "currency": result.currency}


def _apply_shipping(result: Quote, grams: int | None, method: str) -> None:
    # She cannot decline an automatic discount, so one never costs her a rate's free shipping.
    by_code = (line.discount for line in result.lines if line.discounted_by == result.coupon)
    goods = result.subtotal - sum(by_code)
    if grams is None:
        grams = sum(line.item.grams * line.quantity for line in result.lines if line.item)
    options = rates.options(result.place, goods=goods, grams=grams)
    if not options:
        result.notes += [no_shipping(result.place)] if result.lines else []
        return
    if options[0].price and (paying := combining.free_shipping(result.claims)):
        result.shipping_paid_by = paying  # it pays for the cheapest rate
        options = [each._replace(price=each.price - options[0].price) for each in options]
    chosen = rates.named(options, method) or options[0]
    result.options, result.rate = options, chosen.rate
    result.shipping = chosen.price if result.lines else 0


def _apply_tax(result: Quote) -> None:
    destination = Destination(result.place)
    result.exported = destination.is_export
    if not result.exported:
        _reprice(result, pricing.current().listed)
        _charge(result, destination)
        return
    _tax_export(result, destination)
    is_net = any(line.listed_price for line in result.lines)
    notes = [_("Our own tax has been taken off these prices.")] if is_net else []
    if note := _parcel_limit_note(result, destination):
        notes = [note]
    if result.rate:
        notes.append(who_pays_duty(paid=result.duty_paid, taxed=not result.tax_free_export))
    if notes:
        result.notes.append(" ".join(notes))


def _parcel_limit_note(result: Quote, destination: Destination) -> str:
    """Return why the whole parcel's value gives a piece another price than its page has."""
    as_shown = all(line.unit_price == line.item.price for line in result.lines if line.item)
    if as_shown or not destination.charges_tax or (limit := destination.parcel_limit) is None:
        return ""
    if result.tax_free_export:
        message = _(
            "This parcel is worth more than %(limit)s, so it is taxed at the border, and tax has "
            "been taken off these prices."
        )
    else:
        message = _(
            "This parcel is worth no more than %(limit)s, so it is taxed here and not at the "
            "border, and these prices include that tax."
        )
    return message % {"limit": money.display(limit, result.currency)}


def who_pays_duty(*, paid: bool, taxed: bool) -> str:
    """Return what an export's buyer is told. `taxed` is whether checkout charged her own tax."""
    if paid:
        return _("We pay any import duty and tax, so nothing is due when the parcel arrives.")
    if taxed:
        return _("Any import duty is yours to pay when the parcel arrives.")
    return _("Any import duty and tax are yours to pay when the parcel arrives.")


def _goods(result: Quote, destination: Destination | None) -> list[Goods]:
    goods = []
    for line in result.lines:
        amount, rule = line.amount - line.discount, Rule()
        if destination and line.piece and line.item and line.item.taxable:
            rule = destination.rule(line.piece.tax_class_id, Decimal(amount) / line.quantity)
        goods.append(Goods(amount, line.quantity, rule))
    return goods


def _charge(result: Quote, destination: Destination | None) -> None:
    """Work out the tax on each line and by rate. Without a destination, all of it is at 0%."""
    goods = _goods(result, destination)
    taxes, result.charges = calculate(
        goods, result.shipping, included=result.tax_included, step=money.step_of(result.currency)
    )
    result.tax = sum(charge.tax for charge in result.charges)
    for line, taxed, tax in zip(result.lines, goods, taxes, strict=True):
        line.tax, line.tax_percent, line.tax_free = tax, taxed.rule.percent, taxed.tax_free


def _tax_export(result: Quote, destination: Destination) -> None:
    """Charge the destination's tax if the shop collects it on such a parcel, and otherwise none."""
    priced_by = replace(pricing.current(), export_tax=exports.at(destination))
    if destination.charges_tax:
        if exports.is_net_throughout(result.market):  # a region's tax goes on top of what she saw
            _reprice(result, priced_by.net)
            result.tax_included = False
        else:
            _reprice(result, priced_by.listed)
        if _is_within_limit(result, destination):
            _charge(result, destination)
            return
    _reprice(result, priced_by.net)
    result.tax_free_export, result.tax_included = True, False
    _charge(result, None)


def _is_within_limit(result: Quote, destination: Destination) -> bool:
    """Return whether the goods, without shipping and tax, are worth no more than a taxed parcel."""
    if (limit := destination.parcel_limit) is None:
        return True
    charges = calculate(_goods(result, destination), 0, included=result.tax_included)[1]
    return sum(charge.base for charge in charges) <= limit


def _reprice(result: Quote, prices: Callable[[Basis], Prices]) -> None:
    """Give the lines other prices. Coupons and free shipping stay earned as they were."""
    listed, before = pricing.current().listed, [line.unit_price for line in result.lines]
    for line in result.lines:
        if line.item:
            line.unit_price, with_tax = prices(line.item.basis)[0], listed(line.item.basis)[0]
            line.listed_price = with_tax if with_tax != line.unit_price else None
    if before != [line.unit_price for line in result.lines]:
        result.subtotal = sum(line.amount for line in result.lines)
        earning.take_off(result)


def no_shipping(place: Place) -> str:
    """Return the words for a parcel that no shipping rate takes."""
    message = _("We have no shipping rate for this parcel to %(country)s.")
    return message % {"country": places.name_of(place.country)}


def qualifying_price(item: Item) -> int:
    """Return the price by which an item earns a coupon or free shipping in the market in force.

    A market has prices of its own. Any other country is judged by the shop's listed prices.
    """
    return item.price if markets.current().id else pricing.current().listed(item.basis)[0]


def _lines(bag: Bag) -> list[Line]:
    pieces = {p.id: p for p in shelf.current().pieces([row["product"] for row in bag.lines])}
    lines = []
    for row in bag.lines:
        piece = pieces.get(row["product"])
        item = piece.item(row["variant"]) if piece else None
        slug, name = (piece.slug, piece.name) if piece else (row["slug"], row["name"])
        label = item.label if item else row["label"]
        price = qualifying_price(item) if item else 0
        lines.append(Line(row["variant"], slug, name, label, row["quantity"], piece, item, price))
    return lines
