import pytest

from catalog.services import bookings, stock
from tests.helpers import Agent
from tests.untidy import OWNER


@pytest.fixture
def owner(untidy_shop):
    """The owner of a real shop in France, whose stock must match its ledger after the test."""
    yield Agent().sign_in(OWNER)
    assert not [*stock.discrepancies(), *bookings.discrepancies()]
