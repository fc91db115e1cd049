"""Each e-mail to shoppers, written by the code that really sends it, about a sample order.

Nothing here is stored, and the links lead to no order or account.
"""

from collections.abc import Callable
from datetime import timedelta
from types import SimpleNamespace
from typing import Any
from uuid import UUID

from django.utils import timezone

from agentia.accounts.models import User
from agentia.accounts.security import notices
from agentia.accounts.services import confirming as accounts
from agentia.accounts.services import passwords
from agentia.fittings import emails as fittings
from agentia.fittings.models import Fitting
from cart.alerts import services as alerts
from cart.models import StockAlert
from catalog.search.finding import find
from catalog.search.query import Query
from orders.giftcards import issuing
from orders.models import (
    Document,
    GiftCard,
    Method,
    Order,
    OrderLine,
    Refund,
    ReturnRequest,
    Shipment,
)
from orders.models.documents import Kind
from orders.services import confirming, emails, shipments
from shop import languages, mail
from shop.current import get_shop

NAME, ADDRESS, NUMBER = "Sample Shopper", "sample@example.com", "SAMPLE-0001"
NOTE = "Sample: what you write goes here."
NOTICE = "This is a sample. Its shopper, order and amounts are made up, and its links lead nowhere."
PRICE = 25000


class Sample:
    def __init__(self) -> None:
        shop, self.now, self.language = get_shop(), timezone.now(), languages.active()
        self.pieces = find(Query(), limit=2).pieces
        self.lines = [_line(piece) for piece in self.pieces] or [
            OrderLine(name="Sample piece", quantity=1, unit_price=PRICE)
        ]
        self.line, total = self.lines[0], sum(line.amount for line in self.lines)
        self.order = Order(
            pk=0,
            number=NUMBER,
            status=Order.Status.PROCESSING,
            full_name=NAME,
            email=ADDRESS,
            email_confirmed=True,
            street="1 Sample Street",
            city="Sample City",
            country=shop.country,
            language=self.language,
            currency=shop.currency,
            subtotal=total,
            total=total,
            tax_included=shop.prices_include_tax,
            payment_method=Method.STRIPE,
            pay_by=self.now + timedelta(days=1),
        )
        self.asked = ReturnRequest(line=self.line, quantity=1)
        self.parcel = Shipment(carrier="DHL", tracking_number="0000000000")
        self.refund = Refund(order=self.order, amount=self.line.amount)
        self.user = User(pk=0, email=ADDRESS, name=NAME, language=self.language)

    def about_order(self, name: str, **context: Any) -> None:
        emails.to_shopper(name, self.order, **context)

    def shipped(self) -> None:
        parts = shipments.lines_for((line, 1) for line in self.lines)
        self.about_order("shipped", shipment=self.parcel, parts=parts)

    def refunded(self) -> None:
        part = SimpleNamespace(line=self.line, quantity=1, amount=self.line.amount)
        self.about_order("refunded", refund=self.refund, parts=[part])

    def withdrawn(self) -> None:
        parts = [
            SimpleNamespace(line=line, title=f"1 × {line.title}", amount=line.amount)
            for line in self.lines
        ]
        draft = SimpleNamespace(parts=parts, totals=self.order.totals[-1:], notes=[])
        made = SimpleNamespace(made_at=self.now, name=NAME, due=self.now + timedelta(days=14))
        self.about_order("withdrawn", withdrawal=made, draft=draft)

    def document(self) -> None:
        document = Document(kind=Kind.INVOICE, number=NUMBER, total=self.order.total)
        self.about_order("document", document=document)

    def fitting(self, **state: Any) -> None:
        starts = self.now.replace(minute=0) + timedelta(days=7)
        times = {"starts": starts, "ends": starts + timedelta(hours=1)}
        fittings.send(
            Fitting(
                code="SAMPLE", name=NAME, email=ADDRESS, language=self.language, **times, **state
            )
        )

    def alert(self, name: str) -> None:
        for piece in self.pieces[:1]:
            alerts.send(StockAlert(email=ADDRESS, key=UUID(int=0)), name, piece, piece.cheapest)

    def gift_card(self, code: str) -> None:
        card = GiftCard(
            email=ADDRESS, balance=PRICE, currency=self.order.currency, language=self.language
        )
        issuing.announce(card, code, message=NOTE)


def _line(piece: Any) -> OrderLine:
    item = piece.cheapest
    options = {"name": piece.name, "label": item.label, "color": item.color}
    return OrderLine(product_id=piece.id, quantity=1, unit_price=item.price, **options)


KINDS: dict[str, tuple[str, Callable[[Sample], object]]] = {
    "placed": ("Order placed", lambda s: s.about_order("placed", lines=s.lines)),
    "confirm_order": ("Confirm an order", lambda s: confirming.send_link(s.order)),
    "payment_link": ("Link to pay", lambda s: s.about_order("payment_link", lines=s.lines)),
    "paid": ("Payment received", lambda s: s.about_order("paid", lines=s.lines)),
    "shipped": ("Order shipped", Sample.shipped),
    "ready": ("Ready to collect", lambda s: s.about_order("ready", lines=s.lines)),
    "changed": ("Order changed", lambda s: s.about_order("changed", line=s.line, before="Sample")),
    "new_total": ("New total", lambda s: s.about_order("new_total", lines=s.lines)),
    "cancelled": ("Order cancelled", lambda s: s.about_order("cancelled", refund=s.refund)),
    "document": ("Invoice or credit note", Sample.document),
    "return_requested": ("Return", lambda s: s.about_order("return_requested", asked=s.asked)),
    "declined": (
        "Return declined",
        lambda s: s.about_order("declined", asked=s.asked, reason=NOTE),
    ),
    "replaced": (
        "Replacement",
        lambda s: s.about_order("replaced", asked=s.asked, line=s.line, shipment=s.parcel),
    ),
    "refunded": ("Refund", Sample.refunded),
    "withdrawn": ("Withdrawal received", Sample.withdrawn),
    "gift_card": ("Gift card", lambda s: s.gift_card("SAMPLE-0000-0000-0000")),
    "store_credit": ("Store credit", lambda s: s.gift_card("")),
    "confirm_account": ("Confirm an account", lambda s: accounts.send_link(s.user)),
    "password": ("Choose a password", lambda s: passwords.send_reset_link(user=s.user)),
    "passkey": ("Passkey added", lambda s: notices.send(s.user, notices.PASSKEY_ADDED)),
    "confirm_fitting": ("Confirm a fitting", lambda s: s.fitting(holds_slot=False)),
    "fitting": ("Fitting booked", lambda s: s.fitting(email_confirmed=True)),
    "fitting_cancelled": ("Fitting cancelled", lambda s: s.fitting(cancelled_at=s.now)),
    "confirm_alert": ("Confirm a stock alert", lambda s: s.alert("confirm")),
    "back_in_stock": ("Back in stock", lambda s: s.alert("back")),
}


def write(kind: str, language: str) -> dict[str, Any] | None:
    """Return a sample as it would be queued. A stock alert has none until a piece is on sale."""
    with languages.using(language), mail.held_back() as written:
        KINDS[kind][1](Sample())
    if not written:
        return None
    email = written[0]
    labelled = {"subject": f"[Sample] {email['subject']}", "body": f"{NOTICE}\n\n{email['body']}"}
    return email | labelled | {"files": []}
