"""Asking for an alert, confirming its address, and sending it."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from cart.models import StockAlert
from catalog import links, shelf
from catalog.services import choosing
from catalog.shelf import Item, Piece
from shop import languages, mail, mail_layout, markets
from shop.actors import Actor
from shop.current import get_shop
from webmcp.errors import Refusal
from webmcp.limits import Limit

UNCONFIRMED_LIFETIME, LIFETIME = timedelta(days=7), timedelta(days=365)
MAX_SENT_A_MINUTE = 200
REQUESTS = Limit("stock alerts", each=30, crowd=10, seconds=3600)


def sold_out(piece: Piece) -> list[Item]:
    return [item for item in piece.items if not item.in_stock]


def ask(actor: Actor, wanted: Mapping[str, Any]) -> bool:
    """Note a cleaned `AlertForm`, and tell whether its address still has to be confirmed.

    The answer does not depend on earlier requests, so it reveals nobody else's.
    """
    piece = choosing.get_piece(wanted["product_id"])
    item = _sold_out_item(piece, wanted)
    email = (wanted["email"] or actor.email).lower()
    if not email:
        raise Refusal("INVALID_INPUT", _("Give your e-mail address."), field="email")
    if REQUESTS.exceeded(actor):
        raise Refusal("RATE_LIMITED", _("That is too many requests. Try again in an hour."))
    is_hers = email == actor.email.lower() and actor.user.email_confirmed
    where = {"language": actor.market.language, "country": actor.market.country}
    with transaction.atomic():
        alert, is_new = StockAlert.objects.get_or_create(
            variant_id=item.id, email=email, defaults=where
        )
        if is_hers:
            confirm(alert)
        elif is_new and not send(alert, "confirm", piece, item, limited=True):
            raise Refusal("RATE_LIMITED", _("That is too many requests. Try again in an hour."))
    return not is_hers


def _sold_out_item(piece: Piece, wanted: Mapping[str, Any]) -> Item:
    items = choosing.matching_items(piece, size=wanted["size"], color=wanted["color"])
    items = [item for item in items if wanted["variant_id"] in ("", str(item.id))]
    gone = [item for item in items if not item.in_stock]
    if not gone:
        message = _("That has not sold out, so you can order it now.")
        raise Refusal("INVALID_INPUT", message, advice="Call add_to_cart.")
    if len(items) > 1:
        choices = [choosing.describe_choice(item) for item in gone[: choosing.MAX_NAMED]]
        raise Refusal("VARIANT_REQUIRED", _("Choose which one to wait for."), variants=choices)
    return gone[0]


def confirm(alert: StockAlert) -> None:
    alert.confirmed = True
    StockAlert.objects.filter(pk=alert.pk).update(confirmed=True)


def subject_of(alert: StockAlert) -> tuple[Piece, Item] | None:
    """Return the piece and the variant that an alert is for, while they are on sale."""
    for piece in shelf.current().pieces([alert.variant.product_id]):
        if item := piece.item(alert.variant_id):
            return piece, item
    return None


def send_due() -> None:
    """Mail those whose variant can be ordered again, the longest waiting first."""
    orderable = Q(variant__stock__gt=0) | Q(variant__tracked=False) | Q(variant__backorder=True)
    due = StockAlert.objects.filter(orderable, confirmed=True, variant__product__published=True)
    for alert in due.select_related("variant").order_by("pk")[:MAX_SENT_A_MINUTE]:
        with (
            languages.using(alert.language),
            markets.using(markets.for_country(alert.country)),
            transaction.atomic(),
        ):
            subject = subject_of(alert)
            # Whoever deletes the row sends the mail, so two nodes send one.
            if subject and subject[1].in_stock and alert.delete()[0]:
                send(alert, "back", *subject)


def prune() -> None:
    now = timezone.now()
    lapsed = Q(confirmed=False, asked_at__lt=now - UNCONFIRMED_LIFETIME)
    StockAlert.objects.filter(lapsed | Q(asked_at__lt=now - LIFETIME)).delete()


def send(alert: StockAlert, name: str, piece: Piece, item: Item, *, limited: bool = False) -> bool:
    options = {"size": item.size, "color": item.color, "style": item.style}
    context: dict[str, Any] = {
        "shop": get_shop(),
        "item": item,
        "name": ", ".join(filter(None, [piece.name, item.label])),
        "page": mail.absolute(links.with_query(piece.url, **options, country=alert.country)),
        "link": mail.absolute(alert.get_absolute_url()),
    }
    subject, _newline, body = render_to_string(f"cart/alerts/{name}.txt", context).partition("\n")
    layout = mail_layout.Layout(
        link=context["page" if name == "back" else "link"],
        button=_("See the piece") if name == "back" else _("Confirm your request"),
        pieces=[mail_layout.Piece(context["name"], piece.id, item.color)],
    )
    body = body.strip() + "\n"
    return mail.send(to=alert.email, subject=subject, body=body, layout=layout, limited=limited)
