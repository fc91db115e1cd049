"""An account's address is confirmed by a link, and then gains its guest orders."""

import re
from urllib.parse import urlsplit

import pytest
from django.core import mail as sent
from django.test import Client

from agentia.accounts import upkeep
from agentia.accounts.models import User
from agentia.operations import queue
from orders.models import Order
from tests.accounts.people import EMAIL, PASSWORD, ada, signed_in
from tests.helpers import BLOUSE, GUEST_ORDER, Agent


def last_link():
    queue.drain()
    to_ada = [message for message in sent.outbox if message.to == [EMAIL]]
    return "{0.path}?{0.query}".format(urlsplit(re.search(r"http\S+", to_ada[-1].body)[0]))


def register(email=EMAIL):
    client = Client()
    client.post("/account/register/", {"email": email, "password": PASSWORD})
    return client


def order_as_guest():
    guest = Agent()
    guest.call("add_to_cart", productId=BLOUSE, size="M")
    placed = guest.confirm("create_order", **GUEST_ORDER | {"email": "Ada@Example.com"})
    queue.drain()  # its receipt is mailed from the queue, and would follow any later mail
    return placed["order"]["orderId"]


@pytest.fixture
def number(demo):
    return order_as_guest()


def test_only_a_confirmed_address_gains_its_guest_orders_whose_links_still_work(number):
    guest_link, client = last_link(), register()
    assert number not in client.get("/account/orders/").text
    assert number not in client.get("/account/data/").text
    assert "is confirmed" in client.get(last_link(), follow=True).text
    later = order_as_guest()
    for page in ("/account/orders/", "/account/data/"):
        assert number in client.get(page).text
        assert later in client.get(page).text
    assert Client().get(guest_link, follow=True).context["order"].number == number


def test_deleting_a_confirmed_account_erases_its_guest_orders(number):
    client = register()
    client.get(last_link())
    Order.objects.filter(number=number).update(status="DELIVERED")
    client.post("/account/delete/", {"password": PASSWORD})
    upkeep.run()
    assert Order.objects.values_list("email", "street").get(number=number) == ("", "")


def test_the_link_does_nothing_for_anyone_but_its_own_account(number):
    register()
    link = last_link()
    assert Client().get(link).url.startswith("/account/login/")
    assert "for another account" in register("eve@example.com").get(link, follow=True).text
    assert not User.objects.filter(email__in=[EMAIL, "eve@example.com"], email_confirmed=True)


def test_choosing_a_password_by_its_link_confirms_the_address(number):
    user, client = ada(), Client()
    client.post("/account/reset/", {"email": EMAIL})
    client.post(client.get(last_link()).url, {"newPassword": "another long ribbon"})
    assert Order.objects.get(number=number).user == user


def test_an_address_that_staff_change_is_not_confirmed(staff):
    user = ada()
    User.objects.filter(pk=user.pk).update(email_confirmed=True)
    fields = {"email": "other@example.com", "is_active": "on"}
    staff.client.post(f"/admin/accounts/user/{user.pk}/change/", fields)
    user.refresh_from_db()
    assert (user.email, user.email_confirmed) == ("other@example.com", False)


def test_one_mailbox_gets_only_so_much_mail_however_it_is_spelt(db, one_window):
    for number in range(15):
        register(f"A.da+{number}@gmail.com")
    assert queue.drain() == 10
    client = signed_in("a.da+14@gmail.com")
    assert "sent several links" in client.post("/account/confirm/", follow=True).text


def test_a_domain_is_the_same_in_either_spelling(db):
    register("ada@xn--strae-oqa.example")
    assert "ada@straße.example" in signed_in("Ada@Straße.example").get("/account/").text
    queue.drain()
    assert sent.outbox[0].message()["To"] == "ada@xn--strae-oqa.example"


def test_a_browser_sends_a_domain_as_it_was_typed(page):
    page.goto("/account/register/")
    page.get_by_label("E-mail").press_sequentially("ada@straße.example")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_text("ada@straße.example").wait_for()
