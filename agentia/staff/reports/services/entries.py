"""What an order adds to the reports. docs/reports.md states these rules in words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import add
from typing import Any, NamedTuple

from agentia.staff.reports.models import Entry, EntryLine
from agentia.staff.reports.services.records import Movement, Record
from orders.documents import figures
from orders.models import RefundLine, ReturnRequest
from orders.services import taxes
from shop import money

#: What an entry adds up from its lines.
OF_GOODS = ("units", "tracked_units", "returned", "cost", "uncosted")


class Share(NamedTuple):
    """A line's part in a movement. `net` and `tax` are weights, in the order's currency."""

    line: Any
    net: int
    tax: int
    units: int = 0
    #: The units whose cost goes with it. A piece that is not back in stock stays a cost.
    costed: int = 0
    returned: int = 0


def rows_of(record: Record) -> Iterator[Entry | EntryLine]:
    """Yield the unsaved entries and lines of an order's payment, refunds and exchanges."""
    bought = [_bought(record, line) for line in record.lines if not line.gift_card]
    yield from _rows(record, record.sale, bought, orders=int(not record.order.adds_to_id))
    for refund, shares in _refund_shares(record, bought):
        yield from _rows(record, refund, shares)
    for side in record.reversals:
        yield from _rows(record, side, [Share(s.line, s.net, s.tax) for s in bought])
    for asked in record.returns:
        if asked.status == asked.Status.REPLACED:
            yield from _exchange_rows(record, asked)


def _bought(record: Record, line: Any) -> Share:
    net = taxes.paid_for_line(record.order, line) - line.tax
    return Share(line, net, line.tax, units=line.quantity, costed=line.quantity)


def _refund_shares(record: Record, bought: list[Share]) -> Iterator[tuple[Movement, list[Share]]]:
    """Yield each refund with every line's share of it.

    One that names no line falls on what is left of each. Units go when they are named, or with
    the last of the order's money.
    """
    left, unrefunded = bought, record.order.total
    claimed: Counter[int] = Counter()
    for refund in record.refunds:
        unrefunded -= sum(charge.base + charge.tax for charge in refund.charges)
        named = _named(record, refund, claimed)
        own = [named.get(rest.line.pk, Share(rest.line, 0, 0)) for rest in left]
        weights = own if any(share.net for share in own) else left
        goods = [c for c in refund.charges if not (c.on_shipping or c.gift_cards)]
        nets = _spread(sum(c.base for c in goods), (share.net for share in weights))
        dues = _spread(sum(c.tax for c in goods), (share.tax for share in weights))
        emptied = bool(refund.charges) and unrefunded <= 0
        shares = [
            share._replace(
                net=net, tax=tax, units=rest.units if emptied else min(share.units, rest.units)
            )
            for share, rest, net, tax in zip(own, left, nets, dues, strict=True)
        ]
        left = [
            Share(rest.line, rest.net - share.net, rest.tax - share.tax, rest.units - share.units)
            for rest, share in zip(left, shares, strict=True)
        ]
        yield refund, shares


def _named(record: Record, refund: Movement, claimed: Counter[int]) -> dict[int, Share]:
    """Return the lines that a refund names, by id, with the tax that its credit note gives each."""
    lines = {line.pk: line for line in record.lines}
    for part in refund.parts:
        part.line = lines[part.line_id]
    on_goods = [charge for charge in refund.charges if not charge.on_shipping]
    by_piece = all(part.quantity for part in refund.parts)  # a gesture's note names no piece
    noted = figures.refunded_goods(refund.parts, on_goods) if by_piece else []
    named: dict[int, Share] = {}
    for n, part in enumerate(refund.parts):
        paid = taxes.paid_for_line(record.order, part.line) or 1
        tax = noted[n]["tax"] if noted else part.amount * part.line.tax // paid
        back = _restocked(record, refund, part, claimed)
        own = (part.amount - tax, tax, part.quantity, back, part.quantity * part.shipped)
        # A line has two parts when only some of its units had left.
        line, *before = named.get(part.line_id, Share(part.line, 0, 0))
        named[part.line_id] = Share(line, *map(add, before, own))
    return named


def _restocked(record: Record, refund: Movement, part: RefundLine, claimed: Counter[int]) -> int:
    """Return how many refunded units are back in stock.

    A return is restocked when it arrives, which its refund does not record. `claimed` counts by
    line the returned units that earlier refunds have accounted for.
    """
    if part.restocked:
        return part.quantity
    arrived = sum(
        asked.quantity
        for asked in record.returns
        if (asked.line_id, asked.status) == (part.line_id, asked.Status.REFUNDED)
        and asked.restocked
        and asked.requested_at <= refund.at
    )
    units = min(part.quantity, arrived - claimed[part.line_id]) if part.shipped else 0
    claimed[part.line_id] += units
    return units


def _spread(amount: int, weights: Iterable[int]) -> list[int]:
    """Share an amount in proportion, or equally where nothing has any weight."""
    weights = [max(weight, 0) for weight in weights]
    return money.spread(amount, weights if any(weights) else [1] * len(weights))


def _rows(
    record: Record, movement: Movement, shares: Sequence[Share], orders: int = 0
) -> Iterator[Entry | EntryLine]:
    """Convert each rate's base and tax apart, as documents do, and share them out to the cent."""
    convert, sign = record.order.in_shop_currency, -1 if movement.is_refund else 1
    net = tax = cards = 0
    for rate in figures.by_rate(movement.charges):
        if rate.get("gift_cards"):
            cards += convert(rate["base"])
        else:
            net, tax = net + convert(rate["base"]), tax + convert(rate["tax"])
    postage = [charge for charge in movement.charges if charge.on_shipping]
    *nets, delivery_net = _spread(net, [*(s.net for s in shares), sum(c.base for c in postage)])
    *dues, delivery_tax = _spread(tax, [*(s.tax for s in shares), sum(c.tax for c in postage)])
    lines = [
        _line(record, movement, share, own_net, own_tax)
        for share, own_net, own_tax in zip(shares, nets, dues, strict=True)
        if own_net or own_tax or share.units or share.costed or share.returned
    ]
    order = record.order
    yield Entry(
        order_id=order.pk,
        payment_id=record.payment_id,
        second=int(movement.at.timestamp()),
        country=str(order.country),
        channel=order.channel,
        agent=order.agent,
        orders=orders,
        net=sign * net,
        tax=sign * tax,
        refunds=(net + tax) * movement.is_refund,
        delivery_net=sign * delivery_net,
        delivery_tax=sign * delivery_tax,
        delivery_refunds=(delivery_net + delivery_tax) * movement.is_refund,
        gift_cards=sign * cards,
        **{name: sum(getattr(line, name) for line in lines) for name in OF_GOODS},
    )
    yield from lines


def _line(record: Record, movement: Movement, share: Share, net: int, tax: int) -> EntryLine:
    line, sign = share.line, -1 if movement.is_refund else 1
    units = sign * share.units
    return EntryLine(
        order_id=record.order.pk,
        second=int(movement.at.timestamp()),
        product_id=line.product_id,
        variant_id=line.variant_id,
        size=line.size,
        name=line.own_name or line.name,
        brand=line.brand or "",
        net=sign * net,
        tax=sign * tax,
        refunds=(net + tax) * movement.is_refund,
        units=units,
        tracked_units=0 if line.tracked is False else units,
        returned=share.returned,
        cost=sign * share.costed * (line.unit_cost or 0),
        uncosted=sign * net if line.unit_cost is None else 0,
    )


def _exchange_rows(record: Record, asked: ReturnRequest) -> Iterator[Entry | EntryLine]:
    """An exchange moves no money. The size that was sent has a return, and the new one the sale."""
    line = next(line for line in record.lines if line.pk == asked.line_id)
    share = Share(
        line, 0, 0, costed=0 if asked.restocked else asked.quantity, returned=asked.quantity
    )
    for row in _rows(record, Movement(asked.requested_at, []), [share]):
        if isinstance(row, EntryLine):
            row.size, row.variant_id = asked.size, None
        yield row
