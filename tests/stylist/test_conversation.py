from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from queue import Queue

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agentia.accounts.services import personal_data
from agentia.agents.stylist import chat, privacy, upkeep
from agentia.agents.stylist.models import Conversation
from tests.helpers import BLOUSE, Agent
from tests.stylist.loopback import use
from tests.stylist.talking import Heard, log, quantities, say, send
from webmcp.models import Consent, ToolCall

ADD = use("add_to_cart", productId=BLOUSE, size="M")


def test_without_a_model_it_says_so_and_searches(agent):
    assert "No AI model is configured" in log(agent)
    heard = say(agent, "Show me a garnet silk bow blouse")
    assert f"/products/{BLOUSE}/" in heard.html
    assert heard[-1]["say"].startswith("Catalogue search found")
    assert "stylist-from-stylist" not in heard.html
    assert heard.effects[0]["show"].startswith("/products/")
    heard = say(agent, "zzzzqq")
    assert "found nothing" in heard.html and heard.effects == []


def test_a_page_asks_nothing_of_the_stylists_tables(agent):
    say(agent, "blouse")
    with CaptureQueriesContext(connection) as queries:
        assert 'id="stylist"' in agent.client.get("/").text
    assert "stylist" not in str(queries.captured_queries)


def test_a_conversation_is_one_visitors_until_cleared(agent, compatible):
    say(agent, "For a wedding")
    say(agent, "In June")
    assert "wedding" in str(compatible.requests[-1]) and "wedding" in log(agent)
    assert "wedding" not in log(Agent())
    agent.client.post("/stylist/clear")
    say(agent, "Hello")
    assert "wedding" not in str(compatible.requests[-1]) + log(agent)


def test_it_survives_signing_in_and_ends_at_signing_out(agent):
    say(agent, "For a wedding")
    agent.client.post("/account/login/", {"email": "demo@example.com", "password": "password123"})
    assert agent.call("get_account_info")["signedIn"]
    assert "wedding" in log(agent)
    agent.confirm("logout")
    assert not Conversation.objects.exists()


def test_a_lapsed_sign_in_hides_it(member, compatible):
    say(member, "For a wedding")
    member.user.sign_ins.all().delete()
    assert "wedding" not in log(member)
    say(member, "Hello")
    assert "wedding" not in str(compatible.requests[-1])


def test_clearing_in_the_middle_of_a_reply_stops_its_calls(agent, compatible):
    compatible.will(ADD)
    response = send(agent, "Add it")
    Conversation.objects.all().delete()
    Heard(response)
    assert quantities(agent) == [] and not Conversation.objects.exists()


def test_leaving_in_the_middle_of_a_reply_leaves_no_call_running(agent, compatible):
    compatible.will(ADD)
    request = agent.client.get("/").wsgi_request
    with closing(chat.reply(request, "Add it")) as updates:
        next(update for update in updates if "running" in str(update))
    assert "interrupted" in log(agent) and "running" not in log(agent)
    assert quantities(agent) == []


def test_leaving_while_the_model_is_silent_frees_the_conversation_at_once(agent, compatible):
    compatible.will([compatible.gate(), ADD])
    request = agent.client.get("/").wsgi_request
    with closing(chat.reply(request, "Add it")) as updates:
        next(update for update in updates if not update)
    assert "interrupted" in log(agent)
    assert say(agent, "Hello").status == 200
    assert quantities(agent) == []


def test_a_page_that_says_it_has_gone_stops_its_reply_and_no_other(agent, compatible):
    compatible.will(["One moment. ", ADD], ADD, "Added.", ADD)
    response = send(agent, "Add it")
    next(line for line in response.streaming_content if b"One moment" in line)
    assert agent.client.post("/stylist/stop").status_code == 204
    Heard(response)
    assert "interrupted" in log(agent) and quantities(agent) == []
    response = send(agent, "Add it")
    Agent().client.post("/stylist/stop")
    Heard(response)
    assert quantities(agent) == [1]


def test_one_message_is_answered_at_a_time(agent, compatible):
    first = send(agent, "One")
    assert say(agent, "Two").status == 409
    Heard(first)
    assert say(agent, "Two").status == 200


def test_bad_messages_are_refused_before_the_model(agent, compatible):
    for words in ("", " \u200b ", "x" * 1001, "a\0b"):
        assert say(agent, words).status == 400
    assert agent.client.get("/stylist/message").status_code == 405
    forged = Client(enforce_csrf_checks=True).post("/stylist/message", {"message": "Hello"})
    assert forged.status_code == 403
    assert compatible.requests == []


def test_a_looping_model_is_stopped_and_its_change_made_once(agent, compatible):
    compatible.will(*[ADD] * 20)
    assert "too many steps" in say(agent, "Add it").html
    assert len(compatible.requests) == 8
    assert quantities(agent) == [1]


def test_history_and_output_are_capped(agent, compatible, settings):
    settings.STYLIST_HISTORY, settings.STYLIST_OUTPUT_TOKENS = 600, 10
    for number in range(6):
        say(agent, f"Message {number} " + "la " * 30)
    _, *sent = compatible.requests[-1]["messages"]
    assert sent[0]["role"] == "user" and "Message 4" in str(sent) and "Message 1" not in str(sent)
    compatible.will(["word " * 10] * 50)
    heard = say(agent, "Go on")
    assert "cut short" in heard.html and heard.html.count("word") == 10


@pytest.mark.usefixtures("transactional_db")
def test_pages_are_served_while_twenty_replies_wait_without_a_connection(agent, compatible):
    gate, held = compatible.gate(), Queue()
    compatible.will(*[["Well. ", gate, "At last."]] * 20)

    def talk(_):
        try:
            response = send(Agent(), "Hello")
            next(line for line in response.streaming_content if b"Well." in line)
            held.put(connection.connection)
            return Heard(response).html
        finally:
            connection.close()

    with ThreadPoolExecutor(20) as pool:
        replies = pool.map(talk, range(20))
        assert [held.get(timeout=20) for _ in range(20)] == [None] * 20
        page, another = agent.client.get("/products/"), say(agent, "Hello")
        gate.set()
    assert (page.status_code, another.status) == (200, 429)
    assert list(replies) == ["At last."] * 20


def test_it_works_without_javascript(agent, compatible):
    compatible.will(ADD, "Added.", use("clear_cart"))
    assert "Added." in agent.client.post("/stylist/", {"message": "Add it"}, follow=True).text
    page = agent.client.post("/stylist/", {"message": "Empty my bag"}, follow=True)
    assert "needs JavaScript" in page.text and quantities(agent) == [1]
    assert agent.client.post("/stylist/", {"message": ""}).status_code == 400


def test_conversations_are_exported_erased_and_pruned(member):
    say(member, "For a wedding")
    say(Agent(), "For a garden")
    exported = str(privacy.export(member.user))
    assert "wedding" in exported and "garden" not in exported
    calls = ToolCall.objects.filter(account=member.user.pk)
    assert calls.exists()
    personal_data.erase(user=member.user)
    assert not calls.exists() and not any(privacy.export(member.user).values())
    upkeep.run()
    assert Conversation.objects.update(updated_at=timezone.now() - timedelta(hours=49)) == 1
    upkeep.run()
    assert not Conversation.objects.exists()


def test_a_reply_sees_what_the_shopper_does_to_her_bag_meanwhile(agent, compatible):
    agent.call("add_to_cart", productId=BLOUSE, size="M")
    compatible.will(use("get_cart"), ["Once more. ", use("get_cart")], "There.")
    for line in send(agent, "What is in my bag?").streaming_content:
        if b'"say": "Once more' in line:
            agent.call("update_cart_quantity", productId=BLOUSE, quantity=2)
    bags = [result["tool_result"]["cart"] for result in compatible.results]
    assert [bag["lines"][0]["quantity"] for bag in bags] == [1, 2]


def test_a_line_stops_asking_once_its_dialog_has_expired(agent, compatible):
    compatible.will([ADD, use("clear_cart")], "Please confirm.")
    say(agent, "Add it, then empty my bag")
    assert Heard(agent.client.post("/stylist/outcome")) == []
    Consent.objects.update(asked_at=timezone.now() - timedelta(hours=1))
    assert "dialog closed" in say(agent, "Hello").html
    assert "asks you" not in log(agent)


def test_a_streamed_reply_stays_in_the_pages_language(agent, compatible):
    compatible.will([use("search_products", query="silk")], "Ecco.")
    page = {"X-WebMCP-Page": "/it/products/"}
    heard = Heard(agent.client.post("/it/stylist/message", {"message": "Seta"}, headers=page))
    assert all("Reply in Italian" in str(request) for request in compatible.requests)
    assert 'href="/it/products/' in heard.html and ",00\xa0USD" in heard.html
    say(agent, "Silk")
    assert "Reply in Italian" not in str(compatible.requests[-1])
