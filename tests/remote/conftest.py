import pytest
from django.test import Client

from tests.helpers import Agent
from tests.oauth.linking import Assistant
from tests.remote.client import Remote
from tests.untidy import MEMBER


@pytest.fixture
def guest(untidy_shop):
    """A remote agent that shops for a guest."""
    return Remote()


@pytest.fixture
def browser():
    return Client()


@pytest.fixture
def owner(untidy_shop):
    """The member's own browser, signed in."""
    return Agent().sign_in(MEMBER)


@pytest.fixture
def link(owner):
    """Links an agent to the member's account, with the scopes named or else all."""
    return lambda *scopes: Remote(Assistant().link(owner, list(scopes))["access_token"])
