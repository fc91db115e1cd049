import pytest
from django.core.management import call_command

from tests.markets.milan import Milan


@pytest.fixture
def milan(db, settings):
    """A real shop with no market yet. Its books must balance after the test."""
    settings.DEMO = False
    yield Milan()
    call_command("reconcile")


@pytest.fixture
def swiss(milan):
    return milan.market("Switzerland", ["CH", "LI"], "CHF", "0,94")


@pytest.fixture
def coat(milan):
    """€610, which is €500 without its tax."""
    return milan.piece(610)
