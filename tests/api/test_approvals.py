"""What a token asks for waits for its account, signed in to the admin."""

from datetime import timedelta

from django.contrib.auth import get_user_model
from django.utils import timezone

from agentia.operations.queue import drain
from shop.models import Shop
from tests.api.clients import OWNER, Program, answer, remote_agent
from tests.helpers import Agent, race
from tests.oauth.linking import Assistant
from tests.remote.client import Remote, path_of
from webmcp.models import Consent


def test_she_is_told_three_ways_and_only_her_click_runs_it(owner, done, mailoutbox):
    program = Program()
    response = program.post("pay_back")
    waiting, link = response.json(), path_of(response.json()["approvalUrl"])
    assert program.call("pay_back") == waiting
    drain()
    (mail,) = mailoutbox
    assert (mail.to, mail.subject) == ([OWNER], "To approve: Pay back?")
    assert waiting["approvalUrl"] in mail.body
    assert link in owner.client.get("/admin/agent/").text
    assert "Your agent’s requests" in owner.client.get("/admin/").text

    get_user_model().objects.create_superuser("partner@example.com", None)
    partner = Agent().sign_in("partner@example.com")
    assert link not in partner.client.get("/admin/agent/").text
    assert answer(partner, waiting).status_code == 403
    assert answer(Agent(), waiting).status_code == 403
    assert program.client.post(link, {"answer": "confirm"}).status_code in (302, 403)
    assert owner.client.post(link.replace("/admin/approvals/", "/approve/")).status_code == 404
    assert "Pay back?" in owner.client.get(link).text
    assert (program.client.get(response["Location"]).status_code, done) == (202, [])

    for _ in range(2):
        assert "That is done" in answer(owner, waiting).text
    assert program.client.get(response["Location"]).json()["message"] == "Refund 1"
    assert Program().client.get(response["Location"]).status_code == 404
    assert done == ["paid"]


def test_each_key_is_one_request_whose_outcome_it_keeps_giving(owner, done):
    program = Program()
    first, second, third, fourth = (program.call("pay_back", key=key) for key in "abcd")
    assert program.call("pay_back", key="a") == first
    answer(owner, first), answer(owner, second), answer(owner, third, "decline")
    Consent.objects.filter(pk=fourth["approvalId"]).update(expires_at=timezone.now())
    for _ in range(2):
        results = [program.call("pay_back", key=key) for key in "abcd"]
        assert [result.get("error") or result["message"] for result in results] == [
            *("Refund 1", "Refund 2", "CONFIRMATION_DECLINED", "CONFIRMATION_STALE")
        ]
    assert (answer(owner, fourth).status_code, done) == (410, ["paid", "paid"])


def test_changed_terms_ask_her_again_and_the_key_follows(owner, done):
    program = Program()
    waiting = program.call("pay_back", key="a")
    Shop.objects.update_or_create(defaults={"currency": "CHF"})
    page = answer(owner, waiting)
    assert "This has changed" in page.text and "CHF" in page.text and done == []
    again = program.call("pay_back", key="a")
    assert path_of(again["approvalUrl"]) == page.request["PATH_INFO"]
    answer(owner, again)
    assert program.call("pay_back", key="a")["message"] == "Refund 1"


def test_a_permission_lost_meanwhile_stops_the_call(owner, done):
    waiting = Program().call("pay_back")
    get_user_model().objects.update(is_superuser=False)
    assert "lacks the permission" in answer(owner, waiting).text
    assert done == []


def test_a_linked_agent_hears_the_outcome_and_may_later_ask_for_the_same_again(owner, done):
    linked = Assistant().link(owner, resource="http://testserver/admin/mcp")
    agent = Remote(linked["access_token"], path="/admin/mcp")
    answer(owner, agent.call("pay_back"))
    for _ in range(2):
        assert {"message", "confirmedAt"} <= set(agent.call("pay_back"))
    (asked,) = Consent.objects.all()
    asked.reply["heard"] -= timedelta(minutes=3).total_seconds()
    asked.save()
    assert (agent.call("pay_back")["error"], done) == ("CONFIRMATION_REQUIRED", ["paid"])


def test_two_clicks_at_once_run_it_once(transactional_db, owner, done):
    waiting = remote_agent().call("pay_back")
    phones = [Agent().sign_in(OWNER) for _ in range(3)]
    race(*(lambda phone=phone: answer(phone, waiting) for phone in phones))
    assert done == ["paid"]
