"""What a password alone has allowed ends with that password, or once it is no longer enough."""

import re
from uuid import uuid4

import pytest
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group

from agentia.accounts.models import User
from agentia.agents.api import tokens
from agentia.agents.api.models import Token
from tests.api.clients import secret_for
from tests.oauth.linking import Assistant, access, person
from tests.passkeys.device import Person
from tests.untidy import OWNER, PASSWORD

CLERK = "clerk@example.com"


@pytest.fixture
def owner(db):
    return Person().by_password(User.objects.create_superuser(OWNER, PASSWORD).email)


@pytest.fixture
def clerk(db):
    clerk = person("clerk", is_staff=True)
    clerk.user.groups.add(Group.objects.get(name="Manager"))
    return clerk


def made_by(maker, account):
    form = {"reference": uuid4(), "name": "Till", "user": account.user.pk}
    return re.search(r"agt_\w+", maker.client.post("/admin/api/token/add/", form).text)[0]


def working(*secrets):
    return [tokens.authenticate(secret) is not None for secret in secrets]


def told(mailoutbox):
    return [each for each in mailoutbox if each.subject == "API tokens were revoked"]


def test_a_first_factor_and_the_owners_rule_end_what_a_password_allowed(owner, clerk, mailoutbox):
    by_command, own, for_clerk = secret_for(), made_by(owner, owner), made_by(owner, clerk)
    by_clerk, linked = made_by(clerk, clerk), Assistant().link(clerk)
    owner.add_passkey()
    assert working(by_command, own, for_clerk, by_clerk) == [True, False, False, True]
    assert access(linked)
    (mail,) = told(mailoutbox)
    assert mail.to == [OWNER] and f"Till (…{for_clerk[-4:]}), for {CLERK}" in mail.body

    with_factor = made_by(owner, clerk)
    owner.post("/account/staff-rule/", {"required": "yes"})
    assert working(by_command, with_factor, by_clerk) == [True, True, False]
    assert not access(linked)


def test_a_new_password_ends_her_tokens_and_those_it_made(owner, clerk, mailoutbox):
    by_command, for_clerk, by_clerk = secret_for(), made_by(owner, clerk), made_by(clerk, clerk)
    change = {"password": PASSWORD, "newPassword": "another long phrase"}
    assert owner.post("/account/password/", change).status_code == 302
    assert working(by_command, for_clerk, by_clerk) == [False, False, True]
    assert len(told(mailoutbox)) == 1


def test_a_stronger_hash_of_the_same_password_ends_no_token(owner, settings):
    secret_for()
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    weak = make_password(PASSWORD, salt="short")
    User.objects.update(password=weak)
    assert Person().by_password(OWNER).account.password != weak
    assert Token.objects.get().revoked_at is None
