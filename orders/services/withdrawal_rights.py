"""Who may withdraw from what, until when, and for what refund."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from cart import reach
from orders.giftcards import selling
from orders.models import Order, OrderLine, ReturnRequest
from orders.models.payments import MANUAL
from orders.models.withdrawals import PERIOD
from orders.services import access, reducing, refunds, summaries, taxes
from shop import consumer_law, formats, mail, money
from shop.actors import Actor
from shop.current import get_shop, setting
from webmcp.errors import Refusal
from webmcp.limits import Limit

Status = Order.Status
MISSES = Limit("withdrawal", each=10, crowd=10, seconds=600)
#: A parcel that is never marked delivered is taken to have arrived within this time.
MAX_TRANSIT = timedelta(days=365)
SATURDAY = 5
#: Public holidays extend the period, local ones too, so the shop takes a withdrawal this much
#: later and lets staff judge. Easter and Christmas add up to five days, and time zones one.
GRACE = timedelta(days=6)


@setting
def is_offered() -> bool:
    """Tell whether the shop takes any order that can be withdrawn from."""
    return any(map(consumer_law.distance_rules_apply, reach.countries()))


def applies(order: Order) -> bool:
    return not order.at_counter and consumer_law.distance_rules_apply(str(order.country))


def last_day(order: Order) -> date | None:
    """Return the last day to withdraw, or None until the last parcel is known to have arrived."""
    if not order.delivered_at:
        return None
    day = timezone.localdate(order.delivered_at) + PERIOD
    return day + timedelta(days=7 - day.weekday()) if day.weekday() >= SATURDAY else day


def _in_time(order: Order) -> bool:
    if last := last_day(order):
        return timezone.localdate() <= last + GRACE
    if order.partly_shipped or not order.shipped_at:
        return True
    return timezone.now() <= order.shipped_at + MAX_TRANSIT + PERIOD


def is_open(order: Order) -> bool:
    """Tell whether the order's state and age allow a withdrawal."""
    standing = order.status != Status.CANCELLED and not summaries.is_refunded(order)
    return standing and applies(order) and _in_time(order)


def find_order(actor: Actor, *, number: str, email: str) -> Order:
    """Return the order with that number and address. A miss does not say which was wrong."""
    code = re.sub(r"[\W_]", "", number).upper()
    named = {
        "number__in": [
            number.upper().lstrip("#"),
            f"{code[:5]}-{code[5:10]}-{code[10:]}".rstrip("-"),
        ],
        "email__in": mail.spellings(email.lower()),
    }
    if own := access.own_orders(actor).filter(**named).first():
        return own
    if MISSES.reached(actor):
        message = _("Too many tries. Please wait ten minutes, or withdraw by writing to us.")
        raise Refusal("RATE_LIMITED", message)
    if order := Order.objects.filter(**named).first():
        return order
    MISSES.exceeded(actor)
    message = _(
        "We found no order with that number and e-mail address. Both are in your confirmation."
    )
    raise Refusal("ORDER_NOT_FOUND", message)


class Part(NamedTuple):
    line: OrderLine
    #: The units that can still be withdrawn from.
    open: int
    quantity: int
    amount: int
    #: Of the quantity, the units that she has and must send back. Those in the shop go first.
    shipped: int = 0

    @property
    def title(self) -> str:
        return f"{self.quantity} × {self.line.title}"


@dataclass(frozen=True)
class Draft:
    """A withdrawal as it would be."""

    order: Order
    #: One for each line that can still be withdrawn from.
    choices: list[Part]
    #: Whether it comes after the last day, but within `GRACE`.
    late: bool = False

    @property
    def parts(self) -> list[Part]:
        return [part for part in self.choices if part.quantity]

    @property
    def whole(self) -> bool:
        return all(part.quantity == part.open for part in self.choices)

    @property
    def unpaid(self) -> bool:
        return self.order.status == Status.PENDING

    @property
    def shipped(self) -> bool:
        """Whether any of the pieces must come back."""
        return self.order.status in Order.SENT or any(part.shipped for part in self.parts)

    @property
    def unsent(self) -> bool:
        """Whether any of the pieces are still in the shop."""
        return any(part.quantity > part.shipped for part in self.parts)

    @property
    def units(self) -> dict[int, int]:
        return {part.line.pk: part.quantity for part in self.parts}

    @cached_property
    def left_to_pay(self) -> int | None:
        """What she still owes, if the pieces are simply taken off an unpaid order."""
        if self.whole or not reducing.is_possible(self.order):
            return None
        return reducing.remainder(self.order, self.units).due

    @property
    def shipping(self) -> int:
        if self.unpaid or not self.whole:
            return 0
        return refunds.shipping_left(self.order) - self.shipping_kept

    @property
    def shipping_kept(self) -> int:
        return refunds.surcharge(self.order) if self.whole else 0

    @property
    def amount(self) -> int:
        if self.unpaid:
            return 0
        worth = sum(part.amount for part in self.parts) + self.shipping
        return min(worth, self.order.total - summaries.refunded(self.order))

    @property
    def totals(self) -> list[tuple[str, str]]:
        return totals_of([self])

    @property
    def notes(self) -> list[str]:
        """What happens next, in the words of the page, the dialog and the acknowledgement."""
        if self.unpaid and self.whole:
            return [_("The order is cancelled, and there is nothing to pay.")]
        if self.left_to_pay is not None:
            return self._notes_on_new_total()
        if self.unpaid:
            return [
                _(
                    "The payment for this order cannot be changed any more. "
                    "We refund these pieces as soon as it has arrived."
                )
            ]
        notes = self._notes_on_goods() if self.has_goods else []
        if any(part.line.gift_card for part in self.parts):
            notes.append(_("What is unspent on these gift cards is cancelled, and refunded."))
        if self.order.prepaid and self.has_goods:
            notes.append(_("What a gift card or store credit paid goes back to it first."))
        if self.late:
            late = _(
                "By our records the time to withdraw has just ended. A public holiday or a later "
                "delivery extends it, so we take your withdrawal, and write to you if it is late."
            )
            notes.insert(0, late)
        return notes

    @property
    def has_goods(self) -> bool:
        return not self.parts or any(not part.line.gift_card for part in self.parts)

    def _notes_on_new_total(self) -> list[str]:
        if not self.left_to_pay:
            notes = [_("These pieces are taken off the order, and there is nothing left to pay.")]
        elif self.order.payment_method in MANUAL:
            notes = [
                _(
                    "These pieces are taken off the order. Pay only what is left. "
                    "If you have already sent more, we refund the difference."
                )
            ]
        else:
            notes = [
                _("These pieces are taken off the order. Pay what is left from your order’s page.")
            ]
        if self.order.prepaid:
            notes.append(_("A gift card or store credit gets back what is no longer needed."))
        return notes

    def _notes_on_goods(self) -> list[str]:
        if not self.shipped:
            return [_("These pieces will not be sent. We refund you the way you paid.")]
        notes = [
            _(
                "Send the pieces back within 14 days. We refund you the way you paid within "
                "14 days, but may wait for the pieces or for proof that you have sent them."
            )
        ]
        if in_shop := [p for p in self.parts if p.quantity > p.shipped and p.line.to_send]:
            note = _("We will not send these, and refund them now: %(pieces)s.")
            pieces = "; ".join(f"{p.quantity - p.shipped} × {p.line.title}" for p in in_shop)
            notes.insert(0, note % {"pieces": pieces})
        if get_shop().pays_return_postage:
            notes.append(_("We bear the cost of returning the goods."))
        else:
            notes.append(_("You bear the direct cost of returning the goods."))
        if self.shipping_kept:
            extra = money.display(self.shipping_kept, self.order.currency)
            note = _("The %(amount)s that you paid above standard delivery is not refunded.")
            notes.append(note % {"amount": extra})
        return notes


def totals_of(drafts: list[Draft]) -> list[tuple[str, str]]:
    """Return the refund, as the page, the dialog and the acknowledgement list it."""
    paid = [each for each in drafts if not each.unpaid]
    owed = [each.left_to_pay for each in drafts if each.left_to_pay is not None]
    shipping = sum(each.shipping for each in paid)
    unpaid = sum(part.amount for each in drafts if each.unpaid for part in each.parts)
    rows = [(_("Shipping"), shipping)] if shipping else []
    rows += [(_("Not paid yet"), -unpaid)] if paid and unpaid else []
    rows += [(_("Refund"), sum(each.amount for each in paid))] if paid else []
    rows += [(_("Left to pay"), sum(owed))] if owed else []
    return [(name, money.display(amount, drafts[0].order.currency)) for name, amount in rows]


def _withdrawn(line: OrderLine) -> int:
    """Return how many of a line's units are withdrawn from, and not yet refunded."""
    coming = (r for r in line.returns.all() if r.withdrawal_id and r.status in ReturnRequest.OPEN)
    return min(sum(r.quantity for r in coming) + _deferred(line), line.left)


def _deferred(line: OrderLine) -> int:
    """Return how many of those are still in the shop."""
    waiting = (part for part in line.withdrawn.all() if part.withdrawal.deferred)
    return sum(part.quantity - part.shipped for part in waiting)


def _part(order: Order, line: OrderLine, units: Mapping[int, int] | None) -> Part:
    before = _withdrawn(line)
    free = line.left - before
    quantity = free if units is None else units.get(line.pk, 0)
    if quantity > free:
        message = _("You can withdraw from at most %(units)s of %(name)s.")
        message %= {"units": free, "name": line.title}
        raise Refusal("INVALID_INPUT", message, field="quantity")
    if not quantity:
        return Part(line, free, 0, 0)
    in_shop = max(line.left - line.handed_over - _deferred(line), 0)
    shipped = max(quantity - in_shop, 0)
    if line.gift_card and order.status != Status.PENDING:
        unspent = selling.refundable(line, quantity, skip=before)
        return Part(line, free, quantity, sum(unspent.values()), shipped)
    # Earlier withdrawals are refunded first, and the last unit takes the odd cents.
    owed = taxes.paid_for_line(order, line) - line.refunded_amount
    owed -= refunds.worth(order, line, before)
    share = owed * quantity // free
    odd = 0 if quantity == free else share % money.step_of(order.currency)
    return Part(line, free, quantity, share - odd, shipped)


def draft(order: Order, units: Mapping[int, int] | None = None, *, in_time: bool = False) -> Draft:
    """Work out a withdrawal from so many units by line id, or else from all that is left.

    With `in_time`, staff vouch that it was sent in time, however late it is now.
    """
    if order.at_counter:
        message = _(
            "The right of withdrawal does not cover what is bought in the boutique. "
            "Please ask us about a return."
        )
        raise Refusal("NOT_WITHDRAWABLE", message)
    if not applies(order):
        message = _(
            "The right of withdrawal is for orders in the EU and the UK. "
            "You can cancel or return this one from its page."
        )
        raise Refusal("NOT_WITHDRAWABLE", message)
    lines = order.lines.prefetch_related("returns", "withdrawn__withdrawal")
    ended = order.status == Status.CANCELLED or summaries.is_refunded(order)
    parts = [] if ended else [_part(order, line, units) for line in lines]
    if not any(part.open for part in parts):
        message = _("All of order %(order)s is already withdrawn from, cancelled or refunded.")
        raise Refusal("NOT_WITHDRAWABLE", message % {"order": order})
    if not (in_time or _in_time(order)):
        raise Refusal("NOT_WITHDRAWABLE", _too_late(order))
    late = not in_time and timezone.localdate() > (last_day(order) or date.max)
    return Draft(order, [part for part in parts if part.open], late)


def may_withdraw(order: Order) -> bool:
    """Tell whether any of the order can still be withdrawn from."""
    try:
        return is_open(order) and bool(draft(order))
    except Refusal:
        return False


def _too_late(order: Order) -> str:
    last = last_day(order)
    message = _("The time to withdraw is over.")
    if last:
        message = _("The time to withdraw ended on %(day)s.") % {"day": formats.date(last)}
    return f"{message} " + _("If your order reached you later, or is faulty, please write to us.")
