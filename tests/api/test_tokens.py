import re
from datetime import timedelta
from io import StringIO
from uuid import uuid4

import pytest
from django.contrib.auth import get_user_model
from django.contrib.auth.models import Group
from django.core.management import CommandError, call_command
from django.utils import timezone

from agentia.agents.api.models import Token
from tests.api.clients import OWNER, Program, answer
from tests.helpers import Agent
from webmcp.models import ToolCall

TOKENS = "/admin/api/token/"


def create_token(*arguments):
    call_command("create_token", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue().splitlines()[-1]


def test_the_commands_token_reads_and_asks_and_is_kept_nowhere(owner, done):
    program = Program(secret=create_token("Owner@Example.com"))
    assert program.post("read_parcel").status_code == 200
    assert program.post("send_parcel").status_code == 202
    assert Token.objects.get().last_used_at
    assert program.secret not in str([*Token.objects.values(), *ToolCall.objects.values()])

    create_token(OWNER, "--scope", "stock,ship", "--scope", "clients")
    assert Token.objects.first().scopes == ["read", "ship", "stock", "clients"]
    assert (
        Program(secret=create_token(OWNER, "--scope", "read")).post("pay_back").status_code == 403
    )


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["nobody@example.com"], "No account"),
        (["shopper@example.com"], "not an active staff account"),
        ([OWNER, "--scope", "approve"], "Choose from: read, propose"),
        ([OWNER, "--days", "0"], "from 1 to"),
    ],
)
def test_the_command_says_what_is_wrong(owner, arguments, problem):
    get_user_model().objects.create_user("shopper@example.com", None)
    with pytest.raises(CommandError, match=problem):
        create_token(*arguments)
    assert not Token.objects.exists()


def test_the_admin_shows_a_token_once_and_revokes_it_with_what_it_asked(owner, done):
    form = {"reference": uuid4(), "name": "Till", "user": owner.user.pk, "scopes": ["propose"]}
    page = owner.client.post(f"{TOKENS}add/", form)
    assert "no-store" in page["Cache-Control"]
    program = Program(secret=re.search(r"agt_\w+", page.text)[0])
    assert "agt_" not in owner.client.post(f"{TOKENS}add/", form, follow=True).text
    token = Token.objects.get()
    assert "agt_" not in owner.client.get(f"{TOKENS}{token.pk}/change/").text

    waiting = program.call("pay_back")
    owner.client.post(TOKENS, {"action": "revoke", "_selected_action": [token.pk]})
    assert program.post("read_parcel").status_code == 401
    assert (answer(owner, waiting).status_code, done) == (410, [])


def test_a_manager_makes_and_sees_only_her_own(owner):
    manager = get_user_model().objects.create_user("manager@example.com", None, is_staff=True)
    manager.groups.add(Group.objects.get(name="Manager"))
    client, owners = Agent().sign_in(manager.email).client, Program()
    form = {"reference": uuid4(), "name": "Borrowed"}
    assert "agt_" not in client.post(f"{TOKENS}add/", form | {"user": owner.user.pk}).text
    assert "agt_" in client.post(f"{TOKENS}add/", form | {"user": manager.pk}).text
    assert "Sample agent" not in client.get(TOKENS).text
    every = list(Token.objects.values_list("pk", flat=True))
    client.post(TOKENS, {"action": "revoke", "_selected_action": every})
    assert owners.post("get_store_policies").status_code == 200


def test_a_token_ends_with_its_time_or_its_accounts_place_on_the_staff(owner, done):
    program, users = Program(), get_user_model().objects
    for change in ({"is_active": False}, {"is_staff": False}):
        users.update(**change)
        response = program.post("read_parcel")
        assert (response.status_code, response["WWW-Authenticate"][:6]) == (401, "Bearer")
        users.update(is_active=True, is_staff=True)
    assert program.post("read_parcel").status_code == 200
    Token.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert program.post("read_parcel").status_code == 401
