"""Links that fill a bag."""

from django.utils.http import urlsafe_base64_encode

from cart.models import Coupon
from orders.models import Order
from tests.helpers import Agent
from tests.ucp.platform import fields_of, place


def bag(shopper):
    return [(line["size"], line["quantity"]) for line in shopper.call("get_cart")["cart"]["lines"]]


def test_a_permalink_opens_a_filled_checkout_and_orders_nothing(coats):
    Coupon.objects.create(code="TEN", percent=10)
    encoded = urlsafe_base64_encode(str(coats["Black", "S"].pk).encode())
    query = {
        "discounts/codes/0": "TEN",
        "/buyer/email": "guest@example.com",
        "buyer/first_name": "Sample",
        "buyer/unknown": "x",
        "line_items/0/quantity": "4",
        "totals/0/amount": "1",
        "fulfillment/methods/0/type": "pickup",
        "attribution/utm_source": "mail",
        "utm_medium": "sms",
        "access_token": "x",
    }
    shopper = Agent()
    first = shopper.client.get(f"/buy/{coats['Black', 'M'].pk}:2,~{encoded}:1", query)
    assert (first.status_code, first["Referrer-Policy"]) == (303, "no-referrer")
    assert "no-store" in first["Cache-Control"] and "guest" not in first["Location"]
    page = shopper.client.get(first["Location"], follow=True)
    assert page.redirect_chain[-1][0] == "/checkout/?utm_source=mail&utm_medium=sms"
    assert bag(shopper) == [("M", 2), ("S", 1)] and not Order.objects.exists()
    assert fields_of(page)["email"] == "guest@example.com"
    order = Order.objects.get(number=place(shopper, "/checkout/"))
    assert (order.total, order.collected, order.channel) == (164700, True, "ucp")


def test_it_continues_only_within_the_shop(coat):
    def ends_at(path):
        response = Agent().client.get(f"/buy/{coat.pk}:1", {"continue_to": path})
        return response.client.get(response["Location"])["Location"]

    assert ends_at("/pages/../products/?q=é") == "/products/?q=%C3%A9"
    for other in ("//a.example", "https://a.example", "/\\a.example", "/a\r\nb", "products"):
        assert ends_at(other) == "/checkout/"
    assert not ends_at("/.//a.example").startswith("//")


def test_a_faulty_link_says_so_and_leaves_her_bag(coat, milan):
    shopper = Agent()
    shopper.call("add_to_cart", productId=milan.piece(50), size="S")
    twice = f"{coat.pk}:1?buyer/email=a@example.com&/buyer/email=b@example.com"
    for faulty in (f"{coat.pk}:0", f"{coat.pk}:01", str(coat.pk), "~MR:1", "~_w:1", twice):
        assert "not complete" in shopper.client.get(f"/buy/{faulty}", follow=True).text
    assert "no longer on sale" in shopper.client.get("/buy/wool-coat:1", follow=True).text
    question = shopper.client.get(f"/buy/{coat.pk}:1,0:1?discounts/codes/0=NO", follow=True).text
    assert all(x in question for x in ("Add to my bag", "no longer on sale", "not a coupon code"))
    assert bag(shopper) == [("S", 1)]


def test_a_link_without_pieces_can_set_the_market_and_a_code(coat, milan):
    milan.market("Switzerland", ["CH"], "CHF", "0,94")
    Coupon.objects.create(code="TEN", percent=10)
    shopper = Agent()
    shopper.call("add_to_cart", productId="wool-coat", variantId=str(coat.pk))
    query = {"context/address_country": "CH", "discounts/codes/0": "TEN", "continue_to": "/cart/"}
    priced = shopper.client.get("/buy", query, follow=True).context["quote"]
    assert (priced.currency, priced.discount) == ("CHF", 4700)
