import pytest
from django.core.management import call_command

from tests.discounts.store import Store


@pytest.fixture
def store(db, settings):
    """A real shop in Milan. Its books must balance after the test."""
    settings.DEMO = False
    yield Store()
    call_command("reconcile")
