"""Making a card or store credit, mailing it, and what staff do to it afterwards."""

from typing import Any

from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse

from orders.giftcards import ledger
from orders.models import GiftCard, Method, Order
from orders.services import timeline
from shop import gift_codes, languages, mail, money
from shop.changelog import log_settings
from shop.current import get_shop, setting
from shop.mail_layout import Layout
from webmcp.errors import Refusal


def set_code(card: GiftCard, code: str = "") -> str:
    """Give a card a new code, or another shop's, without saving. Only its digest is kept."""
    card.imported_length = len(gift_codes.compact(code)) or None
    code = code or gift_codes.new()
    card.digest, card.last_characters = gift_codes.digest(code), gift_codes.tail(code)
    return code


@transaction.atomic
def issue(card: GiftCard, amount: int, *, message: str = "", **entry: Any) -> str:
    """Save a new card with its first ledger `entry`, mail it, and return its code.

    One that names an account is store credit, and has no code.
    """
    code = "" if card.user else set_code(card)
    note_first()
    card.save()
    ledger.move({card.pk: amount}, **entry)
    card.balance = amount
    announce(card, code, message=message, order=entry.get("order"))
    return code


@setting
def any_issued() -> bool:
    return GiftCard.objects.exists()


def note_first() -> None:
    """Call this before storing cards. With the first, menus begin to offer the balance page."""
    if not any_issued():
        log_settings()


def announce(card: GiftCard, code: str, *, message: str = "", order: Order | None = None) -> None:
    """Mail a card's code to its address, or tell an account of its credit."""
    with languages.using(card.language):
        link = mail.absolute(reverse("gift_cards"))
        context = {
            "card": card,
            "code": code,
            "message": message,
            "giver": order.full_name if order and card.line_id and order.gift_email else "",
            "shop": get_shop(),
            "link": link,
        }
        subject, _, body = render_to_string("orders/mail/gift_card.txt", context).partition("\n")
        mail.send(
            to=card.user.email if card.user else card.email,
            subject=subject,
            body=body.strip() + "\n",
            layout=Layout(link=link, code=code),
            private=True,
            limited=bool(order and order.payment_method == Method.DEMO_CARD),  # nobody paid
        )
    if order:  # without its subject, which can name the giver
        timeline.record(
            order, timeline.Kind.MAIL, f"Mailed {'a gift card' if code else 'store credit'}"
        )


@transaction.atomic
def send_again(card: GiftCard, *, email: str = "") -> None:
    """Mail a card with a new code, which ends the old one. Store credit is only announced."""
    card = GiftCard.objects.select_for_update().get(pk=card.pk)
    card.email = email or card.email
    if not (card.user or card.email):
        raise Refusal("INVALID_INPUT", "Give the address to send it to.", field="email")
    if not ledger.usable().filter(pk=card.pk, balance__gt=0).exists():
        raise Refusal("INVALID_INPUT", f"{card} has nothing that can be spent.")
    code = "" if card.user else set_code(card)
    card.save(update_fields=["email", "digest", "last_characters", "imported_length"])
    order = card.line.order if card.line else None
    announce(card, code, message=order.gift_message if order else "", order=order)


def adjustments(card: GiftCard) -> int:
    return card.moves.filter(reason=ledger.Reason.ADJUSTED).count()


@transaction.atomic
def adjust(card: GiftCard, change: int, *, note: str, by: Any, seen: int) -> None:
    """`seen` is how many adjustments the card had when the form was drawn, so it counts once."""
    card = GiftCard.objects.select_for_update().get(pk=card.pk)
    if seen != adjustments(card):
        raise Refusal("CONFIRMATION_STALE", "It has been adjusted since, so nothing was changed.")
    if card.balance + change < 0:
        held = money.display(card.balance, card.currency)
        raise Refusal("INVALID_INPUT", f"It holds only {held}.", field="change")
    ledger.move({card.pk: change}, reason=ledger.Reason.ADJUSTED, note=note, by=by)
