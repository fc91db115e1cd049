import pytest
from django.core.management import call_command

from tests.invoices.books import Atelier


@pytest.fixture
def open_shop(db, settings):
    """Opens a real shop, with DEMO off. Its books must balance after the test."""
    settings.DEMO = False
    yield Atelier
    call_command("reconcile")


@pytest.fixture
def paris(open_shop):
    return open_shop("FR", "FR40303265045").rate("FR", 20)


@pytest.fixture
def milan(open_shop):
    return open_shop("IT", "IT00743110157", time_zone="Europe/Rome").rate("IT", 22)
