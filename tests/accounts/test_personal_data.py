import json

from django.core.management import call_command

from agentia.accounts import upkeep
from agentia.accounts.models import User
from cart.models import Bag, WishlistItem
from catalog.models import Product, Review
from orders.models import Address, Order
from tests.accounts.people import is_signed_in
from tests.helpers import ADDRESS, BLOUSE
from webmcp.models import Consent


def live_a_little(member):
    member.call("add_to_wishlist", productId=BLOUSE)
    member.call("add_to_cart", productId=BLOUSE, size="M")
    number = member.confirm("create_order", **ADDRESS, confirmDemoOrder=True)["order"]["orderId"]
    member.call("add_to_cart", productId=BLOUSE, size="S")
    product = Product.objects.get(slug=BLOUSE)
    Review.objects.create(product=product, author=member.user, rating=5, body="Drapes well.")
    return Order.objects.get(number=number)


def delete(agent, password="password123"):
    return agent.client.post("/account/delete/", {"password": password})


def test_the_download_holds_ones_own_data_and_nobody_elses(agent, member, staff):
    order = live_a_little(member)
    response = member.client.get("/account/data/")
    data = json.loads(response.content)
    assert "no-store" in response["Cache-Control"]
    assert data["account"]["email"] == "demo@example.com"
    assert data["orders"][0]["number"] == order.number
    assert data["orders"][0]["lines"][0]["unit_price"] == "185.00"
    assert len(data["orders"]) == member.user.orders.count()
    assert data["addresses"][0]["street"] == member.user.addresses.first().street
    assert data["wishlist"][0]["piece"] == data["reviews"][0]["piece"] == BLOUSE
    assert len(data["bag"]["lines"]) == 1
    assert member.user.password not in response.text
    assert order.number not in staff.client.get("/account/data/").text
    assert agent.client.get("/account/data/").status_code == 302


def test_deleting_erases_the_person_and_keeps_the_books(member):
    order = live_a_little(member)
    books = list(Order.objects.values_list("number", "total", "tax", "country"))
    assert delete(member).url == "/"
    assert not is_signed_in(member.client)
    assert not User.objects.filter(email="demo@example.com").exists()
    assert not any(model.objects.exists() for model in (Address, Bag, WishlistItem, Consent))
    assert "Drapes well." not in member.client.get(f"/products/{BLOUSE}/").text
    assert list(Order.objects.values_list("number", "total", "tax", "country")) == books
    call_command("reconcile")

    order.refresh_from_db()
    assert order.street == ADDRESS["street"]  # it has yet to be sent
    Order.objects.filter(user=None).update(status="DELIVERED")
    upkeep.run()
    order.refresh_from_db()
    assert (order.email, order.full_name, order.street, order.zip_code) == ("", "", "", "")
    assert not Order.objects.filter(email="demo@example.com").exists()
    assert Order.objects.exclude(email="").exists()


def test_deleting_needs_the_password_and_an_ordinary_account(member, staff):
    assert "not your current password" in delete(member, "wrong").text
    assert "A staff account" in delete(staff).text
    assert User.objects.count() == 2
