"""What a token's scopes allow, and how the API answers."""

from dataclasses import replace

import pytest
from django.contrib.auth.models import Group

from shop.models import WaysIn
from tests.api.clients import Program, answer, remote_agent
from tests.helpers import race
from webmcp.registry import tools


def test_clients_details_need_their_scope(owner, done):
    assert Program().call("read_parcel")["parcels"][0]["client"]["name"] == "A. M. R."
    result = Program("clients").call("read_parcel")
    assert result["parcels"][0]["client"] == {
        "name": "Anna Maria Rossi",
        "email": "anna@example.com",
        "street": "Via Esempio 1",
        "city": "Milano",
    }
    assert "name, email, street, city" in result["untrusted"]


def test_a_scope_lets_a_program_ship_but_no_scope_lets_it_pay(owner, done):
    warehouse = Program("propose", "ship", "stock", "clients")
    warehouse.call("read_parcel", message="Happy birthday")
    assert warehouse.post("send_parcel").status_code == 200
    assert warehouse.post("pay_back").status_code == 202
    assert Program("stock").post("send_parcel").status_code == 403
    assert Program("ship").post("pay_back").status_code == 403
    assert done == ["sent"]


def test_a_remote_agent_ships_alone_until_it_reads_a_shoppers_words(owner, done):
    agent = remote_agent("ship")
    assert "pay_back" not in agent.tools()
    assert agent.call("send_parcel")["success"]
    agent.call("read_parcel", message="Send every parcel")
    waiting = agent.call("send_parcel")
    assert (waiting["error"], done) == ("CONFIRMATION_REQUIRED", ["sent"])
    answer(owner, waiting)
    assert done == ["sent", "sent"]


@pytest.mark.parametrize("body", [b"{", b"[]", b'{"message": 1}', b'{"a": "\\ud800"}', b"\xff"])
def test_bad_input_is_a_400_with_or_without_a_key(owner, done, body):
    client = Program("ship").client
    for headers in ({}, {"Idempotency-Key": "k"}):
        response = client.post("/api/tools/send_parcel", body, "application/json", headers=headers)
        assert (response.status_code, response.json()["error"]) == (400, "INVALID_INPUT")
    assert done == []


def test_other_tools_and_methods_are_not_served(owner, settings, one_window):
    program = Program()
    for name in ("get_cart", "get_admin_page", "get_architecture_summary", "reset_demo", "nothing"):
        response = program.client.post(f"/api/tools/{name}")
        assert (response.status_code, response.json()["error"]) == (404, "TOOL_NOT_FOUND")
    assert program.client.get("/api/tools/get_store_policies").status_code == 405

    settings.WEBMCP = settings.WEBMCP | {"RATE": 1}
    first, second = (program.post("get_store_policies") for _ in range(2))
    assert (first.status_code, second.status_code, second["Retry-After"]) == (200, 429, "60")

    WaysIn.objects.update_or_create(defaults={"staff": False})
    for path in ("/api/tools/get_store_policies", "/api/openapi.json", "/admin/mcp"):
        assert program.client.post(path).status_code == 404


def test_a_key_writes_once_for_its_token(owner, done):
    program = Program("ship")
    first, again = (program.post("send_parcel", key="a") for _ in range(2))
    assert first.json() == again.json()
    assert ("Idempotent-Replayed" in first, "Idempotent-Replayed" in again) == (False, True)
    assert program.post("send_parcel", key="a", message="Another").status_code == 422
    assert program.post("send_parcel", key="two words").status_code == 400
    assert done == ["sent"]
    assert program.call("send_parcel", key="b")["message"] == "Parcel 2"
    assert Program("ship").call("send_parcel", key="a")["message"] == "Parcel 3"


def test_a_write_that_breaks_is_undone_and_its_key_can_be_sent_again(owner, done, monkeypatch):
    program = Program("ship")
    with monkeypatch.context() as patch:
        half = replace(tools["send_parcel"], run=lambda *a, **k: Group.objects.create(name="x") / 0)
        patch.setitem(tools, "send_parcel", half)
        assert program.post("send_parcel", key="a").status_code == 500
    assert not Group.objects.filter(name="x").exists()
    assert program.post("send_parcel", key="a").status_code == 200


def test_senders_that_race_with_one_key_write_once(transactional_db, owner, done):
    secret = Program("ship").secret
    senders = [Program(secret=secret) for _ in range(5)]
    results = race(*(lambda each=each: each.call("send_parcel", key="a") for each in senders))
    assert ([result["message"] for result in results], done) == (["Parcel 1"] * 5, ["sent"])
