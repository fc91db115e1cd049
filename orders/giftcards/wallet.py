"""The cards that a shopper has entered and her store credit, and what each would pay."""

from datetime import date
from typing import Any, NamedTuple

from django.db.models import F, Q
from django.utils.translation import gettext as _

from cart import bags
from cart.models import Bag
from cart.priced import Quote
from orders.giftcards import ledger
from orders.models import GiftCard
from shop import formats, gift_codes, money
from shop.actors import Actor
from webmcp.errors import Refusal
from webmcp.limits import Limit

WRONG_CODES = Limit("gift-card-guesses", each=10, crowd=5, seconds=600)
MAX_CARDS = 10  # on one bag


class Plan(NamedTuple):
    """How a total would be paid."""

    shares: dict[GiftCard, int]
    #: All that could be used, whether or not it is.
    cards: list[GiftCard]
    notes: list[str]

    @property
    def prepaid(self) -> int:
        return sum(self.shares.values())

    @property
    def credit(self) -> bool:
        return any(card.user_id for card in self.cards)


def find(actor: Actor, code: str) -> GiftCard:
    """Return the card with a code. Past the limit on wrong ones, a right one is refused too."""
    too_many = Refusal("RATE_LIMITED", _("Too many wrong codes. Wait ten minutes, then try again."))
    if WRONG_CODES.reached(actor):
        raise too_many
    spellings = {gift_codes.digest(code), gift_codes.digest(gift_codes.PREFIX + code)}
    if card := GiftCard.objects.filter(digest__in=spellings).first():
        return card
    if WRONG_CODES.exceeded(actor):
        raise too_many
    raise Refusal("INVALID_INPUT", _("We have no gift card with that code."), field="gift_code")


def problem(card: GiftCard) -> str:
    """Return why a card cannot be spent, or nothing if it can."""
    if card.disabled or card.frozen:
        return _("This gift card cannot be used. Please write to us.")
    if card.expires_on and card.is_expired:
        return _("This gift card expired on %(day)s.") % {"day": formats.date(card.expires_on)}
    return "" if card.balance else _("Nothing is left on this gift card.")


def apply(actor: Actor, code: str) -> None:
    """Put a card on her bag. Nothing is taken from it until she orders."""
    card = find(actor, code)
    if why := problem(card):
        raise Refusal("INVALID_INPUT", why, field="gift_code")
    with bags.editing(actor) as bag:
        held = [each.digest for each in entered(bag) if each != card]
        if len(held) >= MAX_CARDS:
            message = _("One order takes at most %(most)s gift cards.") % {"most": MAX_CARDS}
            raise Refusal("INVALID_INPUT", message, field="gift_code")
        bag.gift_cards = [*held, card.digest]


def remove(actor: Actor, card_id: int) -> None:
    with bags.editing(actor) as bag:
        bag.gift_cards = [card.digest for card in entered(bag) if card.pk != card_id]


def entered(bag: Bag) -> list[GiftCard]:
    """Return a bag's cards. It names them by digest, so a card with a new code leaves every bag."""
    if not bag.gift_cards:
        return []
    return list(GiftCard.objects.filter(digest__in=bag.gift_cards).order_by("pk"))


def credit_of(user: Any) -> list[GiftCard]:
    """Return an account's store credit that can be spent, the first to expire first."""
    own = ledger.usable().filter(user=user.pk, balance__gt=0)
    return list(own.order_by(F("expires_on").asc(nulls_last=True), "pk"))


def plan(actor: Actor, bag: Bag, priced: Quote, *, keep_credit: bool, least_rest: int = 0) -> Plan:
    """Share a total among her cards and then her credit, each the first to expire first.

    Gift cards in the bag are left to the other payment, which is either nothing or `least_rest`.
    """
    if not (bag.gift_cards or actor.user.pk):
        return Plan({}, [], [])
    hers = Q(digest__in=bag.gift_cards) | (Q(user=actor.user.pk) if actor.user.pk else Q())
    found = list(ledger.usable().filter(hers, balance__gt=0))
    found.sort(key=lambda card: (bool(card.user_id), card.expires_on or date.max, card.pk))
    cards = [card for card in found if card.currency == priced.currency]
    notes = [_other_currency(card) for card in found if card not in cards]
    if cards and priced.gift_cards_sold:
        notes.append(_("A gift card cannot be paid for with another, or with store credit."))
    used = [card for card in cards if not (keep_credit and card.user_id)]
    left = min(priced.total - priced.gift_cards_sold, sum(card.balance for card in used))
    if 0 < priced.total - left < least_rest:
        left = max(priced.total - least_rest, 0)
    shares = {}
    for card in used:
        if share := min(left, card.balance):
            shares[card], left = share, left - share
    return Plan(shares, cards, notes)


def _other_currency(card: GiftCard) -> str:
    return _("%(card)s holds %(balance)s, and pays only for orders in %(currency)s.") % {
        "card": card,
        "balance": money.display(card.balance, card.currency),
        "currency": card.currency,
    }
