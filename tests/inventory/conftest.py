import pytest
from django.core.management import call_command

from tests.helpers import Agent
from tests.untidy import OWNER


@pytest.fixture
def owner(untidy_shop):
    """The owner of a real shop in France, whose books must balance after the test."""
    yield Agent().sign_in(OWNER)
    call_command("reconcile")
