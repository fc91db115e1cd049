import pytest
from django.core.management import call_command

from tests.law.boutique import Boutique


@pytest.fixture(autouse=True)
def real_shop(settings):
    settings.DEMO = False


@pytest.fixture
def milan(db):
    """A shop in Milan with 22% included. Its books must balance after the test."""
    yield Boutique("IT", "EUR", included=True).rate("IT", 22)
    call_command("reconcile")


@pytest.fixture
def new_york(db):
    """A shop in New York that adds 20% for Germany."""
    yield Boutique("US", "USD", included=False).rate("DE", 20)
    call_command("reconcile")
