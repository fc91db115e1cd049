"""A client's page and tools, for members and for guests, and what becomes of notes on her."""

import re
from uuid import uuid4

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agentia.accounts.models import User
from agentia.accounts.services import personal_data
from agentia.fittings.models import Fitting
from agentia.staff.clients.forms import PARTS
from agentia.staff.clients.models import MAX_NOTE_LENGTH, Note
from agentia.staff.reports import upkeep
from catalog.models import Category
from orders.services import fulfilment, returns
from tests.helpers import Agent
from tests.markets.milan import words
from tests.outputs import check_output
from tests.reports.boutique import pick
from webmcp.output import result_schema
from webmcp.registry import tools

CLIENTS, EMAIL = "/admin/clients/", "emilie@example.com"
HER = {"email": EMAIL, "fullName": "Émilie O’Hara", "phone": "+33 1 00 00 00 00"}


@pytest.fixture
def order(shop):
    """A guest's two coats in M, one of them exchanged for an S. She has had a fitting too."""
    coat = shop.stocked("Coat", 600, brand="Alba", category=Category.objects.create(name="Coats"))
    order = shop.buy((coat, "M", 2), **HER)
    fulfilment.ship(order)
    asked = returns.request(order.lines.get(), reason="Too wide", quantity=1, exchange_size="S")
    returns.receive(asked, restock=True)
    returns.replace(asked)
    now = timezone.now()
    Fitting.objects.create(starts=now, ends=now, name="E.", email=EMAIL.title(), notes="A gala")
    shop.buy(coat)
    return order


def page_of(order):
    return f"{CLIENTS}{order.number}/"


def found(shop, text):
    return [
        row.client.email for row in shop.owner.client.get(CLIENTS, {"q": text}).context["found"]
    ]


def test_a_guests_page_has_her_orders_sizes_returns_and_fittings(shop, order):
    staff = shop.owner.client
    assert page_of(order) in staff.get(f"/admin/orders/order/{order.pk}/change/").text
    page = words(staff.get(page_of(order)))
    for phrase in (
        "Guest Émilie O’Hara",
        "Spent €1,212.00 With tax Paid orders 1",
        "Coats Alba S M M",
        "Coat, M Replaced",
        "Too wide",
        "A gala",
    ):
        assert phrase in page
    assert words(staff.get(f"{CLIENTS}{Fitting.objects.get().code}/")) == page
    for text in ("emilie ohara", EMAIL.upper(), "00 00 00", order.number.lower()):
        assert found(shop, text) == [EMAIL], text
    assert (len(found(shop, "")), found(shop, "nobody"), found(shop, "a\0")) == (2, [], [])
    assert staff.get(f"{CLIENTS}{'9' * 30}/").status_code == 404


def test_a_note_is_written_once_stays_text_and_can_be_deleted(shop, order):
    staff, sent = shop.owner.client, {"formId": uuid4(), "text": "<b>Prefers navy</b>"}
    for data in (sent, sent, sent | {"text": "Allergic to wool"}):
        assert staff.post(page_of(order), data).status_code == 302
    assert staff.get(page_of(order)).text.count("&lt;b&gt;Prefers navy") == 1
    assert found(shop, "navy") == [EMAIL]
    too_long = staff.post(page_of(order), {"text": "x" * (MAX_NOTE_LENGTH + 1)})
    assert "at most 800" in too_long.text and "x" * MAX_NOTE_LENGTH in too_long.text
    note = {"noteId": Note.objects.first().pk}
    staff.post(f"{CLIENTS}{shop.owner.user.pk}/", note)
    assert Note.objects.count() == 2
    staff.post(page_of(order), note)
    assert Note.objects.get().text == sent["text"]


def test_an_account_gets_the_guests_past_only_once_its_address_is_confirmed(shop, order):
    staff = shop.owner.client
    staff.post(page_of(order), {"text": "As a guest"})
    user = User.objects.create_user(EMAIL, "a sample phrase", sizes={"tops": "L", "unit": "cm"})
    own = f"{CLIENTS}{user.pk}/"
    assert own in staff.get(f"/admin/accounts/user/{user.pk}/change/").text
    staff.post(own, {"text": "As a member"})

    def downloaded():
        return [note["text"] for note in personal_data.export(user=user)["notes_by_staff"]]

    assert (downloaded(), found(shop, "emilie")) == (["As a member"], [EMAIL, EMAIL])
    assert order.number not in staff.get(own).text
    user.email_confirmed = True
    user.save()
    assert (downloaded(), found(shop, "emilie")) == (["As a member", "As a guest"], [EMAIL])
    page = words(staff.get(page_of(order)))
    assert order.number in page and "Tops, saved L" in page

    personal_data.erase(user=user)

    assert (Note.objects.count(), found(shop, "emilie")) == (0, [])
    assert staff.get(page_of(order)).status_code == 404
    assert page_of(order) not in staff.get(f"/admin/orders/order/{order.pk}/change/").text


def test_an_agent_reads_a_client_masked_and_notes_only_what_is_confirmed(shop, order):
    agent = shop.owner
    listed = agent.call("find_clients", query="ohara")
    check_output(result_schema(tools["find_clients"].output), listed)
    assert pick(listed["clients"], "name", "orders", "hasAccount") == [("É. O.", 1, False)]
    her = {"clientId": listed["clients"][0]["clientId"]}
    asking = agent.reply("add_client_note", **her, text="Calls on Fridays " * 47)
    assert not Note.objects.exists() and "Émilie" in asking["confirm"]["html"]
    agent.click(asking["confirm"]["url"])

    read = {part: agent.call("get_client", **her, show=part) for part in PARTS}

    for result in read.values():
        check_output(result_schema(tools["get_client"].output, {"untrusted": str}), result)
    assert not re.search("Émilie|emilie@|00 00 00|Fridays", str(read))
    assert pick(read["sizes"]["sizes"], "kept", "returned") == [({"S": 1, "M": 1}, {"M": 1})]
    assert pick(read["orders"]["orders"], "orderId", "total") == [(order.number, "1212.00")]
    assert "reason" in read["returns"]["untrusted"] and "notes" in read["fittings"]["untrusted"]
    agent.confirm("ask_for_client_details")
    assert "Fridays" in agent.call("get_client", **her, show="notes")["notes"][0]["text"]
    assert agent.call("get_client", clientId="nobody")["error"] == "CLIENT_NOT_FOUND"


def test_each_part_of_the_page_needs_its_own_permission(shop, order):
    reader = User.objects.create_user("reader@example.com", is_staff=True)
    reader.user_permissions.set(Permission.objects.filter(codename="view_client"))
    agent = Agent().sign_in(reader.email)
    page = agent.client.get(page_of(order))
    assert page.status_code == 200
    assert not re.search("Coat|Too wide|A gala|1,212|Add note", page.text)
    for data in ({"text": "Mine"}, {"noteId": 1}):
        assert agent.client.post(page_of(order), data).status_code == 403
    her = {"clientId": order.number}
    assert agent.call("get_client", **her)["client"]["counts"] == {"notes": 0}
    assert agent.call("get_client", **her, show="orders")["error"] == "UNAUTHORIZED_ACCESS"
    assert agent.call("add_client_note", **her, text="Mine")["error"] == "UNAUTHORIZED_ACCESS"


def test_the_pages_ask_no_more_for_more_orders(shop, order):
    def queries():
        upkeep.run()
        with CaptureQueriesContext(connection) as asked:
            shop.owner.client.get(page_of(order))
            shop.owner.client.get(CLIENTS, {"q": "example"})
        return len(asked)

    queries()
    few = queries()
    for details in (HER, HER, {}):
        shop.buy(shop.stocked("Scarf", 60), **details)
    queries()
    assert queries() == few
