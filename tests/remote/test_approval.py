"""A remote call with consequences waits for the person's click on the shop's own page."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext

from catalog.models import Variant
from orders.models import Order
from shop.models import Shop
from tests.helpers import race
from tests.oauth.linking import person
from tests.remote.client import ORDER, Remote, answer
from tests.untidy import SCARF, TOP
from webmcp import consent, handover
from webmcp.models import Consent, ToolCall


def let_pass(**time):
    back = {name: F(name) - timedelta(**time) for name in ("asked_at", "answered_at", "expires_at")}
    Consent.objects.update(**back)
    consent.prune()
    handover.prune()


def test_a_purchase_is_three_calls_and_one_click(guest, browser):
    [found] = guest.call("search_products", query="foulard")["products"]
    total = guest.add(found["productId"])["total"]
    link = guest.ask("create_order", **ORDER)
    assert guest.ask("create_order", **ORDER) == link

    with CaptureQueriesContext(connection) as queries:
        shown = browser.get(link).text
    assert all(query["sql"].startswith("SELECT") for query in queries)
    assert "1 rue de l’Exemple" in shown and total in shown and ">Decline<" in shown
    assert ">Order and pay<" in shown and ">Confirm<" not in shown
    assert not Order.objects.exists()

    landed = browser.post(link, {"answer": "confirm"}, follow=True)
    order = Order.objects.get()
    assert landed.request["PATH_INFO"] == order.get_absolute_url()
    assert (order.channel, order.agent) == ("mcp", "Sample Assistant")
    for _ in range(2):
        told = guest.call("create_order", **ORDER)["order"]
        assert (told["orderId"], told["total"]) == (order.number, total)
    assert answer(browser, link).url.startswith(order.get_absolute_url())
    assert Order.objects.count() == 1
    elsewhere = Client().get(told["url"], follow=True).text
    assert "open the link in your e-mail" in elsewhere and "Exemple" not in elsewhere

    logged = ToolCall.objects.filter(tool="create_order")
    assert {(call.caller, call.agent) for call in logged} == {
        ("mcp", "Sample Assistant"),
        ("person", "Sample Assistant"),
    }
    stored = str([list(model.objects.values()) for model in (ToolCall, Consent, Order)])
    assert guest.cart_id not in stored and link.split(".")[-1][:-1] not in stored
    assert "Exemple" not in str(list(logged.values()))


def test_a_used_link_gives_nobody_else_the_order(guest, browser):
    guest.add()
    answer(browser, link := guest.ask("create_order", **ORDER))
    order, stranger = Order.objects.get(), Client()
    for page in (stranger.get(link), stranger.post(link, {"answer": "confirm"}, follow=True)):
        assert "That is done" in page.text
        assert order.number not in page.text and "Exemple" not in page.text
    assert stranger.get(order.get_absolute_url()).status_code == 302


def test_a_no_is_reported_and_then_she_may_be_asked_again(guest, browser):
    guest.add()
    link = guest.ask("create_order", **ORDER)
    answer(browser, link, "decline")
    answer(browser, link)
    assert "You have declined" in browser.get(link).text
    assert guest.call("create_order", **ORDER)["error"] == "CONFIRMATION_DECLINED"
    assert guest.ask("create_order", **ORDER) != link
    assert not Order.objects.exists()


@pytest.mark.parametrize("change", ["price", "bag"])
def test_what_has_changed_since_she_was_asked_is_asked_again(guest, browser, change):
    guest.add()
    link = guest.ask("create_order", **ORDER)
    if change == "price":
        variant = Variant.objects.get(product__slug=SCARF)
        variant.price += 1000
        variant.save()
    else:
        guest.add(TOP, size="S", color="Black")
    again = answer(browser, link).url
    assert not Order.objects.exists()
    assert again == guest.ask("create_order", **ORDER) == browser.get(link).url != link
    total = guest.call("get_cart")["cart"]["total"]
    shown = browser.get(again).text
    assert "This has changed" in shown and total in shown
    answer(browser, again)
    assert guest.call("create_order", **ORDER)["order"]["total"] == total


def test_a_piece_that_sells_out_before_the_click_is_explained(guest, browser):
    rival = Remote()
    for agent in (guest, rival):
        agent.add("ceinture", color="Brown")  # the last one
    link = guest.ask("create_order", **ORDER)
    rival.confirm(Client(), "create_order", **ORDER)
    page = browser.post(link, {"answer": "confirm"}, follow=True).text
    assert "That could not be done" in page and "Change the bag, then order." in page
    assert guest.call("create_order", **ORDER)["error"] == "INSUFFICIENT_STOCK"


def test_a_link_lasts_30_minutes_and_its_outcome_24_hours(guest, browser):
    guest.add()
    first = guest.ask("create_order", **ORDER)
    let_pass(minutes=29)
    assert guest.ask("create_order", **ORDER) == first
    let_pass(minutes=2)
    answer(browser, first)
    assert browser.get(first).status_code == 410 and not Order.objects.exists()

    answer(browser, guest.ask("create_order", **ORDER))
    let_pass(hours=23)
    Order.objects.update(status=Order.Status.PROCESSING)
    told = guest.call("create_order", **ORDER)["order"]
    assert told["status"] == "PROCESSING" and "toPay" not in told
    let_pass(hours=2)
    late = guest.call("create_order", **ORDER)
    assert (late["error"], late["lastOrder"]["orderId"]) == ("CART_EMPTY", told["orderId"])
    assert not Consent.objects.exists() and browser.get(first).status_code == 404


def test_a_new_bag_is_a_new_order_and_needs_a_new_click(guest):
    assert guest.buy()["orderId"] != guest.buy()["orderId"]


def test_only_the_linked_account_answers_and_never_its_token(link, owner):
    agent = link()
    agent.add()
    path = agent.ask("create_order")
    by_token = Client(headers=agent.headers)
    for wrong in (Client(), by_token):
        assert wrong.get(path).url.startswith("/account/login/?next=/approve/")
        assert "Exemple" not in answer(wrong, path).text
    other = person().client
    assert other.get(path).status_code == answer(other, path).status_code == 403
    dialog = f"/webmcp/consents/{Consent.objects.get().pk}/confirm"
    assert owner.click(dialog)["error"] == "CONFIRMATION_STALE"
    assert not Order.objects.exists()

    answer(owner.client, path)
    assert agent.call("create_order")["order"]["orderId"] == owner.user.orders.get().number


def test_the_answer_needs_the_page_itself(guest):
    guest.add()
    link = guest.ask("create_order", **ORDER)
    assert answer(Client(enforce_csrf_checks=True), link).status_code == 403
    assert answer(Client(), f"/approve/{Consent.objects.get().pk.hex}/").status_code == 404
    assert Client().get(link, {"answer": "confirm"}).status_code == 200
    assert not Order.objects.exists()


def test_she_is_asked_in_her_language_and_may_change_it(guest, browser):
    shop = Shop.objects.get()
    shop.other_languages = ["it", "de"]
    shop.save()
    guest.add()
    link = guest.ask("create_order", **ORDER, language="it-IT")
    assert link.startswith("/it/approve/") and 'lang="it"' in browser.get(link).text

    german = browser.get(link := link.replace("/it/", "/de/"))
    assert "zahlungspflichtig" in german.text.lower()
    answer(browser, link, shown=german.context["shown"])
    assert Order.objects.get().language == "de"
    assert guest.call("create_order", **ORDER, language="it")["success"]


def test_clicks_and_repeats_at_once_make_one_order(transactional_db, guest):
    guest.add()
    here = guest.ask("create_order", **ORDER)
    elsewhere = guest.ask("create_order", **ORDER | {"street": "2 rue de l’Exemple"})
    clicks = [lambda link=link: answer(Client(), link) for link in (here, here, elsewhere)]

    def repeat():
        return Remote().call("create_order", **ORDER, cartId=guest.cart_id)

    race(*clicks, repeat, repeat)
    for waiting in Consent.objects.filter(status="pending"):
        answer(Client(), handover.path_of(waiting))
    assert Order.objects.count() == 1
