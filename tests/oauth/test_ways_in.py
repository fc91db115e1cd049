"""A link as the ways in meet it, and what guards the making of one."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from agentia.agents.oauth.models import Link
from tests.helpers import Agent
from tests.oauth.linking import ORIGIN, Assistant, query_of
from tests.passkeys.device import Person, is_asking
from tests.remote.client import Remote, answer
from tests.untidy import MEMBER, OWNER, SCARF, TOP
from webmcp.models import Consent


def test_her_page_tells_each_assistants_calls_in_her_words(untidy_shop):
    her = Agent().sign_in(MEMBER)
    first, second = (Remote(Assistant().link(her)["access_token"]) for _ in range(2))
    first.call("search_products", query="<i>laine</i>")
    first.call("add_to_cart", productId="no-such-piece")
    first.call("get_product_details", productId=TOP)
    second.add(SCARF)
    path = f"/account/assistants/{Link.objects.order_by('pk')[0].pk}/"
    page = her.client.get(path)
    assert [entry[1:] for entry in page.context["entries"]] == [
        ("Looked at pieces", "Marinière « L’Été »", "Done"),
        ("Added to your bag", "no-such-piece", "Not done"),
        ("Searched the shop", "<i>laine</i>", "Done"),
    ]
    assert "<i>" not in page.text

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert "Last active on" in her.client.get("/account/assistants/").text
            her.client.get(path)
        return len(captured)

    queries()
    few = queries()
    Assistant().link(her)
    first.call("get_cart")
    assert queries() == few


def test_one_order_reads_as_one_however_often_the_assistant_asks(untidy_shop):
    her = Agent().sign_in(MEMBER)
    Remote(Assistant().link(her)["access_token"]).buy(her.client)
    page = her.client.get(f"/account/assistants/{Link.objects.get().pk}/")
    assert [(entry.action, entry.outcome) for entry in page.context["entries"][:3]] == [
        ("Checked on an earlier request", "Done"),
        ("Asked to place an order", "You confirmed"),
        ("Asked to place an order", "Left to you"),
    ]


def test_the_overview_lists_her_own_assistants_while_they_are_linked(untidy_shop):
    her = Agent().sign_in(MEMBER)
    assert "End access" not in her.client.get("/account/").text
    Assistant(client_name="<b>Hers</b>").link(her)
    end = f"/account/assistants/{Link.objects.get().pk}/end/"
    Assistant(client_name="Another’s").link(Agent().sign_in(OWNER))
    page = her.client.get("/account/").text
    assert "&lt;b&gt;Hers" in page and "assistant.example" in page and end in page
    assert "Another’s" not in page
    her.client.post(end)
    assert "Hers" not in her.client.get("/account/").text


def test_ending_access_closes_what_the_assistant_had_asked_for(untidy_shop):
    her = Agent().sign_in(MEMBER)
    remote = Remote(Assistant().link(her)["access_token"])
    remote.add(SCARF)
    approval = remote.ask("clear_cart")
    her.client.post(f"/account/assistants/{Link.objects.get().pk}/end/")
    answer(her.client, approval)
    assert Consent.objects.get().status == Consent.Status.WITHDRAWN
    assert her.call("get_cart")["cart"]["lines"]
    assert remote.respond("get_cart").status_code == 401


def test_the_owners_shopping_token_opens_no_staff_tool(untidy_shop):
    owner = Agent().sign_in(OWNER)
    shopping = Assistant().link(owner, resource=None)["access_token"]
    working = Assistant().link(owner, resource=f"{ORIGIN}/admin/mcp")["access_token"]
    assert "error" in Remote(shopping).respond("list_products").json()
    assert Remote(shopping, path="/admin/mcp").respond("list_products").status_code == 401
    assert Remote(working).respond("get_cart").status_code == 401
    assert Remote(working, path="/admin/mcp").respond("list_products").status_code == 200
    page = owner.client.get(f"/account/assistants/{Link.objects.latest('pk').pk}/")
    assert [entry.action for entry in page.context["entries"]] == ["List products"]


def test_a_passkey_is_asked_for_where_the_account_needs_one(untidy_shop):
    owner = Person().by_password(OWNER).require_passkey()
    url = Assistant().url(resource="http://localhost/admin/mcp")
    form = {"account": owner.user.pk, "scopes": ["read", "clients"]}
    password_alone = Person().by_password(OWNER)
    assert password_alone.get(url)["Location"].startswith("/account/login/")
    password_alone.post(url, form)
    asking = owner.post(url, form)
    assert is_asking(asking) and not Link.objects.exists()
    assert "form-action" not in asking["Content-Security-Policy"]
    assert "form-action" in owner.get("/account/")["Content-Security-Policy"]
    assert "code" in query_of(owner.go_on(asking)["Location"])
    assert Link.objects.get().scopes == ["clients", "read"]
