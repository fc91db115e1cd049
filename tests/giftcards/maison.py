"""A shop with prices that include 20% and shipping of €12, and what its people do with cards."""

from uuid import uuid4

from django.contrib.auth import get_user_model

from catalog.models import Product
from orders.models import GiftCard
from shop import gift_codes
from tests.helpers import Agent
from tests.invoices.books import Atelier
from tests.orders.counter import emails

CARDS = "/admin/orders/giftcard/"


def balances():
    return list(GiftCard.objects.order_by("pk").values_list("balance", flat=True))


def codes_sent(to):
    return [found[0] for sent in emails(to) if (found := gift_codes.PATTERN.search(sent.body))]


def enter(shopper, code):
    """Type a code at checkout, and return what the page then shows there."""
    headers = {"HX-Request": "true", "HX-Target": "gift-cards"}
    return shopper.client.post("/checkout/gift-cards/", {"giftCode": code}, headers=headers).text


def holding(*codes):
    shopper = Agent()
    for code in codes:
        assert "Gift card ending" in enter(shopper, code)
    return shopper


def member(email="client@example.com"):
    get_user_model().objects.create(email=email, name="Sample Client", email_confirmed=True)
    return Agent().sign_in(email)


class Maison(Atelier):
    def __init__(self):
        super().__init__("FR", "FR40303265045")
        self.rate("FR", 20)

    def card_product(self, price):
        product = Product.objects.get(slug=self.piece(price))
        product.gift_card = True
        product.save()
        return product.slug

    def send_issue(self, amount, **more):
        data = {"kind": "card", "amount": amount, "currency": "EUR", "key": uuid4(), **more}
        return self.owner.client.post(f"{CARDS}add/", data)

    def issue(self, amount, **more):
        """Issue a card to nobody, and return the code that staff are shown."""
        return gift_codes.PATTERN.search(self.send_issue(amount, **more).text)[0]

    def credit(self, amount, email="client@example.com"):
        assert self.send_issue(amount, kind="credit", email=email).status_code == 302

    def said(self, order):
        return " ".join(sent.body for sent in emails(order.email))
