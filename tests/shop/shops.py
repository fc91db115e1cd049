"""What a journey needs to know of each of the two test shops."""

from typing import NamedTuple

from tests import untidy
from tests.helpers import BLOUSE, GUEST_ORDER


class Sample(NamedTuple):
    fixture: str
    member: str
    piece: dict  # one variant in stock, as add_to_cart names it
    words: str  # a search that finds it first
    filters: dict  # that find it
    compared: dict  # filters that find two or three pieces
    size_for_bust_36: str | None
    order: dict  # a guest's, as create_order takes it
    typed: dict  # the same by the checkout's labels
    address_line: str
    total: str
    shown_total: str
    order_button: str  # at checkout, as the law of that address names it
    consent_button: str  # the same in the dialog
    abroad: tuple  # a country, its city and postcode, and the total there with a tax of 19%


DEMO = Sample(
    fixture="demo",
    member="Demo@Example.com",
    piece={"productId": BLOUSE, "size": "M", "color": "Red"},
    words="silk bow blouse in red",
    filters={"gender": "Women", "color": "Red", "size": "M"},
    compared={"gender": "Men", "color": "Black", "size": "L"},
    size_for_bust_36="M",
    order=GUEST_ORDER,
    typed={"Street": "1 Example Street", "City": "New York", "Postcode": "10001"},
    address_line="New York, NY 10001",
    total="199.80",
    shown_total="$199.80",
    order_button="Place order",
    consent_button="Confirm",
    abroad=("DE", "Berlin", "10115", "$220.15"),
)
UNTIDY = Sample(
    fixture="untidy_shop",
    member=untidy.MEMBER.title(),
    piece={"productId": untidy.TOP, "size": "M", "color": "White"},
    words="mariniere in white",
    filters={"gender": "Women", "color": "White", "size": "M"},
    compared={"gender": "Women", "size": "M"},
    size_for_bust_36=None,
    order={
        "email": "guest@example.com",
        "fullName": "Émile O’Hara",
        "street": "1 rue de l’Exemple",
        "city": "Besançon",
        "zipCode": "25000",
    },
    typed={"Street": "1 rue de l’Exemple", "City": "Besançon", "Postcode": "25000"},
    address_line="25000 Besançon",
    total="73.80",
    shown_total="€73.80",
    order_button="Order and pay",
    consent_button="Order and pay",
    abroad=("DE", "Berlin", "10115", "€73.80"),
)
