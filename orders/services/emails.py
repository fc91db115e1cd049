"""Mail about an order. The first line of each template is its subject."""

from typing import Any

from django.contrib.auth import get_user_model
from django.template.loader import render_to_string
from django.urls import reverse

from orders.models import Order, OrderLine
from orders.services import access, timeline
from shop import languages, mail
from shop.current import get_shop
from shop.mail_layout import Layout, Piece


def to_shopper(name: str, order: Order, **context: Any) -> None:
    """Mail the shopper. Until she has paid or confirmed it, her address may be a stranger's."""
    if not order.unconfirmed:
        limited = not _is_vouched_for(order)
        with languages.using(order.language):
            subject = _send(order.email, name, order, access.link(order), context, limited=limited)
        if subject and order.pk:  # a preview's order is not stored
            timeline.record(order, timeline.Kind.MAIL, f"Mailed “{subject}”")


def _is_vouched_for(order: Order) -> bool:
    if order.email_confirmed or order.shipped_at or order.payments.filter(amount__gt=0).exists():
        return True
    return bool(order.user and order.user.email_confirmed)


def to_owner(name: str, order: Order, **context: Any) -> None:
    owners = get_user_model().objects.filter(is_superuser=True, is_active=True).order_by("pk")
    to = get_shop().email or owners.values_list("email", flat=True).first() or ""
    with languages.for_staff():
        _send(to, name, order, reverse("admin:orders_order_change", args=[order.pk]), context)


def _send(
    to: str, name: str, order: Order, path: str, context: dict[str, Any], *, limited: bool = False
) -> str:
    """Queue an e-mail and return its subject, or nothing if it was dropped."""
    context |= {"order": order, "shop": get_shop(), "link": mail.absolute(path)}
    subject, _, body = render_to_string(f"orders/mail/{name}.txt", context).partition("\n")
    files = context.get("attachments", ())
    draft = context.get("draft")
    parcel = context.get("shipment")
    tracked = {parcel.tracking_link: parcel.tracking_number} if parcel else {}
    layout = Layout(
        link=context["link"],
        links=[*tracked, mail.absolute(reverse("guarantee"))],
        labels=tracked,
        pieces=[Piece(line.title, line.product_id, line.color) for line in _lines(context)],
        totals=draft.totals if draft else order.totals if "lines" in context else (),
    )
    body = body.strip() + "\n"
    sent = mail.send(
        to=to, subject=subject, body=body, attachments=files, layout=layout, limited=limited
    )
    return subject.strip() if sent else ""


def _lines(context: dict[str, Any]) -> list[OrderLine]:
    """Return the lines that an e-mail is about, by the names that its template knows them by."""
    if "lines" in context:
        return list(context["lines"])
    if "line" in context:
        return [context["line"]]
    if "asked" in context:
        return [context["asked"].line]
    parts = context["draft"].parts if "draft" in context else context.get("parts", ())
    return [part.line for part in parts]
